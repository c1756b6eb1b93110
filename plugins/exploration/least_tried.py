from dataclasses import dataclass

from rlkit import Array, Random, View, compiled, highest, items, pick_highest, setting
from rlkit_plugins.exploration.visits import ByVisits, Visits


@compiled
@dataclass(frozen=True)
class LeastTried(ByVisits):
    """With chance epsilon a move that has been tried least in this state, and otherwise a best one."""

    name = "least_tried"
    epsilon: float = setting(low=0, high=1, suggested=True, label="chance of a least-tried move ε")

    def rate(self, visits: Visits, view: View, values: Array, merits: Array) -> None:
        tries, columns = visits.of(view), items(view.columns)
        for place in range(len(columns)):
            merits[place] = -float(tries[columns[place]])

    def choose(self, visits: Visits, view: View, values: Array, progress: float, rng: Random) -> int:
        return pick_highest(self.merits(visits, view, values) if rng.random() < self.epsilon else values, rng)

    def expected(self, visits: Visits, view: View, values: Array, progress: float, rng: Random) -> float:
        return self.epsilon * self.mean_of_top(visits, view, values) + (1 - self.epsilon) * highest(values)
