"""Turns memories into JSON and arrays, and back into memories of the same build."""

import collections
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from rlkit.contracts.plugin import Plugin
from rlkit.errors import BadInput, Diverged
from rlkit.machine.marks import Memory
from rlkit.machine.primitives import Array
from rlkit.parts.table import Table

CONTAINERS: dict[str, Any] = {
    "tuple": tuple, "list": list, "set": set, "frozenset": frozenset, "deque": collections.deque,
}  # fmt: skip


class Tree(NamedTuple):
    parts: dict[str, Any]  # JSON, in which {"array": name} stands for one of `arrays`
    arrays: dict[str, Array]
    notes: dict[str, Any]  # plain JSON


def _saved_attributes(memory: Memory, rows: int) -> dict[str, Any]:
    attributes = vars(memory) | ({"cells": memory.cells[:rows]} if isinstance(memory, Table) else {})
    return {
        name: value for name, value in attributes.items() if not name.startswith("_") and not isinstance(value, Plugin)
    }


def _encode(value: Any, path: str, rows: int, arrays: dict[str, Array]) -> Any:
    if isinstance(value, int | float | str | None):
        return value
    if isinstance(value, np.generic):
        return {"scalar": value.item(), "type": value.dtype.name}
    if isinstance(value, np.ndarray) and value.dtype != object:
        arrays[path] = value
        return {"array": path}
    if isinstance(value, Memory):
        attributes = _saved_attributes(value, rows)
        return {"memory": {name: _encode(part, f"{path}.{name}", rows, arrays) for name, part in attributes.items()}}
    for name, kind in (("dict", dict), *CONTAINERS.items()):
        if isinstance(value, kind):
            items = value.items() if kind is dict else value
            return {name: [_encode(item, f"{path}.{place}", rows, arrays) for place, item in enumerate(items)]}
    raise BadInput(
        f"{path} cannot be saved: it is a {type(value).__name__}.\n"
        "A memory holds numbers, text, arrays, lists, tuples, sets, dicts, Tables and rlkit.Memory objects."
    )


def flatten(parts: dict[str, Any], rows: int, notes: dict[str, Any]) -> Tree:
    """`rows` is how many rows of each `Table` are in use."""
    arrays: dict[str, Array] = {}
    return Tree({name: _encode(part, name, rows, arrays) for name, part in parts.items()}, arrays, notes)


def _decode(stored: Any, like: Any, arrays: dict[str, Array]) -> Any:
    """`like` is the fresh value in the same place, if there is one. It supplies the classes."""
    if not isinstance(stored, dict):
        return stored
    if "scalar" in stored:
        return np.dtype(stored["type"]).type(stored["scalar"])
    ((tag, content),) = stored.items()
    if tag == "array":
        array = arrays[content]
        if isinstance(like, np.ndarray) and (array.dtype, array.shape[1:]) != (like.dtype, like.shape[1:]):
            raise ValueError(f"{content} has another shape than the plugins give it")
        return array
    if tag == "memory":
        if not isinstance(like, Memory) or _saved_attributes(like, 0).keys() - content.keys():
            raise ValueError("a memory has other parts than the plugins give it")
        vars(like).update({name: _decode(part, vars(like).get(name), arrays) for name, part in content.items()})
        return like
    if tag == "dict":
        result = like if isinstance(like, dict) else {}
        pairs = [(_decode(pair["tuple"][0], None, arrays), pair["tuple"][1]) for pair in content]
        items = {key: _decode(part, _fresh_item(result, key), arrays) for key, part in pairs}
        result.clear()
        dict.update(result, items)
        return result
    likes = like if isinstance(like, tuple | list) and len(like) == len(content) else [None] * len(content)
    parts = [_decode(part, fresh, arrays) for part, fresh in zip(content, likes)]
    if isinstance(like, collections.deque):
        return collections.deque(parts, like.maxlen)
    return type(like)(*parts) if hasattr(like, "_fields") else CONTAINERS[tag](parts)


def _fresh_item(mapping: dict[Any, Any], key: Any) -> Any:
    return mapping[key] if isinstance(mapping, collections.defaultdict) else mapping.get(key)


def restore(tree: Tree, fresh: dict[str, Any]) -> dict[str, Any]:
    """Fill the fresh memories in place, and return each part."""
    return {name: _decode(tree.parts[name], like, tree.arrays) for name, like in fresh.items()}


def _floats_in(value: Any, rows: int) -> Iterator[Any]:
    if isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype.kind == "f" and value.size):
        yield value
    elif isinstance(value, Memory | dict):
        attributes = value if isinstance(value, dict) else _saved_attributes(value, rows)
        yield from _floats_in(list(attributes.values()), rows)
    elif isinstance(value, tuple | list):
        for part in value:
            yield from _floats_in(part, rows)


def require_finite(memory: Any, rows: int) -> None:
    for floats in _floats_in(memory, rows):
        if not np.isfinite(np.sum(floats, dtype=float)):
            raise Diverged
