import re
from typing import NamedTuple

import numpy as np

from rlkit import Array, BadInput, Cell, Game, Grid, Number, Random, compiled

FULL = 0o777
LINES = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124)
SETS = np.arange(FULL + 1)
HAS_LINE = np.any([SETS & line == line for line in LINES], axis=0)
SQUARE = np.arange(9).reshape(3, 3)
ROWS = SQUARE.tolist()
TURNED_CELL = np.array([np.rot90(side, turns).ravel() for side in (SQUARE, SQUARE.T) for turns in range(4)])
TURNED_SET = np.array([sum((SETS >> cell & 1) << turned[cell] for cell in range(9)) for turned in TURNED_CELL])


class Board(NamedTuple):
    mine: int  # a bit for each cell of the player to move
    theirs: int
    player: int


@compiled
class TicTacToe(Game[Board]):
    """Three in a row on three by three cells."""

    name = "tictactoe"
    players = 2
    score_meaning = "a win scores 1, a draw 0 and a loss −1"
    move_count = 9
    max_steps = 9
    board_shape = 3, 3

    def start(self, rng: Random) -> Board:
        return Board(0, 0, 0)

    def player(self, board: Board) -> int:
        return board.player

    def is_legal(self, board: Board, move: int) -> bool:
        return (board.mine | board.theirs) >> move & 1 == 0

    def step(self, board: Board, move: int, rng: Random) -> tuple[Board, float, bool]:
        mine = board.mine | 1 << move
        won = bool(HAS_LINE[mine])
        return (Board(board.theirs, mine, 1 - board.player), 1.0 if won else 0.0, won | (mine | board.theirs == FULL))

    @property
    def observation(self) -> list[Number]:
        return [Number(f"cell {cell}", 0, 2, "label") for cell in range(9)]

    def observe(self, board: Board) -> Array:
        """0 for an empty cell, 1 for the mover's, 2 for the other's."""
        cells = np.empty(9, np.int64)
        for cell in range(9):
            cells[cell] = (board.mine >> cell & 1) + 2 * (board.theirs >> cell & 1)
        return cells

    def cells(self, board: Board) -> Array:
        """0 for an empty cell, 1 for X, 2 for O."""
        return self.observe(Board(board.theirs, board.mine, 0) if board.player else board)

    def symmetric_boards(self, board: Array) -> list[Array]:
        return [board.ravel()[turned].reshape(3, 3) for turned in TURNED_CELL]

    def key(self, board: Board) -> int:
        return board.mine | board.theirs << 9

    def canonical(self, board: Board) -> tuple[Board, int]:
        """Of the eight ways to turn and mirror the board, the one with the lowest key."""
        lowest, symmetry = board, 0
        for each in range(1, 8):
            turned = Board(int(TURNED_SET[each, board.mine]), int(TURNED_SET[each, board.theirs]), board.player)
            if self.key(turned) < self.key(lowest):
                lowest, symmetry = turned, each
        return lowest, symmetry

    def canonical_move(self, symmetry: int, move: int) -> int:
        return int(TURNED_CELL[symmetry, move])

    def describe(self, board: Board) -> str:
        crosses, noughts = (board.theirs, board.mine) if board.player else (board.mine, board.theirs)
        return "-".join(
            "".join(".xo"[(crosses >> cell & 1) + 2 * (noughts >> cell & 1)] for cell in row) for row in ROWS
        )

    def parse(self, text: str) -> Board:
        cells = re.sub(r"[-|/\s]", "", text.lower()).translate(str.maketrans("xo._", "1200"))
        if not re.fullmatch("[012]{9}", cells):
            raise BadInput(f"'{text}' is no board. Type three rows, as in 120-200-101 or xo.-o..-x.x")
        crosses, noughts = (sum(1 << cell for cell in range(9) if cells[cell] == mark) for mark in "12")
        player = cells.count("1") - cells.count("2")
        if player not in (0, 1):
            raise BadInput(f"'{text}' cannot arise: X begins, so it has as many marks as O, or one more.")
        if HAS_LINE[crosses] or HAS_LINE[noughts] or crosses | noughts == FULL:
            raise BadInput(f"In '{text}' the game is over, so there are no moves.")
        return Board(noughts, crosses, 1) if player else Board(crosses, noughts, 0)

    def picture(self, board: Board) -> Grid:
        crosses, noughts = (board.theirs, board.mine) if board.player else (board.mine, board.theirs)

        def shown(cell: int) -> Cell:
            if crosses >> cell & 1:
                return Cell("X", "blue")
            return Cell("O", "orange") if noughts >> cell & 1 else Cell(str(cell), "faint", move=cell)

        over = HAS_LINE[board.theirs] or crosses | noughts == FULL
        return Grid(
            [[shown(int(cell)) for cell in row] for row in SQUARE], "" if over else f"{'XO'[board.player]} to move"
        )
