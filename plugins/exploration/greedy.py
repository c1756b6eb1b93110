from rlkit import Array, Exploration, Random, View, compiled, highest, pick_highest


@compiled
class Greedy(Exploration[None]):
    """Always a best move; no exploration at all."""

    name = "greedy"
    analog = True

    def choose(self, memory: None, view: View, values: Array, progress: float, rng: Random) -> int:
        return pick_highest(values, rng)

    def expected(self, memory: None, view: View, values: Array, progress: float, rng: Random) -> float:
        return highest(values)
