"""What `least_tried` and `ucb` have in common."""

from typing import Any

import numpy as np

from rlkit import Array, Exploration, Table, View, count_of, highest, items


class Visits(Table):
    def __init__(self, moves: int) -> None:
        super().__init__(moves, dtype=np.uint32)
        self._merits: Array = np.zeros(moves)

    def of(self, view: View) -> Any:
        """How often each column was tried in this state."""
        return items(self.cells[view.rows[0]])


class ByVisits(Exploration[Visits]):
    """Counts how often each move was tried, and gives each a merit from that."""

    def rate(self, visits: Visits, view: View, values: Array, merits: Array) -> None:
        raise NotImplementedError

    def new_memory(self) -> Visits:
        return Visits(self.game.move_count)

    def record(self, visits: Visits, view: View, choice: int) -> None:
        cell = view.rows[0], view.columns[choice]
        visits.cells[cell] = min(int(visits.cells[cell]) + 1, 2**32 - 1)

    def merits(self, visits: Visits, view: View, values: Array) -> Array:
        merits = visits._merits[: len(values)]
        self.rate(visits, view, values, merits)
        return merits

    def mean_of_top(self, visits: Visits, view: View, values: Array) -> float:
        """The mean value of the moves of the highest merit."""
        merits = self.merits(visits, view, values)
        best, total = highest(merits), 0.0
        for place in range(len(values)):
            total += values[place] if merits[place] == best else 0.0
        return total / max(count_of(merits, best), 1)
