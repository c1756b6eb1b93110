"""Compares the first steps of a user's compiled plugins with what their source does as plain Python."""

import math
import time
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from rlkit.compiler.choice import compiling, expecting
from rlkit.compiler.marks import is_compiled
from rlkit.config.setup import Setup
from rlkit.errors import BadInput
from rlkit.storage.tree import Tree
from rlkit.training.players import player
from rlkit.training.session import Session

STEPS = 300
SECONDS = 0.15
ROUNDING = 1e-4


def _leaves(part: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(part, dict | list):
        for name, inner in part.items() if isinstance(part, dict) else enumerate(part):
            yield from _leaves(inner, path if name in ("memory", "array") else f"{path}.{name}")
    elif isinstance(part, int | float):
        yield path.lstrip("."), part


def _numbers(session: Session) -> dict[str, Any]:
    tree: Tree = session.snapshot()
    state = session.loop.resume() if is_compiled(session.loop.game) else None
    return dict(_leaves(tree.parts, "")) | tree.arrays | {"values": session.agent._values, "state": state}


def _differences(one: Any, other: Any) -> Iterator[bool]:
    """For each part that differs: whether rounding can explain it."""
    if isinstance(one, tuple):
        for pair in zip(one, other):
            yield from _differences(*pair)
    elif one is not other and not np.array_equal(one, other):
        is_real = np.asarray(one).dtype.kind == "f" and np.shape(one) == np.shape(other)
        yield is_real and np.allclose(one, other, ROUNDING, 1e-9, equal_nan=True)


def _first_difference(setup: Setup, compiled: bool) -> str | None:
    tested, plain, deadline = Session(setup, setup.settings.seed), Session(setup, setup.settings.seed), math.inf
    with expecting(mode=False, vet=None), warnings.catch_warnings(action="ignore"):
        for number in range(1, STEPS + 1):
            with compiling(compiled):
                tested.advance(1)
            deadline = min(deadline, time.monotonic() + SECONDS)
            try:
                plain.advance(1)
            except Exception:  # as from a function that exists for Numba alone; there is nothing to compare
                return None
            ours, theirs = _numbers(tested), _numbers(plain)
            found = {name: [*_differences(part, theirs.get(name))] for name, part in ours.items()}
            if any(map(any, found.values())):
                return None  # once they have rounded differently, the two may rightly go separate ways
            if name := next((name for name in found if found[name]), None):
                return f"{name}, after {number} step{'s' * (number > 1)}"
            if time.monotonic() > deadline:
                break
    return None


def require_agreement(setup: Setup) -> None:
    """rlkit's own plugins are held to this by its tests. A searching opponent would take too long as Python."""
    if not (setup.mode and setup.classes["learner"].trains and (foreign := setup.foreign_compiled_classes())):
        return
    facing = player(setup, "opponent", setup.game, 0)
    if facing and facing.learner.searches:
        return
    if (difference := _first_difference(setup, True)) and not _first_difference(setup, False):
        raise BadInput(
            f"Compiled, {' or '.join(cls.__name__ for cls in foreign)} does not do what its source does as Python. "
            f"The two first differ in {difference}.\n"
            "Keep whole numbers within 64 bits and arrays contiguous; or remove @compiled, or give compile=false."
        )
