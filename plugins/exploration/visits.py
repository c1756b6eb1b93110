"""What `least_tried` and `ucb` have in common."""

import numpy as np

from rlkit import Array, Exploration, Random, Table, View, count_of, highest, pick_highest


class Visits(Table):
    def __init__(self, moves: int) -> None:
        super().__init__(moves, dtype=np.uint32)
        self._merits: Array = np.zeros(moves)

    def of(self, view: View, place: int) -> float:
        return float(self.cells[view.rows[0], view.columns[place]])


class ByVisits(Exploration[Visits]):
    """Counts how often each move was tried, and plays one of the highest merit."""

    def rate(self, visits: Visits, view: View, values: Array, merits: Array) -> None:
        raise NotImplementedError

    def new_memory(self) -> Visits:
        return Visits(self.game.move_count)

    def record(self, visits: Visits, view: View, choice: int) -> None:
        if visits.of(view, choice) < 2**32 - 1:
            visits.cells[view.rows[0], view.columns[choice]] += 1

    def choose(self, visits: Visits, view: View, values: Array, progress: float, rng: Random) -> int:
        merits = visits._merits[: len(values)]
        self.rate(visits, view, values, merits)
        return pick_highest(merits, rng)

    def expected(self, visits: Visits, view: View, values: Array, progress: float, rng: Random) -> float:
        merits = visits._merits[: len(values)]
        self.rate(visits, view, values, merits)
        best, total = highest(merits), 0.0
        for place in range(len(values)):
            total += values[place] if merits[place] == best else 0.0
        return total / max(count_of(merits, best), 1)
