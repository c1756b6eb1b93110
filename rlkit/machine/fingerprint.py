"""A digest of everything that goes into a piece of machine code, so that no edit meets a stale cache.

Numba's own cache watches one source file. This follows the bytecode instead: into helpers in other
modules, and into the values of the globals that Numba freezes.
"""

import functools
import hashlib
import inspect
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from rlkit.machine.block import Layout

LIBRARIES = sys.stdlib_module_names | {"numba", "numpy"}


def is_own(value: FunctionType | ModuleType) -> bool:
    """Whether this is code to compile, not a library that Numba knows by itself."""
    module = value.__name__ if isinstance(value, ModuleType) else value.__module__
    return module == "__main__" or (module or "").partition(".")[0] not in LIBRARIES


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def names_in(function: FunctionType) -> list[str]:
    return sorted({name for code in _codes(function.__code__) for name in code.co_names})


def compilable_members(cls: type) -> dict[str, Any]:
    """A class's methods, properties and constants."""
    kinds = FunctionType, property, int, float, tuple, np.ndarray
    return {
        name: member
        for name, member in inspect.getmembers_static(cls)
        if isinstance(member, kinds) and not name.startswith("__")
    }


def _describe(value: Any, names: list[str], seen: set[Any]) -> Any:
    for inner in ("_dispatcher", "py_func", "_pyfunc"):  # behind numba's vectorize, njit and cfunc
        value = getattr(value, inner, value) if callable(value) and not isinstance(value, type) else value
    if isinstance(value, FunctionType) and is_own(value):
        return _describe_function(inspect.unwrap(value), seen)
    if isinstance(value, ModuleType) and is_own(value) and (value, *names) not in seen:
        seen.add((value, *names))
        return [(name, _describe(vars(value)[name], names, seen)) for name in names if name in vars(value)]
    if isinstance(value, property):
        return _describe(value.fget, names, seen)
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    if isinstance(value, tuple | list):
        return getattr(value, "_fields", ()), [_describe(part, names, seen) for part in value]
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    if isinstance(value, type):
        members = [(name, repr(member)) for name, member in getattr(value, "__members__", {}).items()]
        return value.__module__, value.__qualname__, getattr(value, "_fields", ()), members, _defaults(value)
    if isinstance(value, int | float | complex | str | bytes | np.generic | np.dtype | None):
        return repr(value)
    return getattr(value, "__name__", type(value).__name__)


def _defaults(cls: type) -> str:
    return repr(getattr(cls, "_field_defaults", ()))


def _describe_function(function: FunctionType, seen: set[Any]) -> Any:
    if function in seen:
        return function.__qualname__
    seen.add(function)
    names = names_in(function)
    used = [function.__globals__[name] for name in names if name in function.__globals__]
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    codes = [(code.co_code, code.co_names, code.co_consts) for code in _codes(function.__code__)]
    overloads = _source_if_it_uses_numba(function.__code__.co_filename)
    return _describe([codes, used, cells, function.__defaults__, overloads], names, seen)


@functools.cache
def _source_if_it_uses_numba(file: str) -> bytes | None:
    """What `numba.extending` adds cannot be followed through bytecode, so such a module counts as a whole."""
    source = Path(file).read_bytes() if Path(file).is_file() else b""
    return source if b"numba" in source else None


def _digest(description: Any) -> str:
    return hashlib.sha256(repr(description).encode()).hexdigest()[:24]


def _of_definition(definition: Callable[..., Any]) -> str:
    members = list(compilable_members(definition).items()) if isinstance(definition, type) else []
    return _digest(_describe([definition, members], [], set()))


_of_imported = functools.cache(_of_definition)


def of_definition(definition: Callable[..., Any]) -> str:
    """The digest of a class or function. In a notebook, what it refers to can change at any time."""
    return _of_definition(definition) if definition.__module__ == "__main__" else _of_imported(definition)


def classes_in(layout: Layout) -> Iterator[type]:
    if isinstance(layout.detail, type):
        yield layout.detail
    for _, member in layout.members:
        yield from classes_in(member)


def of_call(function: Callable[..., Any], layout: Layout) -> str:
    return _digest([layout, of_definition(function), [of_definition(cls) for cls in classes_in(layout)]])
