from rlkit import Array, View, compiled
from rlkit_plugins.exploration.visits import ByVisits, Visits


@compiled
class LeastTried(ByVisits):
    """Always a move that has been tried least in this state, whatever its value."""

    name = "least_tried"

    def rate(self, visits: Visits, view: View, values: Array, merits: Array) -> None:
        for place in range(len(values)):
            merits[place] = -visits.of(view, place)
