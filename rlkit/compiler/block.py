"""Lays records out as one block of 64-bit words, which is all that compiled code is handed.

Compiled code reads a record's members straight from the block. So a record costs one pointer to pass
around, and its arrays need no reference counting: the `Block` keeps them alive.
"""

import functools
import inspect
import typing
import weakref
from typing import Any, NamedTuple

import numpy as np

from rlkit.compiler.marks import Crossing, Memory, Opaque, Record, crossing_of
from rlkit.compiler.primitives import as_word


class Layout(NamedTuple):
    """A value's type. Equal layouts share their machine code."""

    kind: str
    size: int  # in words
    detail: Any = None
    members: tuple[tuple[str, "Layout"], ...] = ()


NUMBERS: dict[type, Layout] = {kind: Layout("number", 1, np.dtype(kind).name) for kind in (bool, int, float)}
UNUSABLE = Layout("unusable", 0)  # it must still hide the class's default of the same name
OBJECT = Layout("object", 1)
ARRAY_TYPES = {np.dtype(code).name: np.dtype(code) for code in "?bBhHiIqQfd"} | {"array": np.ndarray}
OPTIONAL = {int | None: int, float | None: float}


@functools.cache
def _class_facts(cls: type) -> tuple[list[str], dict[str, Any]]:
    derived = inspect.getmembers_static(cls, lambda member: isinstance(member, functools.cached_property))
    return [name for name, _ in derived], typing.get_type_hints(cls)


def calls_python(layout: Layout) -> bool:
    return layout.kind == "method" or any(calls_python(member) for _, member in layout.members)


def stays_plain(plugin: Record) -> bool:
    return any(member.kind == "method" for _, member in Block()._add_plugin(plugin).members)


def tuple_name(cls: type) -> str:
    return f"{cls.__qualname__}({','.join(getattr(cls, '_fields', ()))})"


class Block:
    def __init__(self) -> None:
        self.words: list[int] = []
        self.keep_alive: list[Any] = []
        self.numbers: list[tuple[Memory, str, int, type]] = []  # what either side may assign to
        self.arrays: list[tuple[Memory, str, Any]] = []  # what Python may replace between calls

    def add(self, value: Any, hint: Any = None) -> Layout | None:
        """Append a value, or return None if compiled code cannot use it."""
        if hint in OPTIONAL:
            self.words += [value is not None, as_word(OPTIONAL[hint](value or 0))]
            return Layout("optional", 2, NUMBERS[OPTIONAL[hint]])
        if type(value) in NUMBERS:
            value = float(value) if hint is float else value
            self.words.append(as_word(value))
            return NUMBERS[type(value)]
        if isinstance(value, Opaque) or (isinstance(value, np.ndarray) and value.dtype == object):
            return self._add_object(value.value if isinstance(value, Opaque) else value, OBJECT)
        if isinstance(value, np.ndarray | list):
            return self._add_array(value)
        if isinstance(value, Record):
            return self._add_record(value) if isinstance(value, Memory) else self._add_plugin(value)
        if isinstance(value, tuple):
            return self._add_tuple(value)
        if isinstance(value, np.number | np.bool_):
            self.words.append(as_word(value.item()))
            return Layout("number", 1, value.dtype.name)
        if inspect.isroutine(value):
            return self._add_object(value, Layout("function", 1))
        return Layout("none", 0) if value is None else None

    def _add_object(self, value: Any, layout: Layout) -> Layout:
        self.keep_alive.append(value)
        self.words.append(id(value))
        return layout

    def _add_array(self, value: Any) -> Layout | None:
        if isinstance(value, list) and not all(type(item) in NUMBERS for item in value):
            return None
        array = np.asarray(value, order="C") if len(value) or not isinstance(value, list) else np.zeros(0, int)
        if array.dtype.kind not in "biuf":
            return None
        self.keep_alive.append(array)
        self.words += [array.ctypes.data, *array.shape]
        return Layout("array", 1 + array.ndim, (array.dtype.str, array.ndim))

    def _add_tuple(self, value: tuple[Any, ...]) -> Layout | None:
        start, members = len(self.words), []
        for place, part in enumerate(value):
            if (layout := self.add(part)) is None:
                del self.words[start:]
                return None
            members.append((str(place), layout))
        return Layout("tuple", len(self.words) - start, type(value), tuple(members))

    def _add_plugin(self, plugin: Record) -> Layout:
        if "__block__" not in vars(plugin):  # a plugin never changes, so lay it out once
            block, crossing = Block(), crossing_of(plugin)
            vars(plugin)["__block__"] = block, block._add_plain(crossing) if crossing else block._add_record(plugin)
        block, layout = vars(plugin)["__block__"]
        self.keep_alive.append(block)
        self.words += block.words
        return typing.cast(Layout, layout)

    def _add_plain(self, crossing: Crossing) -> Layout:
        """Its layout tells nothing of its code, so an edit needs no new machine code."""
        members = [(name, self.add(value) or UNUSABLE) for name, value in crossing.facts.items()]
        classes = ARRAY_TYPES | {tuple_name(cls): cls for cls in crossing.tuples} | {"new": tuple.__new__}
        for name, (method, result) in crossing.methods.items():
            layout = Layout("method", 2, Block().add(result))
            members.append((name, self._add_object(method, layout)))
            self._add_object(classes, layout)
        return Layout("record", len(self.words), crossing.contract, tuple(members))

    def _add_record(self, record: Record) -> Layout:
        cls: type = type(record)
        derived, hints = _class_facts(cls)
        for name in derived:
            getattr(record, name)
        start, members = len(self.words), []
        if isinstance(record, Memory):  # it may be handed to a plain plugin
            members.append(("__itself__", self._add_object(record, OBJECT)))
        owner = getattr(record, getattr(cls, "memory_of", ""), None)
        for name, value in sorted(vars(record).items()):
            place = len(self.words)
            if name == "memory" and owner and stays_plain(owner):
                value = Opaque(value)
            if name.startswith("__"):
                continue
            layout = self.add(value, hints.get(name)) or UNUSABLE
            members.append((name, layout))
            if isinstance(record, Memory) and layout.kind == "number":
                self.numbers.append((record, name, place, type(np.zeros((), layout.detail).item())))
            elif isinstance(record, Memory) and isinstance(value, np.ndarray) and self.keep_alive[-1] is value:
                self.arrays.append((record, name, weakref.ref(self.keep_alive.pop())))  # a grown table frees the old
        return Layout("record", len(self.words) - start, cls, tuple(members))
