import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from rlkit import (
    Array,
    BadInput,
    Diverged,
    Learner,
    Memory,
    Random,
    Step,
    View,
    compiled,
    fade,
    formula,
    setting,
    vectorised,
)  # fmt: skip
from rlkit_plugins.learners.network import activate, adam, add_gradient, output_of, randomise, zero_layers

MOST_NUMBERS = 500_000_000  # in the replay or the net: 2 GB
ABSURD = 1e9  # times the largest reward: no value gets there except by diverging


class Replay(Memory):
    """A ring of the latest steps."""

    def __init__(self, size: int, inputs: int, outputs: int) -> None:
        self.count, self.largest_reward = 0, 1.0
        self.before: Array = np.zeros((size, inputs), np.float32)
        self.after: Array = np.zeros((size, inputs), np.float32)
        self.column: Array = np.zeros(size, np.uint32)
        self.reward: Array = np.zeros(size)
        self.discount: Array = np.zeros(size)
        self.is_legal: Array = np.zeros((size, outputs), bool)


class Brain(Memory):
    def __init__(self, inputs: int, hidden: int, outputs: int, replay: int) -> None:
        self.net, self.target, self.mean, self.square, self._gradient = (
            zero_layers(inputs, hidden, outputs) for _ in range(5)
        )
        self.replay, self.updates = Replay(replay, inputs, outputs), 0
        self._inputs: Array = np.zeros(inputs, np.float32)
        self._hidden: Array = np.zeros(hidden, np.float32)

    def copy_to_target(self) -> None:
        for layer in range(3):
            source, copy = self.net[layer], self.target[layer]
            for row in range(len(source)):
                for unit in range(source.shape[1]):
                    copy[row, unit] = source[row, unit]


@vectorised
def _evaluate(brain: Brain, columns: Array, out: Array) -> None:
    activate(brain.net, brain._inputs, brain._hidden)
    for place in range(len(out)):
        out[place] = output_of(brain.net, brain._hidden, columns[place])


@vectorised
def _train_on_batch(brain: Brain, batch: int, rate: float, rng: Random) -> float:
    """One Adam step on the Huber loss of a random batch. Returns the mean size of the errors."""
    replay, hidden, errors = brain.replay, brain._hidden, 0.0
    for _ in range(batch):
        step, best = rng.below(min(replay.count, len(replay.column))), 0.0
        if replay.discount[step] != 0:
            activate(brain.target, replay.after[step], hidden)
            best = -math.inf
            for column in range(replay.is_legal.shape[1]):
                if replay.is_legal[step, column]:
                    best = max(best, output_of(brain.target, hidden, column))
        activate(brain.net, replay.before[step], hidden)
        error = output_of(brain.net, hidden, replay.column[step]) - replay.reward[step] - replay.discount[step] * best
        slope = np.float32(min(max(error, -1.0), 1.0) / batch)
        add_gradient(brain.net, replay.before[step], hidden, replay.column[step], slope, brain._gradient)  # type: ignore[arg-type]
        errors += abs(error)
    brain.updates += 1
    for layer in range(3):
        adam(brain.net[layer], brain._gradient[layer], brain.mean[layer], brain.square[layer], rate, brain.updates)
    return errors / batch


@compiled
@dataclass(frozen=True)
class QNet(Learner[Brain]):
    """Q-learning with a small neural net, a replay of earlier steps and a target net."""

    name = "qnet"
    uses_rows = False
    rounds_freely = True
    hidden: int = setting(low=1, high=4096)
    rate: float = setting(low=0, high=1e30, suggested=True)
    final_rate: float | None = setting(low=0, high=1e30)
    batch: int = setting(low=1, high=4096)
    train_every: int = setting(low=1)
    replay: int = setting(low=1, high=10_000_000)
    target_every: int = setting(low=1, suggested=True)

    def new_memory(self, rng: Random) -> Brain:
        inputs, outputs = self.encoder.feature_count, self.game.move_count
        if max(self.replay * (2 * inputs + outputs / 4), 5 * self.hidden * (inputs + outputs)) > MOST_NUMBERS:
            raise BadInput(
                f"With {inputs:,} features qnet would pass its limit of 2 GB. Lower learner.replay or learner.hidden."
            )
        brain = Brain(inputs, self.hidden, outputs, self.replay)
        randomise(brain.net, rng)
        for layer, copy in zip(brain.net, brain.target):
            copy[:] = layer
        return brain

    def values(self, brain: Brain, view: View, out: Array) -> None:
        self.encoder.features(view.state, brain._inputs)
        _evaluate(brain, view.columns, out)

    def learn(self, brain: Brain, step: Step) -> None:
        self.remember(brain.replay, step)
        if brain.replay.count % self.train_every == 0 and brain.replay.count >= self.batch:
            self.update(brain, step)
        if brain.replay.count % self.target_every == 0:
            brain.copy_to_target()

    @formula("kept for replay: reward {step.reward:g}, and {step.discount:g} × the best value after it")
    def remember(self, replay: Replay, step: Any) -> None:
        place = replay.count % self.replay
        self.encoder.features(step.before.state, replay.before[place])
        if not step.over:
            self.encoder.features(step.after.state, replay.after[place])
        replay.column[place], replay.reward[place], replay.discount[place] = (step.column, step.reward, step.discount)
        replay.is_legal[place] = False
        for column in step.after.columns:
            replay.is_legal[place, column] = True
        replay.count, replay.largest_reward = replay.count + 1, max(replay.largest_reward, abs(step.reward))

    @formula("Adam step of {rate:g} on {self.batch} replayed steps; mean |target − Q| = {error:g}")
    def update(self, brain: Brain, step: Step) -> None:
        rate = fade(self.rate, self.final_rate, step.progress)
        error = _train_on_batch(brain, self.batch, rate, step.rng)
        if not error < ABSURD * brain.replay.largest_reward:
            raise Diverged
