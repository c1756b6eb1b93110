"""Compiles one entry point per function and layout, each with a cache file of its own."""

import functools
import gc
import hashlib
import logging
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any

import llvmlite.binding
import numba
import numpy as np
from numba.core.errors import NumbaError, UnsupportedBytecodeError

from rlkit.compiler import cache
from rlkit.compiler.block import Layout
from rlkit.compiler.diagnosis import explain
from rlkit.errors import BadInput

log = logging.getLogger("rlkit")
task: Any = None  # each entry is a copy of `_entry` with globals of its own
arguments: Any = None
_entries: dict[str, Callable[[int], Any]] = {}
_compiling = threading.Lock()


def _entry(address: int) -> Any:
    return task(*arguments(address))


@functools.cache
def _toolchain() -> bytes:
    """The processor is part of the name, as the nodes of a cluster may share one cache folder."""
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
    processor = llvmlite.binding.get_host_cpu_name(), llvmlite.binding.get_host_cpu_features().flatten()
    options = numba.config.CPU_NAME, numba.config.CPU_FEATURES, numba.config.BOUNDSCHECK
    return repr([sources, versions, processor, options]).encode()


@functools.cache
def _announce() -> None:
    log.info("Compiling this combination of plugins. It takes a few seconds, and only the first time.")


def entry_for(function: Callable[..., Any], layout: Layout, digest: str) -> Callable[[int], Any]:
    with _compiling:
        if digest not in _entries:
            name = f"{function.__name__}_{hashlib.sha256(digest.encode() + _toolchain()).hexdigest()[:24]}"
            _entries[digest] = cache.load(name) or _compile(function, layout, name)
        return _entries[digest]


def _compile(function: Callable[..., Any], layout: Layout, name: str) -> Any:
    from rlkit.compiler import lowering

    _announce()
    scope = {"__name__": __name__, "task": lowering.helper(function), "arguments": lowering.reader(layout)}
    entry = FunctionType(_entry.__code__, scope)
    entry.__qualname__ = name
    dispatcher = numba.njit(nogil=True, no_cfunc_wrapper=True)(entry)
    collecting = gc.isenabled()
    gc.disable()  # Numba makes millions of small objects, and sweeping them takes a tenth of its time
    try:
        dispatcher.compile((numba.int64,))
    except (NumbaError, UnsupportedBytecodeError) as error:
        raise BadInput(explain(error, layout)) from error
    finally:
        if collecting:
            gc.enable()
    (result,) = dispatcher.overloads.values()
    cache.keep(name, result)
    return result.entry_point
