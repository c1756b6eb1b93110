import itertools
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rlkit import Array, BadInput, Encoder, Index, Memory, compiled, setting

WAYS = (0, 1), (1, 0), (1, 1), (1, -1)
USUAL_LENGTH, USUAL_FILLINGS, MOST_FILLINGS = 4, 300_000, 100_000_000
BAD_CELLS = "The game's `cells` must give a whole number from 0 to cell_kinds − 1 for each cell of its `board_shape`."


class Board(Memory):
    """Scratch space: one position's cells, with the seat to move as a last one, and how each pattern is filled."""

    def __init__(self, encoder: "Patterns") -> None:
        self.cells: Array = np.zeros(encoder.cell_count + 1, np.int64)
        self.fillings: Array = np.zeros(encoder.key_count, np.uint32)
        self.shifts: Array = np.zeros(encoder.key_count, np.int64)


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
        cells = np.ravel(self.game.cells(self.game.example))
        if len(cells) != shape.prod() or not np.isin(cells, range(self.kinds)).all():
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
    def empty(self) -> Array:
        """Fillings are numbered through all patterns. This is each one's first, and then how many there are."""
        return np.cumsum([0, *(self.kinds ** len(cells) for cells in self.patterns)])

    @cached_property
    def through(self) -> tuple[Array, Array]:
        """Cell by cell: each pattern that runs through it, and its place value there. Then where each cell begins."""
        links = sorted(
            (cell, pattern, self.kinds**place)
            for pattern, cells in enumerate(self.patterns)
            for place, cell in enumerate(cells)
        )
        cells, *others = np.array(links, np.uint32).T
        return np.column_stack(others), np.searchsorted(cells, range(self.cell_count + 2)).astype(np.uint32)

    @cached_property
    def symmetries(self) -> Array:
        """For the board as it is, and for each of its copies: where each cell comes to lie."""
        board = np.arange(self.cell_count).reshape(self.game.board_shape)
        copies = [board, *map(np.asarray, self.game.symmetric_boards(board))]
        if any(copy.shape != board.shape or {*copy.flat} != {*board.flat} for copy in copies):
            raise BadInput("The game's `symmetric_boards` must return a list of boards, such as [np.fliplr(board)].")
        return np.unique([np.append(np.argsort(copy.ravel()), self.cell_count) for copy in copies], axis=0)

    def _cells(self, state: Any) -> Array:
        cells = np.asarray(self.game.cells(state)).ravel()
        if len(cells) != self.cell_count:
            raise BadInput(BAD_CELLS)
        return cells

    def _kind(self, number: Any) -> int:
        if not 0 <= number < self.kinds or number != int(number):
            raise BadInput(BAD_CELLS)
        return int(number)

    def _fill(self, state: Any, symmetry: int, board_cells: Array, fillings: Array) -> None:
        cells, (links, firsts) = self._cells(state), self.through
        for pattern in range(len(fillings)):
            fillings[pattern] = self.empty[pattern]
        for cell in range(len(cells) + 1):
            kind = self._kind(cells[cell]) if cell < len(cells) else int(self.game.player(state))
            board_cells[cell], place = kind, self.symmetries[symmetry, cell]
            for link in range(firsts[place], firsts[place + 1] if kind else firsts[place]):
                fillings[links[link, 0]] += kind * links[link, 1]

    def read(self, state: Any, symmetry: int, board: Board) -> None:
        self._fill(state, symmetry, board.cells, board.fillings)

    def changes(self, board: Board, state: Any, fillings: Array, signs: Array) -> int:
        """The fillings that `state` lacks (−1) and has (+1), compared with a board that was read unturned."""
        cells, (links, firsts), count = self._cells(state), self.through, 0
        for cell in range(len(cells) + 1):
            number = cells[cell] if cell < len(cells) else int(self.game.player(state))
            if number != board.cells[cell]:
                step = (self._kind(number) if cell < len(cells) else int(number)) - board.cells[cell]
                for link in range(firsts[cell], firsts[cell + 1]):
                    pattern = links[link, 0]
                    fillings[count] = pattern
                    count += 2 * (board.shifts[pattern] == 0)
                    board.shifts[pattern] += step * links[link, 1]
        for place in range(0, count, 2):
            pattern = fillings[place]
            fillings[place], signs[place] = board.fillings[pattern], -1
            fillings[place + 1], signs[place + 1] = board.fillings[pattern] + board.shifts[pattern], 1
            board.shifts[pattern] = 0
        return count

    def rows(self, state: Any, index: Index, insert: bool) -> Array:
        """In a table, each filling has a row for each seat."""
        rows = np.zeros(self.key_count if index.in_use else 0, np.uint32)
        if index.in_use:
            self._fill(state, 0, np.zeros(self.cell_count + 1, np.int64), rows)
            seat = int(self.game.player(state))
            for place in range(len(rows)):
                rows[place] = index.row(2 * int(rows[place]) + seat, insert)
        return rows

    @cached_property
    def feature_count(self) -> int:  # type: ignore[override]
        return self.cell_count * self.kinds + 1

    def features(self, state: Any, out: Array) -> None:
        """For other nets: each cell as a one among zeros, and the seat."""
        cells, out[:] = self._cells(state), 0
        for cell in range(len(cells)):
            out[cell * self.kinds + self._kind(cells[cell])] = 1
        out[len(out) - 1] = self.game.player(state)
