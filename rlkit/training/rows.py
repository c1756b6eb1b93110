"""Keeps all of an agent's tables as long as its index, and within the memory limit."""

from collections.abc import Iterator
from typing import Any

from rlkit.errors import RlkitError
from rlkit.machine.marks import Memory
from rlkit.parts.table import Index, Table

SPARE = 128  # more rows than one step can take


class TableFull(RlkitError):
    """The run is saved before this is shown."""


def tables_in(memory: Any) -> Iterator[Table]:
    if isinstance(memory, Table):
        yield memory
    if isinstance(memory, Memory | dict):
        yield from tables_in(list((memory if isinstance(memory, dict) else vars(memory)).values()))
    elif isinstance(memory, tuple | list):
        for part in memory:
            yield from tables_in(part)


class Rows:
    def __init__(self, index: Index, tables: list[Table], limit_in_gb: float) -> None:
        self.index, self.tables, self.limit = index, [index.keys, *tables], limit_in_gb
        row_bytes = sum(table.cells[0].nbytes for table in self.tables) + 16  # up to four hash slots
        self.most = min(int(limit_in_gb * 1e9 / row_bytes), 2**31 - 1)

    @property
    def last(self) -> int:
        """The size of the index at which the loop must halt."""
        return len(self.index.keys.cells) - SPARE

    def resize(self, rows: int) -> None:
        for table in self.tables:
            table.resize(max(min(rows, self.most), self.index.size) + SPARE, self.index.size)
        self.index.rebuild()

    def make_room(self) -> None:
        if self.index.size < self.last:
            return
        if self.index.size >= self.most:
            raise TableFull(
                f"The table has reached memory_limit={self.limit:g} (GB) at {self.index.size - 1:,} states.\n"
                "Use a coarser encoder, or a net in place of the table (learner=qnet), or a higher limit."
            )
        self.resize(2 * self.index.size)
