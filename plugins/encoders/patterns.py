import itertools
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rlkit import Array, BadInput, Encoder, Index, Memory, compiled, setting, vectorised

WAYS = (0, 1), (1, 0), (1, 1), (1, -1)
USUAL_LENGTH, USUAL_FILLINGS, MOST_FILLINGS = 4, 300_000, 100_000_000
BAD_CELLS = (
    "The game's `cells` must give one flat list or array, with a whole number from 0 to cell_kinds − 1 (by default 2) "
    "for each cell of its `board_shape`."
)


class Lines(NamedTuple):
    """The patterns as arrays. Their fillings are numbered through, from the first pattern to the last."""

    kinds: int
    empty: Array  # each pattern's first filling
    members: Array  # for each symmetry: the patterns' first cells, their second cells, and so on
    links: Array  # cell by cell: each pattern that runs through it, and the cell's place value there
    first_link: Array  # of each cell


class Reading(Memory):
    """Scratch space: a board, and how each pattern is filled on it."""

    def __init__(self, encoder: "Patterns") -> None:
        self.board, self.changed = encoder.room(2)
        self.fillings, self.shifts = np.zeros(encoder.key_count, np.uint32), np.zeros(encoder.key_count, np.int64)


@vectorised
def _write(kinds: int, cells: Array, seat: int, board: Array) -> None:
    is_sound = len(cells) == len(board) - 2
    for cell in range(len(cells) if is_sound else 0):
        board[cell] = kind = int(cells[cell]) if 0 <= cells[cell] < kinds else 0
        is_sound &= kind == cells[cell]
    if not is_sound:
        raise BadInput(BAD_CELLS)
    board[len(cells)] = seat != 0


@vectorised
def _fill(lines: Lines, board: Array, symmetry: int, kept: Array, fillings: Array) -> None:
    for cell in range(len(kept)):
        kept[cell] = min(board[cell], lines.kinds - 1)  # it may come from a damaged file
    for pattern in range(len(fillings)):
        fillings[pattern] = lines.empty[pattern]
    value = np.uint32(1)
    for place in range(lines.members.shape[1]):
        for pattern in range(len(fillings)):
            fillings[pattern] += value * kept[lines.members[symmetry, place, pattern]]
        value = np.uint32(value * lines.kinds)


