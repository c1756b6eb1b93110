"""A learner together with what it has learned."""

from typing import Any

import numpy as np

from rlkit.basics.numbers import pick_highest
from rlkit.basics.random import Random
from rlkit.basics.table import Index
from rlkit.compiler.marks import Memory
from rlkit.compiler.primitives import Array
from rlkit.contracts.learner import Learner, View


class Agent(Memory):
    def __init__(self, learner: Learner[Any], memory: Any, index: Index) -> None:
        self.learner, self.memory, self.index = learner, memory, index
        count = learner.game.move_count
        # A step holds two views at once, so views take turns between two sides.
        self._moves: Array = np.zeros((2, count), np.uint32)
        self._columns: Array = np.zeros((2, count), np.uint32)
        self._values: Array = np.zeros(count)
        self._activities: Array = np.zeros(count)

    def look(self, state: Any, side: int, insert: bool) -> View:
        """The view of an unfinished state. It is valid until the next look on the same side."""
        game, encoder = self.learner.game, self.learner.encoder
        count = game.legal_moves(state, self._moves[side])
        if count == 0:
            raise ValueError("the game has no legal move here, but its `step` did not say that it is over")
        moves = self._moves[side][:count]
        columns = encoder.columns(state, moves, self._columns[side][:count])
        return View(state, game.player(state), moves, columns, encoder.rows(state, self.index, insert))

    def values(self, view: View) -> Array:
        values = self._values[: len(view.moves)]
        self.learner.values(self.memory, view, values)
        return values

    def activities(self, view: View, drive: Array, choice: int, analog: bool) -> Array:
        """For a steered game: the learner's output for each move, or 1 for the chosen move alone."""
        if self.learner.game.steered:
            for move in range(len(self._activities)):
                self._activities[move] = 0.0
            for place in range(len(drive)):
                own = analog and self.learner.analog
                self._activities[view.moves[place]] = self.learner.activity(drive[place]) if own else place == choice
        return self._activities

    def best_move(self, state: Any, rng: Random) -> tuple[int, Array]:
        """A move of the highest value, ties at random, and the activities that go with it."""
        view = self.look(state, 0, False)
        values = self.values(view)
        choice = pick_highest(values, rng)
        return move_at(view, choice), self.activities(view, values, choice, True)


def move_at(view: View, choice: int) -> int:
    return int(view.moves[choice]) + 0  # adding 0 makes it signed in compiled code, as games expect
