from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rlkit import Cell, Game, Grid, Number, Random, compiled, setting


class Place(NamedTuple):
    place: int  # from 1; the ends are 0 and one past the last


@compiled
@dataclass(frozen=True)
class RandomWalk(Game[Place]):
    """Chance walks left or right from the middle, and the right end scores 1. There is only a value to predict."""

    name = "random_walk"
    move_count = 1
    score_meaning = "the right end scores 1, and the left one 0"
    states: int = setting(low=1, high=100)

    @cached_property
    def max_steps(self) -> int:  # type: ignore[override]
        return 10 * (self.states + 1) ** 2  # hardly any walk is that long

    @property
    def observation(self) -> list[Number]:
        return [Number("place", 1, self.states)]

    def start(self, rng: Random) -> Place:
        return Place((self.states + 1) // 2)

    def _at(self, place: int) -> tuple[Place, float, bool]:
        return Place(place), 1.0 if place > self.states else 0.0, not 1 <= place <= self.states

    def step(self, state: Place, move: int, rng: Random) -> tuple[Place, float, bool]:
        return self._at(state.place + 2 * rng.bits(1) - 1)

    def outcomes(self, state: Place, move: int, rng: Random) -> list[tuple[float, Place, float, bool]]:
        return [(0.5, *self._at(state.place - 1)), (0.5, *self._at(state.place + 1))]

    def why_over(self, state: Place, score: float) -> str:
        return f"the walk reached the {'right' if score else 'left'} end"

    def move_name(self, move: int) -> str:
        return "walk"

    def picture(self, state: Place) -> Grid:
        ends = [Cell("0", background="faint"), Cell("1", "paper", "green")]
        return Grid([[ends[0], *[Cell()] * self.states, ends[1]]], f"place {state.place}", (0, state.place))
