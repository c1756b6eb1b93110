import math
from typing import Any

from rlkit import Reward, compiled


@compiled
class BallDistance(Reward):
    """The score, less the straight distance from paddle to ball at every step."""

    name = "ball_distance"
    needs = {"ball_offset": "a ball and a paddle"}

    def reward(self, before: Any, move: int, after: Any, score: float) -> float:
        sideways, upwards = self.game.ball_offset(after)
        return float(score - math.sqrt(sideways * sideways + upwards * upwards) / self.game.width)
