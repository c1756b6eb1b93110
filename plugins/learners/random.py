from rlkit import Array, Learner, View, compiled


@compiled
class RandomPlayer(Learner[None]):
    """Baseline: all moves are alike to it, so it plays any."""

    name = "random"
    trains = False

    def values(self, memory: None, view: View, out: Array) -> None:
        out[:] = 0.0