@vectorised
def _changes(lines: Lines, old: Reading, cells: Array, seat: int, fillings: Array, signs: Array) -> int:
    """Its loops count in place of branching, since the branches could not be predicted."""
    if len(cells) != len(old.board) - 2:
        raise BadInput(BAD_CELLS)
    changed = count = np.uint32(0)
    for cell in range(len(cells)):
        old.changed[changed] = cell
        changed = np.uint32(changed + (cells[cell] != old.board[cell]))
    for number in range(changed):
        at = old.changed[number]
        if not 0 <= cells[at] < lines.kinds or cells[at] != int(cells[at]):
            raise BadInput(BAD_CELLS)
        step = int(cells[at]) - int(old.board[at])
        for link in range(lines.first_link[at], lines.first_link[at + 1]):
            pattern = fillings[count] = lines.links[link, 0]
            count = np.uint32(count + 2 * (old.shifts[pattern] == 0))
            old.shifts[pattern] += step * int(lines.links[link, 1])
    last = len(old.shifts) - 1  # the seat's pattern
    fillings[count], old.shifts[last] = last, (seat != 0) - int(old.board[len(cells)])
    for pair in range(count // 2 + 1):
        pattern = fillings[2 * pair]
        fillings[2 * pair], fillings[2 * pair + 1] = old.fillings[pattern], old.fillings[pattern] + old.shifts[pattern]
        signs[2 * pair], signs[2 * pair + 1], old.shifts[pattern] = -1, 1, 0
    return int(count) + 2


@compiled
@dataclass(frozen=True)
class Patterns(Encoder):
    """Every straight line of a few cells on the board, in each way that it can be filled."""

    name = "patterns"
    needs = {"board_shape": "a board"}
    length: int | None = setting(low=1, high=12)

    @cached_property
    def kinds(self) -> int:
        kinds = getattr(self.game, "cell_kinds", 3)
        if not (isinstance(kinds, int | np.integer) and kinds > 1):
            raise BadInput(f"The game's cell_kinds is {kinds!r}. It must be a whole number from 2 up.")
        return int(kinds)

    @cached_property
    def cell_count(self) -> int:
        shape = np.array(self.game.board_shape)
        if shape.shape != (2,) or shape.dtype.kind not in "iu" or not 1 <= shape.min() <= shape.prod() <= 10_000:
            raise BadInput(f"The game's board_shape is {shape}. It must be (rows, columns), with up to 10,000 cells.")
        cells = np.asarray(self.game.cells(self.game.example))
        if cells.shape != (shape.prod(),) or not np.isin(cells, range(self.kinds)).all():
            raise BadInput(BAD_CELLS)
        return len(cells)

    def _lines(self, length: int) -> list[tuple[int, ...]]:
        rows, columns = self.game.board_shape
        numbers = np.arange(self.cell_count).reshape(rows, columns).tolist()
        lines = [
            tuple(numbers[row + step * down][column + step * right] for step in range(length))
            for row, column, (down, right) in itertools.product(range(rows), range(columns), WAYS)
            if row + (length - 1) * down < rows and 0 <= column + (length - 1) * right < columns
        ]
        return list(dict.fromkeys(lines))

    @cached_property
    def patterns(self) -> list[tuple[int, ...]]:
        """The cells of each line. The seat to move is a pattern too."""
        length = min(self.length or USUAL_LENGTH, max(self.game.board_shape) if self.cell_count else 0)
        while not self.length and length > 1 and len(self._lines(length)) * self.kinds**length > USUAL_FILLINGS:
            length -= 1
        if len(lines := self._lines(length)) * self.kinds**length > MOST_FILLINGS:
            raise BadInput(f"The patterns may have {MOST_FILLINGS:,} fillings in all. Lower encoder.length.")
        return [*lines, (self.cell_count,)]

    @cached_property
    def key_count(self) -> int:  # type: ignore[override]
        return len(self.patterns)

    @cached_property
    def filling_count(self) -> int:
        return int(sum(self.kinds ** len(cells) for cells in self.patterns))

    @cached_property
    def lines(self) -> Lines:
        board, count = np.arange(self.cell_count).reshape(self.game.board_shape), self.cell_count
        copies = [board, *map(np.asarray, self.game.symmetric_boards(board))]
        if any(copy.shape != board.shape or {*copy.flat} != {*board.flat} for copy in copies):
            raise BadInput("The game's `symmetric_boards` must return a list of boards, such as [np.fliplr(board)].")
        orders = np.unique([[*copy.flat, count, count + 1] for copy in copies], axis=0)
        members = np.array(list(itertools.zip_longest(*self.patterns, fillvalue=count + 1)))
        places, patterns = np.indices(members.shape).reshape(2, -1)[:, np.argsort(members, None, "stable")]
        arrays = (
            np.arange(self.key_count) * self.kinds ** len(members),
            orders[:, members],
            np.column_stack([patterns, self.kinds**places]),
            np.searchsorted(np.sort(members, None), range(count + 1)),
        )
        return Lines(self.kinds, *(np.ascontiguousarray(array, np.uint32) for array in arrays))

    def room(self, boards: int) -> Array:
        """A board holds the cells, then the seat to move, and then a 0 that fills up the seat's pattern."""
        return np.zeros((boards, self.cell_count + 2), np.uint32)

    def write(self, state: Any, board: Array) -> None:
        _write(self.kinds, np.asarray(self.game.cells(state)), self.game.player(state), board)

    def read(self, board: Array, symmetry: int, reading: Reading) -> None:
        _fill(self.lines, board, symmetry, reading.board, reading.fillings)

    def changes(self, old: Reading, state: Any, fillings: Array, signs: Array) -> int:
        """Write the fillings that `state` lacks (−1) and has (+1) beside a board that was read unturned; count them."""
        return _changes(self.lines, old, np.asarray(self.game.cells(state)), self.game.player(state), fillings, signs)

    def _board_of(self, state: Any) -> Array:
        board = np.zeros(self.cell_count + 2, np.uint32)
        self.write(state, board)
        return board

    def rows(self, state: Any, index: Index, insert: bool) -> Array:
        """In a table, each filling has a row for each seat."""
        rows = np.zeros(self.key_count if index.in_use else 0, np.uint32)
        if index.in_use:
            board = self._board_of(state)
            _fill(self.lines, board, 0, board, rows)
            for place in range(len(rows)):
                rows[place] = index.row(2 * int(rows[place]) + int(board[self.cell_count]), insert)
        return rows

    @cached_property
    def feature_count(self) -> int:
        return self.cell_count * self.kinds + 1

    def features(self, state: Any, out: Array) -> None:
        """For other nets: each cell as a one among zeros, and the seat."""
        board, out[:] = self._board_of(state), 0
        for cell in range(self.cell_count):
            out[cell * self.kinds + int(board[cell])] = 1
        out[len(out) - 1] = board[self.cell_count]
