from rlkit import Reward, compiled


@compiled
class Outcome(Reward):
    """The game's own score, and nothing else."""

    name = "outcome"
