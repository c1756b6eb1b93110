"""Turns memories into JSON and arrays, and back into memories of the same build."""

import collections
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from rlkit.basics.table import Table
from rlkit.compiler.marks import Memory
from rlkit.compiler.primitives import Array
from rlkit.contracts.plugin import Plugin
from rlkit.errors import BadInput, Diverged

SMALL = 3  # numbers
CONTAINERS: dict[str, Any] = {
    "dict": dict, "tuple": tuple, "list": list, "set": set, "frozenset": frozenset, "deque": collections.deque,
}  # fmt: skip


class Tree(NamedTuple):
    parts: dict[str, Any]  # JSON, in which {"array": name} stands for one of `arrays`
    arrays: dict[str, Array]
    notes: dict[str, Any]  # plain JSON


def _saved_attributes(memory: Memory, rows: int) -> dict[str, Any]:
    attributes = vars(memory) | ({"cells": memory.cells[:rows]} if isinstance(memory, Table) else {})
    return {name: value for name, value in attributes.items() if name[0] != "_" and not isinstance(value, Plugin)}


class _Writer:
    def __init__(self, rows: int) -> None:
        self.rows, self.arrays = rows, dict[str, Array]()
        self.seen: dict[int, tuple[str, Any]] = {}  # holding the value keeps its id from being reused

    def encode(self, value: Any, path: str) -> Any:
        if isinstance(value, int | float | str | None):
            return value
        if isinstance(value, np.generic):
            return {"scalar": value.item(), "type": value.dtype.name}
        if not isinstance(value, tuple | frozenset):
            first, _ = self.seen.setdefault(id(value), (path, value))
            if first != path:  # a change through one name must still show through the other
                return {"same": first}
        if isinstance(value, np.ndarray) and value.dtype != object:
            if value.size <= SMALL and value.dtype.kind in "biuf":  # a file of its own would cost more
                return {"array": value.ravel().tolist(), "type": value.dtype.name, "shape": list(value.shape)}
            self.arrays[path] = value
            return {"array": path}
        if isinstance(value, Memory):
            attributes = _saved_attributes(value, self.rows).items()
            content = {name: self.encode(part, f"{path}.{name}") for name, part in attributes}
            return {"memory": content, "class": type(value).__qualname__}
        for tag, kind in CONTAINERS.items():
            if isinstance(value, kind):
                items = enumerate(value.items() if kind is dict else value)
                named = {"class": type(value).__qualname__} if hasattr(value, "_fields") else {}
                return {tag: [self.encode(item, f"{path}.{place}") for place, item in items], **named}
        raise BadInput(
            f"{path} cannot be saved: it is a {type(value).__name__}.\n"
            "A memory holds numbers, text, arrays, lists, tuples, sets, dicts, Tables and rlkit.Memory objects."
        )


def flatten(parts: dict[str, Any], rows: int, notes: dict[str, Any]) -> Tree:
    """`rows` is how many rows of each `Table` are in use."""
    writer = _Writer(rows)
    return Tree({name: writer.encode(part, name) for name, part in parts.items()}, writer.arrays, notes)


def _descendants(cls: type) -> Iterator[type]:
    subclass: type
    for subclass in cls.__subclasses__():
        yield subclass
        yield from _descendants(subclass)


class _Reader:
    """`like` is always the fresh value in the same place, if there is one. It supplies the classes."""

    def __init__(self, arrays: dict[str, Array]) -> None:
        self.arrays, self.made, self.classes = arrays, dict[str, Any](), dict[Any, Any]()

    def decode(self, stored: Any, like: Any, path: str) -> Any:
        if not isinstance(stored, dict):
            return stored
        tag, content = next(iter(stored.items()))
        if tag == "scalar":
            return np.dtype(stored["type"]).type(content)
        if tag == "same":
            return self.made[content]
        read = {"array": self._array, "memory": self._memory, "dict": self._dict}.get(tag, self._sequence)
        self.made[path] = read(stored, like, path)
        return self.made[path]

    def _loaded_class(self, base: type, name: str, size: int = 0) -> Any:
        """For a value that no fresh memory has. It is looked for among the loaded classes, never imported."""
        if (base, name, size) not in self.classes:
            found = [cls for cls in _descendants(base) if cls.__qualname__ == name]
            self.classes[base, name, size] = [cls for cls in found if len(getattr(cls, "_fields", ())) == size]
        if not self.classes[base, name, size]:
            raise ValueError(f"it holds a {name}, which the plugins no longer have")
        return self.classes[base, name, size][-1]

    def _array(self, stored: Any, like: Any, path: str) -> Array:
        content = stored["array"]
        is_small = isinstance(content, list)
        array = np.array(content, stored["type"]).reshape(stored["shape"]) if is_small else self.arrays[content]
        if isinstance(like, np.ndarray) and (array.dtype, array.shape[1:]) != (like.dtype, like.shape[1:]):
            raise ValueError(f"{path} has another shape than the plugins give it")
        return array

    def _memory(self, stored: Any, like: Any, path: str) -> Any:
        if not isinstance(like, Memory):
            like = object.__new__(self._loaded_class(Memory, stored["class"]))
        names, is_upgradable = _saved_attributes(like, 0).keys(), hasattr(like, "from_older_save")
        if names - stored["memory"].keys() and not is_upgradable:
            raise ValueError(f"{path} has other parts than the plugins give it")
        self.made[path], attributes = like, vars(like)
        for name, part in stored["memory"].items():
            attributes[name] = self.decode(part, attributes.get(name), f"{path}.{name}")
        if is_upgradable and names != stored["memory"].keys():
            like.from_older_save()
        return like

    def _dict(self, stored: Any, like: Any, path: str) -> Any:
        result = self.made[path] = like if isinstance(like, dict) else {}
        items = {}
        for place, pair in enumerate(stored["dict"]):
            key = self.decode(pair["tuple"][0], None, f"{path}.{place}.0")
            fresh = result[key] if isinstance(result, collections.defaultdict) else result.get(key)
            items[key] = self.decode(pair["tuple"][1], fresh, f"{path}.{place}.1")
        result.clear()
        for key, item in items.items():
            result[key] = item
        return result

    def _sequence(self, stored: Any, like: Any, path: str) -> Any:
        tag, content = next(iter(stored.items()))
        likes = like if isinstance(like, tuple | list) and len(like) == len(content) else [None] * len(content)
        parts = [self.decode(part, likes[place], f"{path}.{place}") for place, part in enumerate(content)]
        if "class" in stored:
            cls = type(like) if hasattr(like, "_fields") else self._loaded_class(tuple, stored["class"], len(parts))
            return tuple.__new__(cls, parts)
        return collections.deque(parts, like.maxlen) if isinstance(like, collections.deque) else CONTAINERS[tag](parts)


def restore(tree: Tree, fresh: dict[str, Any]) -> dict[str, Any]:
    """Fill the fresh memories in place, and return each part."""
    reader = _Reader(tree.arrays)
    return {name: reader.decode(tree.parts[name], like, name) for name, like in fresh.items()}


def refuse_nan(memory: Any, rows: int) -> None:
    """An infinity may be meant; one that comes from diverging turns into NaN at the next update."""
    if isinstance(memory, np.ndarray) and memory.dtype.kind == "f" and memory.size:
        memory = float(memory.max())
    if isinstance(memory, float) and math.isnan(memory):
        raise Diverged
    if isinstance(memory, Memory | dict):
        memory = list((memory if isinstance(memory, dict) else _saved_attributes(memory, rows)).values())
    for part in memory if isinstance(memory, tuple | list) else ():
        refuse_nan(part, rows)
