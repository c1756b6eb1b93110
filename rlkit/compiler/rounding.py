"""Tells from its code whether a user's compiled plugin may come out otherwise as machine code than as Python."""

import dis
import itertools
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from rlkit.compiler.fingerprint import KERNELS, codes_in, compilable_members, is_foreign, is_own
from rlkit.compiler.marks import Memory

ALIKE = {
    "math": "ceil copysign cos exp fabs floor inf isfinite isinf isnan log nan pi e sin sqrt tan tanh tau trunc",
    "numpy": """abs all any arange argmax argmin array asarray bool_ clip copy count_nonzero empty empty_like
        flatnonzero float64 floor full full_like inf int8 int16 int32 int64 max maximum min minimum nan ndarray
        nonzero ones ones_like pi sign sqrt uint8 uint16 uint32 where zeros zeros_like""",
}
SUMS = {"sum", "mean", "std", "var", "prod", "dot", "pow", "round", "float32"}  # as functions or as methods
NEVER_COMPILED = {
    "describe", "draw_once", "feature_names", "goal", "metrics", "misfit", "move_name", "observation", "parse",
    "picture", "suggest", "validate", "weights",
}  # fmt: skip


FIRST = next(dis.get_instructions(lambda: 0))


def _reached(function: FunctionType, code: CodeType) -> Iterator[Any]:
    """What a piece of code uses: its globals, each with the attribute that it takes from a module; True for `**`."""
    for before, step, after in zip(*(itertools.islice([FIRST, *dis.Bytecode(code)], skip, None) for skip in range(3))):
        if step.opname == "BINARY_OP" and step.argrepr.startswith(("**", "@")):
            yield before.argval != 2 or step.argrepr[0] == "@"
        elif step.opname == "LOAD_GLOBAL" and isinstance(value := function.__globals__.get(step.argval), ModuleType):
            found = getattr(value, str(after.argval), None)
            yield found if is_own(value) else after.argval not in ALIKE.get(value.__name__, "").split()
        elif step.opname == "LOAD_GLOBAL":
            yield None if value is True else value


def _rounds(value: Any, seen: set[int]) -> bool:
    if value is True or id(value) in seen:
        return value is True
    seen.add(id(value))
    if isinstance(value, type):
        members = compilable_members(value) | ({"new": value.__init__} if issubclass(value, Memory) else {})
        return is_foreign(value) and any(
            _rounds(getattr(member, "fget", member), seen)
            for name, member in members.items()
            if name not in NEVER_COMPILED and isinstance(member, FunctionType | property)
        )
    if not (isinstance(value, FunctionType) and is_own(value)):
        module = str(getattr(value, "__module__", None) or "numpy").partition(".")[0]
        return callable(value) and getattr(value, "__name__", "") not in ALIKE.get(module, "").split()
    function = KERNELS.get(value, value)
    if hasattr(function, "vectorised") or not is_foreign(function):
        return hasattr(function, "vectorised")
    codes, cells = list(codes_in(function.__code__)), [cell.cell_contents for cell in function.__closure__ or ()]
    used = [*filter(callable, cells), *(each for code in codes for each in _reached(function, code))]
    return any(SUMS & {*code.co_names} for code in codes) or any(_rounds(each, seen) for each in used)


def may_round(cls: Any) -> bool:
    """In doubt it says yes. rlkit's own plugins say so themselves, and its tests hold them to that."""
    return bool(cls.rounds_freely) or _rounds(cls, set())
