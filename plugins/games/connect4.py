from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rlkit import Array, BadInput, Cell, Game, Grid, Number, Random, compiled, setting

MARKS = str.maketrans("012", ".ox")


class Stones(NamedTuple):
    """A bit for each cell, column by column from the bottom, with an empty bit above each column."""

    mine: int
    both: int
    player: int


@compiled
@dataclass(frozen=True)
class ConnectFour(Game[Stones]):
    """Drop stones into columns; four in a row wins."""

    name = "connect4"
    players = 2
    score_meaning = "a win scores 1, a draw 0 and a loss −1"
    cell_kinds = 4
    width: int = setting(low=1, high=15)
    height: int = setting(low=1, high=15)

    def validate(self) -> None:
        if self.width * (self.height + 1) > 62:
            raise BadInput(f"A {self.width}×{self.height} board is too large: width × (height + 1) may be 62 at most.")

    @cached_property
    def move_count(self) -> int:  # type: ignore[override]
        return self.width

    @cached_property
    def max_steps(self) -> int:  # type: ignore[override]
        return self.width * self.height

    @cached_property
    def finite(self) -> bool:  # type: ignore[override]
        return self.max_steps <= 20

    @cached_property
    def full(self) -> int:
        return sum(self.cell(column, row) for column in range(self.width) for row in range(self.height))

    def cell(self, column: int, row: int) -> int:
        return 1 << (column * (self.height + 1) + row)

    def start(self, rng: Random) -> Stones:
        return Stones(0, 0, 0)

    def player(self, state: Stones) -> int:
        return state.player

    def is_legal(self, state: Stones, move: int) -> bool:
        return state.both & self.cell(move, self.height - 1) == 0

    def has_four(self, stones: int) -> bool:
        fours = 0
        for stride in (1, self.height, self.height + 1, self.height + 2):
            pairs = stones & stones >> stride
            fours |= pairs & pairs >> 2 * stride
        return fours != 0

    def step(self, state: Stones, move: int, rng: Random) -> tuple[Stones, float, bool]:
        both, theirs = state.both | (state.both + self.cell(move, 0)), state.both ^ state.mine
        won = self.has_four(both ^ theirs)
        return Stones(theirs, both, 1 - state.player), 1.0 if won else 0.0, won or both == self.full

    def _open_threes(self, stones: int, empty: int) -> int:
        count = 0
        for stride in (1, self.height, self.height + 1, self.height + 2):
            a, b, c, d = stones, stones >> stride, stones >> 2 * stride, stones >> 3 * stride
            lines = c & d & (empty & b | a & empty >> stride) | a & b & (
                empty >> 2 * stride & d | c & empty >> 3 * stride
            )
            while lines:
                lines &= lines - 1
                count += 1
        return count

    def estimate(self, state: Stones) -> float:
        """Lines that lack one stone: the mover's against the other's."""
        empty = self.full ^ state.both
        return (self._open_threes(state.mine, empty) - self._open_threes(state.both ^ state.mine, empty)) / 128

    @property
    def observation(self) -> list[Number]:
        cells = [(column, row) for column in range(self.width) for row in range(self.height)]
        return [Number(f"column {column} row {row}", 0, 2, "label") for column, row in cells]

    def observe(self, state: Stones) -> Array:
        """0 for an empty cell, 1 for the mover's, 2 for the other's."""
        cells = np.empty(self.max_steps, np.int64)
        for column in range(self.width):
            for row in range(self.height):
                cell = self.cell(column, row)
                cells[column * self.height + row] = 2 * int(state.both & cell != 0) - int(state.mine & cell != 0)
        return cells

    @cached_property
    def board_shape(self) -> tuple[int, int]:
        return self.height, self.width

    @cached_property
    def bits(self) -> Array:
        """Each cell's, row by row from the top."""
        return np.add.outer(np.arange(self.height)[::-1], np.arange(self.width) * (self.height + 1)).ravel()

    @cached_property
    def bottom(self) -> int:
        return sum(self.cell(column, 0) for column in range(self.width))

    def cells(self, state: Stones) -> Array:
        """0 for an empty cell, 1 for X, 2 for O, and 3 for an empty one that can be played."""
        crosses, playable = state.both ^ state.mine if state.player else state.mine, state.both + self.bottom
        odd, high = crosses | playable, state.both ^ crosses | playable
        cells = np.empty(len(self.bits), np.uint8)
        for place in range(len(cells)):
            cells[place] = (odd >> self.bits[place] & 1) + 2 * (high >> self.bits[place] & 1)
        return cells

    def symmetric_boards(self, board: Array) -> list[Array]:
        return [np.fliplr(board)]

    def key(self, state: Stones) -> int:
        return state.mine + state.both

    def position(self, state: Stones) -> int:
        return self.key(state)

    def _mirrored(self, stones: int) -> int:
        result, stride = 0, self.height + 1
        for column in range(self.width):
            result = result << stride | (stones >> column * stride) & ((1 << stride) - 1)
        return result

    def canonical(self, state: Stones) -> tuple[Stones, bool]:
        mirror = Stones(self._mirrored(state.mine), self._mirrored(state.both), state.player)
        return (mirror, True) if self.key(mirror) < self.key(state) else (state, False)

    def canonical_move(self, mirrored: bool, move: int) -> int:
        return self.width - 1 - move if mirrored else move

    def suggest(self) -> dict[str, Any]:
        table = {"steps": 10_000_000, "overtime": 100_000_000} if 12 < self.max_steps <= 16 else {"steps": 1_000_000}
        net = {"steps": 9_000_000 if self.max_steps > 16 else 2_000_000, "overtime": 0}
        return table | {"learner=value_net": net}

    def describe(self, state: Stones) -> str:
        """The rows from the top, as far as they hold stones."""
        crosses, stride = state.both ^ state.mine if state.player else state.mine, self.height + 1
        codes = int(f"{state.both:b}") + int(f"{crosses:b}")  # a digit for each cell
        cells = str(codes)[::-1].ljust(self.width * stride, "0").translate(MARKS)
        rows = [cells[row::stride] for row in range(self.height)]
        return "/".join(reversed([row for row in rows if row.strip(".")] or rows[:1]))

    def parse(self, text: str) -> Stones:
        state = self.example
        for move in text.replace(",", " ").split() if self.width > 10 else text.replace(",", "").replace(" ", ""):
            if move not in map(str, self.moves(state)):
                raise BadInput(
                    f"'{text}' is no game. Type the columns played so far, from 0 to {self.width - 1}, as in 0,1,0"
                )
            state, _, over = self.step(state, int(move), Random(0))
            if over:
                raise BadInput(f"In '{text}' the game is over, so there are no moves.")
        return state

    def picture(self, state: Stones) -> Grid:
        crosses = state.both ^ state.mine if state.player else state.mine

        def shown(cell: int) -> Cell:
            return Cell() if not state.both & cell else Cell("X", "blue") if crosses & cell else Cell("O", "orange")

        columns = range(self.width)
        rows = [[shown(self.cell(column, row)) for column in columns] for row in reversed(range(self.height))]
        over = self.has_four(state.both ^ state.mine) or state.both == self.full
        numbers = [Cell(str(column), background="faint", move=column) for column in columns]
        return Grid([numbers, *rows], "" if over else f"{'XO'[state.player]} to move")
