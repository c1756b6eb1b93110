"""A list of earlier moves, for learners that come back to them."""

import numpy as np

from rlkit import Array, Memory, Step
from rlkit_plugins.learners.qtable import QTable


class Moves(Memory):
    def __init__(self, learner: QTable, places: int) -> None:
        self.rows: Array = np.zeros((places, learner.encoder.key_count), np.uint32)
        self.columns: Array = np.zeros(places, np.uint32)

    def keep(self, place: int, step: Step) -> None:
        for key in range(len(step.before.rows)):
            self.rows[place, key] = step.before.rows[key]
        self.columns[place] = step.column
