from rlkit import Learner, compiled


@compiled
class RandomPlayer(Learner[None]):
    """Baseline: all moves are alike to it, so it plays any."""

    name = "random"
    trains = False
