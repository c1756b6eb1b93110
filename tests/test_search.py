"""The searchers in games with chance."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

import pytest
from helpers import over_seeds, train
from hypothesis import given, settings
from hypothesis import strategies as st

import rlkit


class Pile(NamedTuple):
    left: int
    player: int


@dataclass(frozen=True)
class Dice(rlkit.Game):
    """Take one stick, or as many as a die shows. The last stick wins."""

    players, move_count, observation = 2, 2, (rlkit.Number("left", 0, 20),)
    size: int = 9
    sides: int = 3

    def start(self, rng):
        return Pile(self.size, 0)

    def player(self, state):
        return state.player

    def observe(self, state):
        return (state.left,)

    def parse(self, text):
        return Pile(int(text), 0)

    def take(self, state, count):
        return Pile(max(state.left - count, 0), 1 - state.player), float(count >= state.left), count >= state.left

    def step(self, state, move, rng):
        return self.take(state, 1 + rng.below(self.sides) if move else 1)

    def outcomes(self, state, move, rng):
        counts = range(1, self.sides + 1) if move else [1]
        return [(1 / len(counts), *self.take(state, count)) for count in counts]


@functools.cache
def worths(left, sides, depth):
    after = [
        1 if n >= left else -max(worths(left - n, sides, depth - 1)) if depth > 1 else 0 for n in range(1, sides + 1)
    ]
    return after[0], sum(after) / sides


@settings(max_examples=12)
@given(st.integers(1, 14), st.integers(2, 5), st.none() | st.integers(1, 4))
def test_minimax_takes_the_mean_over_chance(size, sides, depth):
    run = rlkit.train(game=Dice(size, sides), learner={"name": "minimax", "depth": depth})
    assert list(run.values(size).values()) == pytest.approx(worths(size, sides, depth or 99))
    assert depth or run.metrics["optimal_moves"] == 1


def test_mcts_draws_chance_anew():
    run = rlkit.train(game=Dice(3, 4), learner={"name": "mcts", "simulations": 3000})
    assert run.values(3)["1"] == pytest.approx(worths(3, 4, 99)[1], abs=0.08)


def test_on_slippery_ice_minimax_is_as_good_as_planning_and_mcts_improves():
    lake = "game=gym game.id=FrozenLake-v1 learner="
    assert train(f"{lake}minimax").metrics["return"] == pytest.approx(train(f"{lake}value_iteration").metrics["return"])
    few, some, many = (
        sum(over_seeds(train(f"{lake}mcts learner.simulations={count} seeds=12"), "return")) / 12
        for count in (10, 1000, 30_000)
    )
    assert 0 < 2 * few < some < many / 2
