from rlkit import Array, Exploration, Random, View, compiled, pick


@compiled
class OnPolicy(Exploration[None]):
    """Each move with the chance that the learner's own policy gives it."""

    name = "on_policy"
    on_policy = True

    def choose(self, memory: None, view: View, values: Array, progress: float, rng: Random) -> int:
        return pick(values, rng)
