"""rlkit from Python."""

from rlkit.api.calls import check, load, make, resume, sweep, tournament, train
from rlkit.api.results import Run, Sweep, Tournament

__all__ = ["Run", "Sweep", "Tournament", "check", "load", "make", "resume", "sweep", "tournament", "train"]
