from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rlkit import Array, Cell, Game, Grid, Number, Random, Share, compiled, setting

NONE = -1


class Pull(NamedTuple):
    arm: int  # the one that has been pulled


@compiled
@dataclass(frozen=True)
class Bandit(Game[Pull]):
    """Pull one of several arms. Each pays around a mean of its own, which is drawn once for each seed."""

    name = "bandit"
    max_steps = 1
    noisy_scores = True
    score_meaning = "a pull scores what the arm pays"
    metric_meanings = {"best_arm_share": Share("pulls of the best arm")}
    observation = (Number("nothing", 0, 0, "label"),)  # as a label, it gives a net one input that is always 1
    arms: int = setting(low=1, high=1000)
    noise: float = setting(low=0, high=1e6)

    @cached_property
    def move_count(self) -> int:  # type: ignore[override]
        return self.arms

    def draw_once(self, rng: Random) -> Array:
        return np.array([rng.normal() for _ in range(self.arms)])

    @cached_property
    def best_arm(self) -> int:
        return int(self.drawn.argmax())

    def start(self, rng: Random) -> Pull:
        return Pull(NONE)

    def step(self, state: Pull, move: int, rng: Random) -> tuple[Pull, float, bool]:
        return Pull(int(move)), float(self.drawn[move]) + self.noise * rng.normal(), True

    def outcomes(self, state: Pull, move: int, rng: Random) -> list[tuple[float, Pull, float, bool]]:
        return [(1.0, Pull(int(move)), float(self.drawn[move]), True)]

    def observe(self, state: Pull) -> tuple[int]:
        return (0,)

    def tally(self, before: Pull, after: Pull, score: float) -> tuple[float, ...]:
        return (1.0 * (after.arm == self.best_arm),)

    def metrics(self, tallies: Sequence[float]) -> dict[str, float]:
        return {"best_arm_share": tallies[0]}

    def describe(self, state: Pull) -> str:
        return "start"

    def picture(self, state: Pull) -> Grid:
        cells = [
            Cell(str(arm), background="orange" if arm == state.arm else "faint", move=arm) for arm in range(self.arms)
        ]
        return Grid([cells[first : first + 10] for first in range(0, self.arms, 10)], "the arms")
