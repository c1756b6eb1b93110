from rlkit import Encoder, compiled


@compiled
class Exact(Encoder):
    """The whole observation: every state has a row of its own."""

    name = "exact"
