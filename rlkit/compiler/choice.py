"""Whether to compile. Under `auto`, a function runs as Python until machine code would save time."""

import functools
import importlib.util
import sys
import time
import timeit
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Literal, NamedTuple

Mode = Literal["auto", True, False]

# Seconds on a machine like the one in docs/performance.md. `slowness` scales them to this one.
STEP = 13e-6  # a game's step with its bookkeeping, as Python
IMPORT = 0.33  # to import Numba and load machine code from the cache
KERNEL, LOOP = 1.0, 2.7  # to compile
BRIEF = 1.0  # a job that Python does in this time is never compiled, however often it is repeated
YARDSTICK = 105e-6  # for the loop in `slowness`


class Outlook(NamedTuple):
    """What is known of the job that a call is part of."""

    mode: Mode = "auto"
    seconds: float = 0.0  # that its training would take as Python
    repeats: int = 1  # how many times all of it is done, as for each seed
    vet: Callable[[], None] | None = None  # has to pass before a user's plugin runs as machine code


outlook = ContextVar("outlook", default=Outlook())  # noqa: B039


@contextmanager
def expecting(**changes: Any) -> Iterator[None]:
    token = outlook.set(outlook.get()._replace(**changes))
    try:
        yield
    finally:
        outlook.reset(token)


def compiling(mode: Mode) -> Any:
    return expecting(mode=mode)


def repeating(times: int) -> Any:
    return expecting(repeats=outlook.get().repeats * max(times, 1))


@functools.cache
def has_numba() -> bool:
    """Finding it is quick, unlike importing it."""
    try:
        return importlib.util.find_spec("numba") is not None
    except ImportError:
        return False


def is_numba_imported() -> bool:
    return "rlkit.compiler.entries" in sys.modules


@functools.cache
def slowness() -> float:
    return min(timeit.repeat("total += len(str(total))", "total = 0", number=2000, repeat=5)) / YARDSTICK


def clock() -> float:
    """Other threads and processes do not count."""
    return time.thread_time()
