"""The reward contract."""

from typing import Any

from rlkit.compiler.marks import compiled
from rlkit.contracts.plugin import Plugin


@compiled
class Reward(Plugin):
    """The number that is learned from. Grading uses the game's own score, never this."""

    kind = "reward"
    game: Any  # filled in by the trainer

    def reward(self, before: Any, move: int, after: Any, score: float) -> float:
        """The reward of the player who moved."""
        return score
