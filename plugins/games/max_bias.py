from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rlkit import BadInput, Cell, Game, Grid, Number, Random, Share, compiled, setting

START, CASINO, HOME = range(3)
LEFT, RIGHT = range(2)


class Room(NamedTuple):
    room: int


@compiled
@dataclass(frozen=True)
class MaxBias(Game[Room]):
    """Go right for nothing, or left to many bets that each lose a little on average."""

    name = "max_bias"
    max_steps = 2
    score_meaning = "going right scores 0, and a bet whatever it happens to pay"
    metric_meanings = {"left_share": Share("episodes in which it goes left, to the bets")}
    bets: int = setting(low=1, high=1000)
    mean: float = setting(low=-1e6, high=1e6)

    @cached_property
    def move_count(self) -> int:  # type: ignore[override]
        return 2 + self.bets

    def start(self, rng: Random) -> Room:
        return Room(START)

    def is_legal(self, state: Room, move: int) -> bool:
        return (move > RIGHT) == (state.room == CASINO)

    def step(self, state: Room, move: int, rng: Random) -> tuple[Room, float, bool]:
        if state.room == CASINO:
            return state, self.mean + rng.normal(), True
        return Room(CASINO if move == LEFT else HOME), 0.0, move == RIGHT

    @property
    def observation(self) -> list[Number]:
        return [Number("room", START, HOME, "label")]

    def tally(self, before: Room, after: Room, score: float) -> tuple[float, ...]:
        return (1.0 * (before.room == CASINO),)

    def metrics(self, tallies: Sequence[float]) -> dict[str, float]:
        return {"left_share": tallies[0]}

    def why_over(self, state: Room, score: float) -> str:
        return "a bet was made" if state.room == CASINO else "it went right"

    def move_name(self, move: int) -> str:
        return ("left", "right")[move] if move <= RIGHT else f"bet{move - RIGHT}"

    def describe(self, state: Room) -> str:
        return "B" if state.room == CASINO else "A"

    def parse(self, text: str) -> Room:
        if text.upper() not in ("A", "B"):
            raise BadInput(f"'{text}' is no position. Type A for the start, or B for the bets.")
        return Room("AB".index(text.upper()))

    def picture(self, state: Room) -> Grid:
        return Grid(
            [[Cell("B"), Cell("A"), Cell("0", background="faint")]], "B holds the bets", (0, (1, 0, 2)[state.room])
        )
