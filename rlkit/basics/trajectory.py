"""An episode's steps, for learners that come back to them."""

from typing import Any, NamedTuple

import numpy as np

from rlkit.compiler.marks import Memory
from rlkit.compiler.primitives import Array

LONGEST = 200_000  # steps, unless a size is given


class Remembered(NamedTuple):
    """As much of a `View` as a `Table` reads."""

    rows: Array
    columns: Array


class Trajectory(Memory):
    """A ring of the latest `size` steps; by default a whole episode fits. Set `length` to 0 to empty it."""

    def __init__(self, learner: Any, size: int | None = None, views: bool = False) -> None:
        size, self.length = size or min(learner.game.max_steps, LONGEST), 0
        self.rows: Array = np.zeros((size, learner.encoder.key_count), np.uint32)
        self.columns: Array = np.zeros(size, np.uint32)
        self.rewards: Array = np.zeros(size)
        self.discounts: Array = np.zeros(size)
        self.legal: Array = np.zeros((size * views, 1 + learner.game.move_count), np.uint32)  # how many, and which
        self.chances: Array = np.zeros((size * views * learner.has_policy, learner.game.move_count))

    def add(self, step: Any) -> None:
        self.length += 1
        place = self.place(0)
        self.keep(place, step)
        if len(self.legal):
            self.legal[place, 0] = len(step.before.columns)
            for number in range(len(step.before.columns)):
                self.legal[place, 1 + number] = step.before.columns[number]
        if len(self.chances):
            for number in range(len(step.chances)):
                self.chances[place, number] = step.chances[number]

    def is_full(self) -> bool:
        """A further step would overwrite the first, as in a game that never ends."""
        return self.length >= len(self.columns)

    def place(self, back: int) -> int:
        """Where the step lies that is `back` steps before the latest."""
        place = self.length - 1 - back
        return place if 0 <= place < len(self.columns) else place % len(self.columns)  # dividing is slow

    def keep(self, place: int, step: Any) -> None:
        for key in range(len(step.before.rows)):
            self.rows[place, key] = step.before.rows[key]
        self.columns[place], self.rewards[place], self.discounts[place] = step.column, step.reward, step.discount

    def before(self, place: int) -> Remembered:
        """The state before that step. It needs `views=True`."""
        return Remembered(self.rows[place], self.legal[place, 1 : 1 + self.legal[place, 0]])

    def from_older_save(self) -> None:
        """What an earlier release did not keep here stays as it is in a new one."""
