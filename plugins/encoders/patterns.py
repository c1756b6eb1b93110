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


class Board(Memory):
    """Scratch space: one position's cells, and how each pattern is filled. The seat to move is a further cell."""

    def __init__(self, encoder: "Patterns") -> None:
        self.cells, self.changed = (np.zeros(encoder.cell_count + 2, np.uint32) for _ in range(2))
        self.fillings, self.shifts = (np.zeros(encoder.key_count, np.uint32) for _ in range(2))


@vectorised
def _require_kinds(lines: Lines, cells: Array, count: int) -> None:
    is_sound = len(cells) == count
    for cell in range(len(cells)):
        is_sound &= (cells[cell] >= 0) & (cells[cell] < lines.kinds) & (cells[cell] == int(cells[cell]))
    if not is_sound:
        raise BadInput(BAD_CELLS)


@vectorised
def _fill(lines: Lines, cells: Array, seat: int, symmetry: int, kept: Array, fillings: Array) -> None:
    _require_kinds(lines, cells, len(kept) - 2)
    for cell in range(len(cells)):
        kept[cell] = cells[cell]
    kept[len(cells)], value = seat != 0, np.uint32(1)
    for pattern in range(len(fillings)):
        fillings[pattern] = lines.empty[pattern]
    for place in range(lines.members.shape[1]):
        for pattern in range(len(fillings)):
            fillings[pattern] += value * kept[lines.members[symmetry, place, pattern]]
        value = np.uint32(value * lines.kinds)


@vectorised
def _changes(lines: Lines, board: Board, cells: Array, seat: int, fillings: Array, signs: Array) -> int:
    if len(cells) != len(board.cells) - 2:
        raise BadInput(BAD_CELLS)
    changed = count = np.uint32(0)
    for cell in range(len(cells)):
        board.changed[changed] = cell
        changed = np.uint32(changed + (cells[cell] != board.cells[cell]))
    for number in range(changed):
        at = board.changed[number]
        if not 0 <= cells[at] < lines.kinds:
            raise BadInput(BAD_CELLS)
        step = int(cells[at]) - int(board.cells[at])
        for link in range(lines.first_link[at], lines.first_link[at + 1]):
            pattern = fillings[count] = lines.links[link, 0]
            count = np.uint32(count + 2 * (board.shifts[pattern] == 0))
            board.shifts[pattern] += step * lines.links[link, 1]
    fillings[count], board.shifts[len(board.shifts) - 1] = (
        len(board.shifts) - 1,
        (seat != 0) - int(board.cells[len(cells)]),
    )
    for pair in range(count // 2 + 1):
        pattern = fillings[2 * pair]
        fillings[2 * pair], fillings[2 * pair + 1] = (
            board.fillings[pattern],
            board.fillings[pattern] + board.shifts[pattern],
        )
        signs[2 * pair], signs[2 * pair + 1], board.shifts[pattern] = -1, 1, 0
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
        orders = np.unique([[*copy.flat, count, count + 1] for copy in copies], axis=0)  # the last cell stays 0
        members = np.array(list(itertools.zip_longest(*self.patterns, fillvalue=count + 1)))
        places, patterns = np.indices(members.shape).reshape(2, -1)[:, np.argsort(members, None, "stable")]
        arrays = (
            np.arange(self.key_count) * self.kinds ** len(members),
            orders[:, members],
            np.column_stack([patterns, self.kinds**places]),
            np.searchsorted(np.sort(members, None), range(count + 1)),
        )
        return Lines(self.kinds, *(np.ascontiguousarray(array, np.uint32) for array in arrays))

    def _cells(self, state: Any) -> Array:
        return np.asarray(self.game.cells(state))

    def read(self, state: Any, symmetry: int, board: Board) -> None:
        _fill(self.lines, self._cells(state), self.game.player(state), symmetry, board.cells, board.fillings)

    def changes(self, board: Board, state: Any, fillings: Array, signs: Array) -> int:
        """Write the fillings that `state` lacks (−1) and has (+1) beside a board that was read unturned; count them."""
        return _changes(self.lines, board, self._cells(state), self.game.player(state), fillings, signs)

    def rows(self, state: Any, index: Index, insert: bool) -> Array:
        """In a table, each filling has a row for each seat."""
        rows = np.zeros(self.key_count if index.in_use else 0, np.uint32)
        if index.in_use:
            seat = int(self.game.player(state))
            _fill(self.lines, self._cells(state), seat, 0, np.zeros(self.cell_count + 2, np.uint32), rows)
            for place in range(len(rows)):
                rows[place] = index.row(2 * int(rows[place]) + seat, insert)
        return rows

    @cached_property
    def feature_count(self) -> int:
        return self.cell_count * self.kinds + 1

    def features(self, state: Any, out: Array) -> None:
        """For other nets: each cell as a one among zeros, and the seat."""
        cells, out[:] = self._cells(state), 0
        _require_kinds(self.lines, cells, self.cell_count)
        for cell in range(len(cells)):
            out[cell * self.kinds + int(cells[cell])] = 1
        out[len(out) - 1] = self.game.player(state)
