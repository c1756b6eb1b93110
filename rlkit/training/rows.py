"""Keeps all of an agent's tables as long as its index, and within the memory limit."""

import threading
import weakref
from collections.abc import Iterator
from typing import Any, TypeVar

from rlkit.basics.headroom import TRIFLE, MemoryFull, headroom
from rlkit.basics.table import Index, Table
from rlkit.compiler.marks import Memory

Part = TypeVar("Part")
SLOT_BYTES = 16  # up to four hash slots for each row
MOST_ROWS = 2**31 - 1


def parts_of(memory: Any, kind: type[Part]) -> Iterator[Part]:
    if isinstance(memory, kind):
        yield memory
    if isinstance(memory, Memory | dict):
        yield from parts_of(list((memory if isinstance(memory, dict) else vars(memory)).values()), kind)
    elif isinstance(memory, tuple | list):
        for part in memory:
            yield from parts_of(part, kind)


def tables_in(memory: Any) -> Iterator[Table]:
    return parts_of(memory, Table)


class Rows:
    _growing = threading.Lock()
    _all = weakref.WeakSet["Rows"]()  # seeds that train side by side share the process's memory

    def __init__(self, index: Index, tables: list[Table], limit_in_gb: float | None, key_count: int) -> None:
        self.spare = max(128, 4 * key_count)  # more rows than one step can take
        self.index, self.tables, self.limit = index, [index.keys, *tables], limit_in_gb
        self.widths = [SLOT_BYTES, *(table.cells[0].nbytes for table in self.tables)]

    @property
    def last(self) -> int:
        """The size of the index at which the loop must halt."""
        return len(self.index.keys.cells) - self.spare

    def _affordable(self, rows: int) -> int:
        if rows * sum(self.widths) < TRIFLE:
            return rows
        # Rows that are not written yet take no memory so far, and a table stands twice while it is copied.
        promised = sum((each.last - each.index.size) * sum(each.widths) for each in self._all if each is not self)
        left = headroom(self.limit) - promised - self.index.size * max(self.widths)
        self._all.add(self)
        return min(rows, self.index.size + int(left / sum(self.widths)), MOST_ROWS)

    def resize(self, rows: int) -> None:
        """To this many rows, or as near as memory allows."""
        with self._growing:
            rows = max(self._affordable(rows), self.index.size) + self.spare
            if rows > len(self.index.keys.cells):
                try:
                    for table in self.tables:
                        table.resize(rows, self.index.size)
                    self.index.rebuild()
                except MemoryError:
                    raise MemoryFull(None, self.index.size - 1) from None

    def make_room(self) -> None:
        if self.index.size >= self.last:
            self.resize(2 * self.index.size)
        if self.index.size >= self.last:
            raise MemoryFull(self.limit, self.index.size - 1)

    def release(self) -> None:
        with self._growing:
            self._all.discard(self)
