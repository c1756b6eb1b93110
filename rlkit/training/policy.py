"""An exploration together with its memory and its random numbers."""

from typing import Any

import numpy as np

from rlkit.basics.random import Random
from rlkit.compiler.marks import Memory
from rlkit.compiler.primitives import Array
from rlkit.contracts.exploration import Exploration
from rlkit.contracts.learner import Learner, View


class Policy(Memory):
    def __init__(self, exploration: Exploration[Any], rng: Random) -> None:
        self.exploration, self.memory, self.rng = exploration, exploration.new_memory(), rng
        self._progress = 0.0
        self._values: Array = np.zeros(exploration.game.move_count)

    def choose(self, view: View, values: Array, progress: float) -> int:
        self._progress = progress
        choice = self.exploration.choose(self.memory, view, values, progress, self.rng)
        self.exploration.record(self.memory, view, choice)
        return choice

    def expected(self, learner: Learner[Any], memory: Any, view: View) -> float:
        """The mean value of the move that would be chosen in `view`, or 0 if the game is over."""
        if len(view.moves) == 0:
            return 0.0
        values = self._values[: len(view.moves)]
        learner.values(memory, view, values)
        return self.exploration.expected(self.memory, view, values, self._progress, self.rng)
