"""Tables that grow with the states seen: an `Index` gives each key a row, and each `Table` holds those rows."""

import math
from typing import Any

import numpy as np

from rlkit.basics.random import GOLDEN
from rlkit.compiler.calls import kernel
from rlkit.compiler.marks import Memory
from rlkit.compiler.primitives import Array, as_key, high_bits, items, pace, wrapping

UNSEEN = 0  # the row of every key that has none yet; it keeps its initial values


class Table(Memory):
    """A row of numbers for every key that the agent has met. The trainer makes room as it fills."""

    def __init__(self, *columns: int, initial: float = 0, dtype: Any = float) -> None:
        self._initial = initial
        self.cells: Array = np.full((1, *columns), initial, dtype)

    def resize(self, rows: int, used: int) -> None:
        # np.zeros costs no memory until a row is written.
        cells = np.zeros((rows, *self.cells.shape[1:]), self.cells.dtype)
        if self._initial:
            cells[used:] = self._initial
        cells[:used] = self.cells[:used]
        self.cells = cells

    def value(self, rows: Any, column: int) -> float:
        """The sum over a state's rows: one as a rule, several with tile coding."""
        first: float = self.cells[rows[0], column]
        return self._with_others(first, rows, column) if len(rows) > 1 else first

    def _with_others(self, total: float, rows: Any, column: int) -> float:
        for place in range(1, len(rows)):
            total += self.cells[rows[place], column]
        return total

    def best(self, view: Any) -> float:
        """The highest value among a view's legal moves, or 0 if the game is over."""
        rows, columns = view.rows, items(view.columns)
        best, first, is_sum = -math.inf if len(columns) else 0.0, items(self.cells[rows[0]]), len(rows) > 1
        for place in range(len(columns)):
            column = columns[place]
            value = self._with_others(first[column], rows, column) if is_sum else first[column]
            best = value if value > best else best
        return best

    def read(self, view: Any, out: Array, offset: int = 0) -> None:
        """Write the value of each of a view's legal moves into `out`. Their columns may lie `offset` further on."""
        rows, columns = view.rows, items(view.columns)
        first, is_sum = items(self.cells[rows[0], offset:]), len(rows) > 1
        for place in range(len(columns)):
            column = columns[place]
            out[place] = self._with_others(first[column], rows, offset + column) if is_sum else first[column]

    def add(self, rows: Any, column: int, change: float) -> None:
        """Change `value` by this much."""
        share = change / len(rows) if len(rows) > 1 else change  # dividing is slow
        for row in rows:
            self.cells[row, column] += share

    def add_to_all(self, view: Any, factor: float, changes: Array) -> None:
        """Change the value of each of a view's legal moves by `factor` times its place in `changes`."""
        share = factor / len(view.rows) if len(view.rows) > 1 else factor
        for row in view.rows:
            cells = self.cells[row]
            for place in range(len(view.columns)):
                cells[view.columns[place]] += share * changes[place]


class Index(Memory):
    """Numbers keys 1, 2, 3, … in the order of their arrival, so that rows stay where they are on growth."""

    def __init__(self, rows: int, in_use: bool = True) -> None:
        self.in_use = in_use  # an agent without tables need not work out keys
        self.size = 1
        self.keys = Table(dtype=np.int64)
        self.keys.resize(rows, 1)
        self.rebuild()

    def rebuild(self) -> None:
        """Fit the hash slots to the keys' table."""
        rows = len(self.keys.cells)  # a small table gets more slots, since each collision is a mispredicted branch
        self._bits = (max(2 * rows, min(8 * rows, 2**16)) - 1).bit_length()
        self._slots: Array = np.zeros(1 << self._bits, np.uint32)
        if self.size > 1:
            _fill_slots(self)

    def _find(self, key: int) -> tuple[int, int]:
        """The key's slot, and the row that it holds."""
        slot = high_bits(wrapping(key ^ key >> 32 & 2**32 - 1, GOLDEN, 0), self._bits)
        row = int(self._slots[slot])
        while row != UNSEEN and self.keys.cells[row] != key:
            slot = (slot + 1) & (len(self._slots) - 1)
            row = int(self._slots[slot])
        return slot, row

    def row(self, key: Any, insert: bool) -> int:
        """The key's row. A new key gets one only with `insert`, and is `UNSEEN` otherwise."""
        key = as_key(key)
        slot, row = self._find(key)
        if row == UNSEEN and insert:
            self.keys.cells[self.size] = key
            self._slots[slot] = self.size
            self.size += 1
        return int(self._slots[slot])  # read again: to carry `row` past the branch slows machine code


@kernel
def _fill_slots(index: Index) -> None:
    for row in range(1, index.size):
        pace(row / index.size)
        index._slots[index._find(int(index.keys.cells[row]))[0]] = row
