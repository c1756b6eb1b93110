"""Tells from its code whether a user's compiled plugin may come out otherwise as machine code than as Python."""

import dis
import functools
import inspect
import itertools
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from rlkit.compiler.fingerprint import KERNELS, codes_in, compilable_members, is_foreign, is_own

ALIKE = {
    "math": "ceil copysign cos exp fabs floor inf isfinite isinf isnan log nan pi e sin sqrt tan tanh tau trunc",
    "numpy": """abs all any arange argmax argmin array asarray bool_ clip copy count_nonzero empty empty_like
        flatnonzero float64 floor full full_like inf int64 max maximum min minimum nan ndarray
        nonzero ones ones_like pi sign sqrt where zeros zeros_like""",
}
NARROW = {"float16", "float32", "int8", "int16", "int32", "uint8", "uint16", "uint64"}  # Numba widens them sooner
SUMS = {"sum", "mean", "std", "var", "prod", "dot", "pow", "round"}  # as functions or as methods
LARGE = 2**31  # a product of two such numbers passes 64 bits
NEVER_COMPILED = {
    "describe", "draw_once", "feature_names", "goal", "metrics", "misfit", "in_words", "move_name", "observation",
    "parse", "picture", "remark_on", "suggest", "symmetric_boards", "validate", "weights", "why_over",
}  # fmt: skip


def _reached(function: FunctionType, code: CodeType) -> Iterator[Any]:
    """What a piece of code uses: its globals, each with the attribute that it takes from a module; True for `**`."""
    for step, after in itertools.pairwise(dis.Bytecode(code)):
        if step.opname == "BINARY_OP":
            yield step.argrepr.startswith(("**", "@"))
        elif step.opname == "LOAD_GLOBAL" and isinstance(value := function.__globals__.get(step.argval), ModuleType):
            found = getattr(value, str(after.argval), None)
            yield found if is_own(value) else after.argval not in ALIKE.get(value.__name__, "").split()
        elif step.opname == "LOAD_GLOBAL":
            yield None if value is True else value


def _is_maker(member: Any) -> bool:
    return isinstance(member, functools.cached_property) or getattr(member, "__name__", "") == "__init__"


def _is_narrow(function: Any) -> bool:
    """For code that runs once as Python, and makes the arrays that compiled code reads."""
    codes = codes_in(function.__code__) if isinstance(function, FunctionType) and is_foreign(function) else ()
    return any(name in NARROW for code in codes for name in (*code.co_names, *code.co_consts) if isinstance(name, str))


def _rounds(value: Any, seen: set[int]) -> bool:
    if isinstance(value, bool | int | np.ndarray):
        return value.dtype.name in NARROW if isinstance(value, np.ndarray) else value is True or abs(value) >= LARGE
    if id(value) in seen:
        return False
    seen.add(id(value))
    if isinstance(value, type) and is_foreign(value) and not issubclass(value, np.generic):
        members = {name: getattr(each, "fget", each) for name, each in compilable_members(value).items()}
        used = [each for name, each in members.items() if name not in NEVER_COMPILED and not isinstance(each, bool)]
        used = [each for each in used if not isinstance(each, FunctionType) or is_own(each)]
        makers = [getattr(each, "func", each) for _, each in inspect.getmembers_static(value, _is_maker)]
        return any(map(_is_narrow, makers)) or any(_rounds(each, seen) for each in used)
    if isinstance(value, type) and not issubclass(value, np.generic):
        return False
    if not (isinstance(value, FunctionType) and is_own(value)):
        module = str(getattr(value, "__module__", None) or "numpy").partition(".")[0]
        return callable(value) and getattr(value, "__name__", "") not in ALIKE.get(module, "").split()
    function = KERNELS.get(value, value)
    if hasattr(function, "vectorised") or not is_foreign(function):
        return hasattr(function, "vectorised")
    codes, cells = list(codes_in(function.__code__)), [cell.cell_contents for cell in function.__closure__ or ()]
    used = [*filter(callable, cells), *(each for code in codes for each in _reached(function, code))]
    used += [each for code in codes for each in code.co_consts if type(each) is int]
    return any((SUMS | NARROW) & {*code.co_names} for code in codes) or any(_rounds(each, seen) for each in used)


def may_round(cls: Any) -> bool:
    """In doubt it says yes. rlkit's own plugins say so themselves, and its tests hold them to that."""
    return bool(cls.rounds_freely) or _rounds(cls, set())
