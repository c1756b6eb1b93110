"""What plugins use to tell the compiler about themselves. Importing this does not import Numba."""

from typing import TypeVar

Class = TypeVar("Class", bound=type)


class Record:
    """An object whose numbers, arrays and methods compiled code can use."""


class Memory(Record):
    """A record that changes: compiled code may assign to its numbers and write into its arrays.

    It is saved with the run, except for attributes whose names start with an underscore.
    """


def compiled(cls: Class) -> Class:
    """Mark a plugin whose methods stay inside Numba's subset of Python. Subclasses do not inherit this."""
    setattr(cls, "__compiled__", True)  # noqa: B010
    return cls


def is_compiled(record: Record) -> bool:
    return isinstance(record, Memory) or "__compiled__" in vars(type(record))
