"""Classic reinforcement learning from plugins. These are the public names; docs/plugins.md explains them."""

import importlib
from typing import TYPE_CHECKING, Any

from rlkit.basics.numbers import bin_of, count_of, fade, highest, pick, pick_highest, softmax
from rlkit.basics.outcomes import Outcomes
from rlkit.basics.random import Random, combine
from rlkit.basics.table import Index, Table
from rlkit.basics.trajectory import Remembered, Trajectory
from rlkit.compiler.calls import kernel, vectorised
from rlkit.compiler.marks import Memory, compiled
from rlkit.compiler.primitives import Array, add_rows, as_floats, call_python, items, pace, put, take
from rlkit.config.hooks import hookimpl
from rlkit.config.text_files import read_yaml, user_path
from rlkit.contracts.encoder import Encoder
from rlkit.contracts.exploration import Exploration
from rlkit.contracts.game import Game, Share
from rlkit.contracts.game_tools import is_fast
from rlkit.contracts.learner import Learner, Search, Step, View
from rlkit.contracts.observation import Number
from rlkit.contracts.picture import Box, Cell, Colour, Disc, Grid, Line, Picture, Scene
from rlkit.contracts.plugin import Plugin, formula, setting
from rlkit.contracts.reward import Reward
from rlkit.errors import BadInput, Diverged, Misfit, RlkitError, did_you_mean
from rlkit.grading.model import Model
from rlkit.grading.solver import model_of, solution_of
from rlkit.grading.true_values import iterate_values
from rlkit.version import __version__

if TYPE_CHECKING:
    from rlkit.api import Run, Sweep, Tournament, check, load, make, resume, sweep, tournament, train

__all__ = [
    "Array", "BadInput", "Box", "Cell", "Colour", "Disc", "Diverged", "Encoder", "Exploration", "Game", "Grid", "Index",
    "Learner", "Line", "Memory", "Misfit", "Model", "Number", "Outcomes", "Picture", "Plugin", "Random", "Remembered",
    "Reward", "RlkitError", "Run", "Scene", "Search", "Share", "Step", "Sweep", "Table", "Tournament", "Trajectory",
    "View", "__version__", "add_rows", "as_floats", "bin_of", "call_python", "check", "combine", "compiled", "count_of",
    "did_you_mean", "fade", "formula", "highest", "hookimpl", "is_fast", "items", "iterate_values", "kernel", "load",
    "make", "model_of", "pace", "pick", "pick_highest", "put", "read_yaml", "resume", "setting", "softmax",
    "solution_of", "sweep", "take", "tournament", "train", "user_path", "vectorised",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    """`train` and its like bring in Hydra, which a plugin's import has no use for."""
    if name not in __all__:
        raise AttributeError(f"module 'rlkit' has no attribute '{name}'")
    return getattr(importlib.import_module("rlkit.api"), name)
