from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

import rlkit


class Bar(NamedTuple):
    squares: rlkit.Array  # 1 where there is still chocolate
    player: int


@rlkit.compiled
@dataclass(frozen=True)
class Chomp(rlkit.Game[Bar]):
    """Eat a square and all below and right of it; the top left one is poisoned."""

    name = "chomp"
    players = 2
    rows: int = rlkit.setting(low=1, high=9)
    columns: int = rlkit.setting(low=1, high=9)

    @cached_property
    def move_count(self) -> int:  # type: ignore[override]
        return self.rows * self.columns

    def start(self, rng: rlkit.Random) -> Bar:
        return Bar(np.ones(self.move_count, np.int64), 0)

    def player(self, bar: Bar) -> int:
        return bar.player

    def is_legal(self, bar: Bar, move: int) -> bool:
        return bool(bar.squares[move])

    def step(self, bar: Bar, move: int, rng: rlkit.Random) -> tuple[Bar, float, bool]:
        squares = bar.squares.copy()
        for square in range(move, self.move_count):
            if square % self.columns >= move % self.columns:
                squares[square] = 0
        return Bar(squares, 1 - bar.player), -1.0 if move == 0 else 0.0, move == 0

    @property
    def observation(self) -> list[rlkit.Number]:
        return [rlkit.Number(f"square {square}", 0, 1) for square in range(self.move_count)]

    def observe(self, bar: Bar) -> rlkit.Array:
        return bar.squares

    def picture(self, bar: Bar) -> rlkit.Grid:
        cells = [
            rlkit.Cell(str(square), "paper", "brown" if square else "red", move=square) if left else rlkit.Cell()
            for square, left in enumerate(bar.squares)
        ]
        return rlkit.Grid([cells[first : first + self.columns] for first in range(0, len(cells), self.columns)])


@rlkit.hookimpl
def rlkit_plugins() -> list[type[rlkit.Plugin]]:
    return [Chomp]


@rlkit.hookimpl
def rlkit_conf() -> Path:
    return Path(__file__).with_name("conf")
