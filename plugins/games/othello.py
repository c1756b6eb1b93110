import re
from typing import NamedTuple

import numpy as np

from rlkit import Array, BadInput, Cell, Game, Grid, Number, Random, combine, compiled

CORNERS, BESIDE_CORNERS = 0x8100000000000081 - 2**64, 0x0042000000004200
# The four directions. A run of stones that can be flipped never touches the edge that it points at.
WAYS = (1, 0x7E7E7E7E7E7E7E7E), (7, 0x007E7E7E7E7E7E00), (8, 0x00FFFFFFFFFFFF00), (9, 0x007E7E7E7E7E7E00)
NAMES = [column + row for row in "12345678" for column in "abcdefgh"]


class Discs(NamedTuple):
    """A bit for each cell, row by row from a1. The bit of h8 is the sign."""

    mine: int
    theirs: int
    legal: int  # the cells that the mover can play
    player: int


def signed(bits: int) -> int:
    """Python's whole numbers have no last bit, so they are cut to the 64 that machine code has."""
    return bits & 0x7FFFFFFFFFFFFFFF | -(bits >> 63 & 1) << 63


def count(bits: int) -> int:
    total = 0
    while bits:
        bits, total = signed(bits & bits - 1), total + 1
    return total


def runs(start: int, through: int, stride: int) -> tuple[int, int]:
    """The unbroken runs of `through` that begin next to `start`: those that go up, and those that go down."""
    up, down = start << stride & through, start >> stride & through
    for _ in range(5):
        up, down = up | up << stride & through, down | down >> stride & through
    return up, down


def playable(mine: int, theirs: int) -> int:
    ends = 0
    for stride, inner in WAYS:
        up, down = runs(mine, theirs & inner, stride)
        ends |= up << stride | down >> stride
    return signed(ends & ~(mine | theirs))


@compiled
class Othello(Game[Discs]):
    """Enclose the other's discs to flip them; who has more at the end wins."""

    name = "othello"
    players = 2
    score_meaning = "a win scores 1, a draw 0 and a loss −1"
    move_count = 64
    max_steps = 60
    finite = False
    board_shape = 8, 8
    cell_kinds = 4

    def start(self, rng: Random) -> Discs:
        black, white = 1 << 28 | 1 << 35, 1 << 27 | 1 << 36
        return Discs(black, white, playable(black, white), 0)

    def player(self, state: Discs) -> int:
        return state.player

    def is_legal(self, state: Discs, move: int) -> bool:
        return state.legal >> move & 1 == 1

    def step(self, state: Discs, move: int, rng: Random) -> tuple[Discs, float, bool]:
        """A player without a move passes at once, so that the other moves again."""
        disc, flipped = signed(1 << int(move)), 0
        for stride, inner in WAYS:
            up, down = runs(disc, state.theirs & inner, stride)
            flipped |= (up if up << stride & state.mine else 0) | (down if down >> stride & state.mine else 0)
        mine, theirs = state.mine | flipped | disc, state.theirs ^ flipped
        legal = playable(theirs, mine)
        if legal:
            return Discs(theirs, mine, legal, 1 - state.player), 0.0, False
        legal = playable(mine, theirs)
        if legal:
            return Discs(mine, theirs, legal, state.player), 0.0, False
        lead = count(mine) - count(theirs)
        return Discs(mine, theirs, 0, state.player), 1.0 if lead > 0 else -1.0 if lead < 0 else 0.0, True

    def estimate(self, state: Discs) -> float:
        """Corners and a choice of moves are good, and the cells diagonally beside a corner are bad."""
        mine, theirs = state.mine, state.theirs
        corners = count(mine & CORNERS) - count(theirs & CORNERS)
        beside = count(mine & BESIDE_CORNERS) - count(theirs & BESIDE_CORNERS)
        return (12 * corners - 3 * beside + count(state.legal) - count(playable(theirs, mine))) / 128

    @property
    def observation(self) -> list[Number]:
        return [Number(name, 0, 2, "label") for name in NAMES]

    def observe(self, state: Discs) -> Array:
        """0 for an empty cell, 1 for the mover's, 2 for the other's."""
        cells = np.empty(64, np.int64)
        for cell in range(64):
            cells[cell] = (state.mine >> cell & 1) + 2 * (state.theirs >> cell & 1)
        return cells

    def cells(self, state: Discs) -> Array:
        """0 for an empty cell, 1 for X, 2 for O, and 3 for an empty one that can be played."""
        crosses, noughts = (state.theirs, state.mine) if state.player else (state.mine, state.theirs)
        return self.observe(Discs(crosses | state.legal, noughts | state.legal, 0, 0))

    def symmetric_boards(self, board: Array) -> list[Array]:
        return [np.rot90(side, turns) for side in (board, board.T) for turns in range(4)]

    def key(self, state: Discs) -> int:
        return combine(combine(0, state.mine), state.theirs)

    def position(self, state: Discs) -> int:
        return self.key(state)

    def move_name(self, move: int) -> str:
        return NAMES[move]

    def describe(self, state: Discs) -> str:
        rows = "/".join("".join(".xo."[cell] for cell in row) for row in self.cells(state).reshape(8, 8))
        return f"{rows} {'xo'[state.player]}"

    def parse(self, text: str) -> Discs:
        state = self.example
        for name in re.findall(r"[a-h][1-8]|[^\s,]", text.lower()):
            if name not in (legal := [NAMES[move] for move in self.moves(state)]):
                raise BadInput(
                    f"'{text}' is no game: {name} is none of {', '.join(legal)}. Type the moves so far, as in f5,d6"
                )
            state, _, over = self.step(state, NAMES.index(name), Random(0))
            if over:
                raise BadInput(f"In '{text}' the game is over, so there are no moves.")
        return state

    def picture(self, state: Discs) -> Grid:
        cells = self.cells(state).tolist()

        def shown(cell: int) -> Cell:
            if self.is_legal(state, cell):
                return Cell(NAMES[cell], "faint", move=cell)
            return (Cell(), Cell("X", "blue"), Cell("O", "orange"))[cells[cell]]

        caption = f"X {cells.count(1)}, O {cells.count(2)}" + f"; {'XO'[state.player]} to move" * bool(state.legal)
        return Grid([[shown(8 * row + column) for column in range(8)] for row in range(8)], caption)
