"""Broken plugins fail `check`, each with its own fix."""

import dataclasses
import math
import random
from typing import NamedTuple

import numpy as np
import pytest

import rlkit
from rlkit_plugins.learners.qtable import QTable


class Walk(rlkit.Game):
    move_count = 2
    observation = (rlkit.Number("place", 0, 4),)

    def start(self, rng):
        return [0]

    def step(self, state, move, rng):
        return [state[0] + move], -1.0, state[0] + move == 4


class Mutating(Walk):
    def step(self, state, move, rng):
        state[0] += move
        return state, -1.0, state[0] == 4


class Endless(Walk):
    def step(self, state, move, rng):
        return [move], 0.0, False


class OutOfBounds(Walk):
    observation = (rlkit.Number("place", 0, 2),)


class Unseeded(Walk):
    def start(self, rng):
        return [random.randrange(3)]


class Stuck(Walk):
    def is_legal(self, state, move):
        return state[0] < 2


class Crashing(Walk):
    def step(self, state, move, rng):
        return [1 // state[0]], 0.0, True


class Number(NamedTuple):
    value: int


@rlkit.compiled
class Overflowing(rlkit.Game):
    move_count, max_steps, finite = 2, 20, False
    observation = (rlkit.Number("value", 0, 6),)

    def start(self, rng):
        return Number(1)

    def step(self, state, move, rng):
        return Number((state.value + move + 1) * 2**62 % 7), 1.0, False


class StopsAtTheLimit(QTable):
    def learn(self, q, step):
        target = step.reward + (0 if step.last else step.discount * q.best(step.after))
        self.update(q, step.before.rows, step.column, target, step.progress)


class CountsIllegalMoves(QTable):
    def learn(self, q, step):
        target = step.reward + step.discount * q.cells[step.after.rows[0]].max()
        self.update(q, step.before.rows, step.column, target, step.progress)


class ForgetsTheTurn(QTable):
    def learn(self, q, step):
        self.update(q, step.before.rows, step.column, step.reward + self.gamma * q.best(step.after), step.progress)


class LearnsNothing(QTable):
    def learn(self, q, step):
        pass


class FirstHeapOnly(rlkit.Encoder):
    def key(self, state):
        return int(self.game.observe(state)[0])


class FirstOfTheBest(rlkit.Exploration):
    def choose(self, memory, view, values, progress, rng):
        return int(np.argmax(values))


class NaiveSoftmax(rlkit.Exploration):
    def choose(self, memory, view, values, progress, rng):
        return int(np.argmax([math.exp(value) * rng.random() for value in values]))


@dataclasses.dataclass(frozen=True)
class NoNumber(rlkit.Reward):
    def reward(self, before, move, after, score):
        return math.nan


def test_the_sound_one_passes(cli):
    rlkit.check(Walk)
    assert rlkit.train(game=Walk, steps=2000).metrics["return"] == -4


@pytest.mark.parametrize(
    ("plugin", "fix"),
    [
        (Mutating, "Build a new state"), (Endless, "Return over=True"), (OutOfBounds, "Widen its bounds"),
        (Unseeded, "Draw all chance from `rng`"), (Stuck, "No move is legal"), (Crashing, "test_checks.py"),
        (Overflowing, "within 64 bits"), (StopsAtTheLimit, "only step.over ends"),
        (LearnsNothing, "towards step.reward"),
        (CountsIllegalMoves, "step.after.columns"), (ForgetsTheTurn, "step.discount in place of gamma"),
        (FirstHeapOnly, "merge states that need different moves"), (FirstOfTheBest, "pick_highest"),
        (NaiveSoftmax, "Subtract the highest"), (NoNumber, "finite number"),
    ],
)  # fmt: skip
def test_a_broken_plugin_fails_with_its_fix(plugin, fix):
    with pytest.raises(AssertionError, match=fix):
        rlkit.check(plugin, *["game=nim"] * (plugin is FirstHeapOnly))
