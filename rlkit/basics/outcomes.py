"""What a move can lead to, for learners that look ahead."""

from typing import Any

import numpy as np

from rlkit.basics.random import Random
from rlkit.compiler.marks import Memory
from rlkit.compiler.primitives import Array, take

ROOM = 64  # outcomes at a time


class Outcomes(Memory):
    """Scratch space to go through a move's outcomes by their numbers. A move without chance builds no list."""

    def __init__(self, game: Any) -> None:
        self.count, self._rng = 0, Random(0)
        self._states = game.shelf(ROOM)
        self._numbers: Array = np.zeros((ROOM, 3))

    def get(
        self, game: Any, state: Any, move: int, number: int, in_turn: bool = True
    ) -> tuple[float, Any, float, bool]:
        """Its chance, state, score and whether the game is over. Afterwards, `count` is how many the move has.

        Begin with number 0. `in_turn` says that no other move has been asked about since the number before.
        """
        if number == 0:
            self._rng.state = 0
            after, score, over = game.step(state, move, self._rng)
            if self._rng.state == 0:
                self.count = 1
                return 1.0, after, float(score), bool(over)
        place = number % ROOM
        if place == 0 or not in_turn:
            self.count = game.shelve_outcomes(state, move, number - place, self._rng, self._states, self._numbers)
        chance, score, ends = self._numbers[place, 0], self._numbers[place, 1], self._numbers[place, 2]
        return float(chance), take(self._states, place, game.example), float(score), bool(ends != 0)
