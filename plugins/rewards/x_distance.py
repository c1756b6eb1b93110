from typing import Any

from rlkit import Reward, compiled


@compiled
class XDistance(Reward):
    """The score, less the sideways distance from paddle to ball at every step."""

    name = "x_distance"
    needs = {"ball_offset": "a ball and a paddle"}

    def reward(self, before: Any, move: int, after: Any, score: float) -> float:
        sideways, _ = self.game.ball_offset(after)
        return float(score - abs(sideways) / self.game.width)
