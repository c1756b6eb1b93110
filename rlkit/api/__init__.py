"""rlkit from Python."""

from rlkit.api.calls import check, load, make, resume, sweep, train
from rlkit.api.results import Run, Sweep

__all__ = ["Run", "Sweep", "check", "load", "make", "resume", "sweep", "train"]
