import math
from dataclasses import dataclass

from rlkit import Array, Random, View, compiled, pick_highest, setting
from rlkit_plugins.exploration.visits import ByVisits, Visits


@compiled
@dataclass(frozen=True)
class UpperConfidenceBound(ByVisits):
    """The highest value plus c × √(ln N / n): a bonus for moves that were seldom tried."""

    name = "ucb"
    c: float = setting(low=0, high=1e9, label="c")

    def rate(self, visits: Visits, view: View, values: Array, merits: Array) -> None:
        total, counts = 0.0, visits.of(view)
        for place in range(len(values)):
            total += counts[view.columns[place]]
        for place in range(len(values)):
            tries = float(counts[view.columns[place]])
            merits[place] = values[place] + self.c * math.sqrt(math.log(total) / tries) if tries else math.inf

    def choose(self, visits: Visits, view: View, values: Array, progress: float, rng: Random) -> int:
        return pick_highest(self.merits(visits, view, values), rng)

    def expected(self, visits: Visits, view: View, values: Array, progress: float, rng: Random) -> float:
        return self.mean_of_top(visits, view, values)
