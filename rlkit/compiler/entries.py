"""Compiles one entry point per function and layout, each with a cache file of its own."""

import functools
import gc
import hashlib
import logging
import pickle
import threading
from collections.abc import Callable
from contextlib import suppress
from types import FunctionType
from typing import Any

import llvmlite.binding
import numba
import numpy as np
from numba.core import serialize
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from rlkit.compiler import cache
from rlkit.compiler.block import Layout
from rlkit.compiler.diagnosis import explain
from rlkit.errors import BadInput

log = logging.getLogger("rlkit")
task: Any = None  # each entry is a copy of `_entry` with globals of its own
arguments: Any = None
_compiling = threading.RLock()


def _entry(address: int) -> Any:
    return task(*arguments(address))


@functools.cache
def _toolchain() -> str:
    """The processor is part of the name, as the nodes of a cluster may share one cache folder."""
    versions = numba.__version__, llvmlite.__version__, np.__version__
    processor = llvmlite.binding.get_host_cpu_name(), llvmlite.binding.get_host_cpu_features().flatten()
    options = numba.config.CPU_NAME, numba.config.CPU_FEATURES, numba.config.BOUNDSCHECK
    return hashlib.sha256(repr([versions, processor, options]).encode()).hexdigest()[:12]


@functools.cache
def _announce() -> None:
    log.info("Compiling this combination of plugins. It takes a few seconds, and only the first time.")


def loaded(stem: str) -> Callable[[int], Any] | None:
    """The entry point from this process or from the cache."""
    with _compiling, global_compiler_lock, suppress(ImportError, AttributeError):  # it may name a class that is gone
        if stem not in cache.known and (content := cache.load(f"{stem}_{_toolchain()}")):
            cpu_target.target_context.refresh()
            rtsys.initialize(cpu_target.target_context)
            cache.known[stem] = CompileResult._rebuild(cpu_target.target_context, *pickle.loads(content)).entry_point
    return cache.known.get(stem)


def entry_for(function: Callable[..., Any], layout: Layout, stem: str) -> Any:
    with _compiling:
        if not loaded(stem):
            cache.known[stem] = _compile(function, layout, f"{stem}_{_toolchain()}")
        return cache.known[stem]


def _compile(function: Callable[..., Any], layout: Layout, name: str) -> Any:
    from rlkit.compiler import lowering, pipeline

    _announce()
    scope = {"__name__": __name__, "task": lowering.helper(function), "arguments": lowering.reader(layout)}
    entry = FunctionType(_entry.__code__, scope)
    entry.__qualname__ = f"{function.__name__}_{name}"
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
    holds_address = result.library.has_dynamic_globals  # such as a large constant array's
    if not (holds_address or pipeline.has_mutual_calls(result.library)):
        cache.keep(name, serialize.dumps(result._reduce()))
    return result.entry_point
