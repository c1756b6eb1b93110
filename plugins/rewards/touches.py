from typing import Any

from rlkit import Reward, compiled


@compiled
class Touches(Reward):
    """A point for every touch of the ball, and the game's penalty for losing it."""

    name = "touches"
    needs = {"touches": "a paddle that touches a ball"}

    def reward(self, before: Any, move: int, after: Any, score: float) -> float:
        return float(self.game.touches(after) - self.game.touches(before) + min(score, 0.0))
