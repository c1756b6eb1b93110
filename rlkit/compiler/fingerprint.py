"""A digest of everything that goes into a piece of machine code, so that no edit meets a stale cache.

Numba's own cache watches one source file. This follows the bytecode instead: into helpers in other
modules, and into the values of the globals that Numba freezes.
"""

import enum
import functools
import hashlib
import inspect
import os
import sys
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from rlkit.compiler.block import Layout
from rlkit.version import BUILT_IN

KERNELS = weakref.WeakKeyDictionary[Any, Any]()  # what `kernel` returns, and the function behind it
STANDARD_LIBRARY = str(Path(inspect.__file__).parent)
_known: dict[Any, str] = {}
_built_in: set[Any] = set()  # keys of `_known`
_readers, _counting = 0, threading.Lock()


@contextmanager
def sources_fixed(is_one_call: bool = False) -> Iterator[None]:
    """Digests are worked out once for each run or command. Between two of them, anything may change.

    Between two single calls of a kernel, which must be quick, only what is not rlkit's own may change.
    """
    global _readers
    with _counting:
        for key in [key for key in _known if not (is_one_call and key in _built_in)] if not _readers else ():
            del _known[key]
        _readers += 1
    try:
        yield
    finally:
        with _counting:
            _readers -= 1


def is_own(value: FunctionType | ModuleType) -> bool:
    """Whether this is code to compile, not a library that Numba knows by itself."""
    module = vars(value) if isinstance(value, ModuleType) else value.__globals__
    package = str(module.get("__name__")).partition(".")[0]
    is_standard = package in sys.stdlib_module_names and package != "__main__"
    if is_standard:  # unless it is a user's file of the same name
        return not (module.get("__file__") or STANDARD_LIBRARY).startswith(STANDARD_LIBRARY)
    return package not in ("numba", "numpy")


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def names_in(function: FunctionType) -> list[str]:
    return sorted({name for code in codes_in(function.__code__) for name in code.co_names})


def compilable_members(cls: type) -> dict[str, Any]:
    """A class's methods, properties and constants."""
    kinds = FunctionType, property, int, float, tuple, np.ndarray
    return {
        name: member
        for name, member in inspect.getmembers_static(cls)
        if isinstance(member, kinds) and not name.startswith("__")
    }


def _describe(value: Any, names: list[str], seen: dict[Any, int]) -> Any:
    if hasattr(value, "targetoptions") and hasattr(value, "py_func"):
        return _describe(value.py_func, names, seen), repr(jit_terms(value))
    for inner in ("_dispatcher", "py_func", "_pyfunc"):  # behind numba's vectorize and cfunc
        value = getattr(value, inner, value) if callable(value) and not isinstance(value, type) else value
    if isinstance(value, FunctionType) and is_own(value):
        return _describe_function(KERNELS.get(value, value), seen)
    if isinstance(value, ModuleType) and is_own(value) and (value, *names) not in seen:
        seen[value, *names] = len(seen)
        return [(name, _describe(vars(value)[name], names, seen)) for name in names if name in vars(value)]
    if isinstance(value, property):
        return _describe(value.fget, names, seen)
    if isinstance(value, np.ndarray):
        return str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    if isinstance(value, tuple | list):
        return getattr(value, "_fields", ()), [_describe(part, names, seen) for part in value]
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    if isinstance(value, enum.Enum | slice | range):
        return repr(value)
    if isinstance(value, type):
        members = [(name, repr(member)) for name, member in getattr(value, "__members__", {}).items()]
        return value.__module__, value.__qualname__, getattr(value, "_fields", ()), members, _defaults(value)
    if isinstance(value, int | float | complex | str | bytes | np.generic | np.dtype | None):
        return repr(value)
    return getattr(value, "__module__", None), getattr(value, "__name__", type(value).__name__)


def jit_terms(dispatcher: Any) -> tuple[Any, dict[str, Any]]:
    """The signatures and options that a user's own `njit` was given."""
    signatures = None if dispatcher._can_compile else dispatcher.nopython_signatures
    return signatures, dispatcher.targetoptions | {"locals": dispatcher.locals}


def _defaults(cls: type) -> str:
    return repr(getattr(cls, "_field_defaults", ()))


def _describe_function(function: FunctionType, seen: dict[Any, int]) -> Any:
    if function in seen:
        return seen[function]  # not its name, which lambdas and wrappers share
    seen[function] = len(seen)
    names = names_in(function)
    used = [function.__globals__[name] for name in names if name in function.__globals__]
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    # A module may be handed to a helper, which then reads its own names from it.
    helpers = [each for each in (*used, *cells) if isinstance(each, FunctionType)]
    names = sorted({*names, *(name for each in helpers for name in names_in(each))})
    codes = [_essence(code) for code in codes_in(function.__code__)]
    file, options = Path(function.__code__.co_filename), vars(function).get("vectorised")
    overloads = _source_if_it_uses_numba(file, file.stat().st_mtime_ns) if os.path.isfile(file) else None  # noqa: PTH113
    return _describe([codes, used, cells, function.__defaults__, options, overloads], names, seen)


def _essence(code: CodeType) -> tuple[Any, ...]:
    """All but its place in the file. The arguments' names count, since a caller may use them."""
    return code.co_code, code.co_exceptiontable, code.co_names, code.co_consts, code.co_varnames, code.co_argcount


@functools.cache
def _source_if_it_uses_numba(file: Path, _edited: int) -> bytes | None:
    """What `numba.extending` adds cannot be followed through bytecode, so such a module counts as a whole."""
    source = file.read_bytes()
    return source if b"numba" in source else None


def _digest(description: Any) -> str:
    return hashlib.sha256(repr(description).encode()).hexdigest()[:24]


def _once(key: Any, description: Callable[[], Any], parts: Callable[[], Iterable[Any]]) -> str:
    with sources_fixed(is_one_call=True):
        if key not in _known:
            _known[key] = _digest(description())
            if not any(map(is_foreign, parts())):
                _built_in.add(key)
        return _known[key]


def of_definition(definition: Callable[..., Any]) -> str:
    """The digest of a class or function."""

    def description() -> Any:
        members = list(compilable_members(definition).items()) if isinstance(definition, type) else []
        return _describe([definition, members], [], {})

    return _once(definition, description, lambda: [definition])


def classes_in(layout: Layout) -> Iterator[type]:
    if isinstance(layout.detail, type):
        yield layout.detail
    for _, member in layout.members:
        yield from classes_in(member)


def is_foreign(definition: Any) -> bool:
    return not str(getattr(definition, "__module__", "")).startswith(("rlkit.", BUILT_IN, "builtins"))


@functools.lru_cache(64)
def has_foreign_code(layout: Layout) -> bool:
    return any(map(is_foreign, classes_in(layout)))


def of_call(function: Callable[..., Any], layout: Layout) -> str:
    laid_out = _once(layout, lambda: [layout, *map(of_definition, classes_in(layout))], lambda: classes_in(layout))
    return _digest([laid_out, of_definition(function)])
