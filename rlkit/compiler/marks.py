"""What plugins use to tell the compiler about themselves. Importing this does not import Numba."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

Marked = TypeVar("Marked", bound=Callable[..., Any])


class Record:
    """An object whose numbers, arrays and methods compiled code can use."""


class Memory(Record):
    """A record that changes: compiled code may assign to its numbers and write into its arrays.

    It is saved with the run, except for attributes whose names start with an underscore.
    """


def compiled(cls: Marked) -> Marked:
    """Mark a plugin, or a function, that stays inside Numba's subset of Python. Subclasses do not inherit this."""
    setattr(cls, "__compiled__", True)  # noqa: B010
    return cls


def is_marked(definition: Any) -> bool:
    return "__compiled__" in getattr(definition, "__dict__", ())


def is_compiled(record: Record) -> bool:
    return isinstance(record, Memory) or is_marked(type(record))


class Crossing(NamedTuple):
    """How compiled code reaches a plugin that stays in Python."""

    contract: type  # its default methods are compiled, and call the plugin's own
    facts: dict[str, Any]  # the attributes that compiled code may read
    methods: dict[str, tuple[Callable[..., Any], Any]]  # each with an example of its result
    tuples: list[type]  # the named ones that its methods may be given


class Opaque(NamedTuple):
    """Any value, which compiled code only hands on."""

    value: Any


@functools.singledispatch
def crossing_of(record: Record) -> Crossing | None:
    """None if the record itself is compiled."""
    return None
