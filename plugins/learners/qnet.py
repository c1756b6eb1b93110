import math
from dataclasses import dataclass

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
    highest,
    setting,
    vectorised,
)  # fmt: skip
from rlkit_plugins.learners.network import (
    Layers,
    Pass,
    adam,
    backward,
    forward,
    output_of,
    randomise,
    weigh,
    zero_layers,
)
from rlkit_plugins.learners.replay import Replay, Scaling, scale

MOST_NUMBERS = 500_000_000  # in the replay or the net: 2 GB
ABSURD = 1e9  # times the largest reward: no value gets there except by diverging


class Brain(Memory):
    def __init__(self, inputs: int, width: int, depth: int, outputs: int, replay: int) -> None:
        self.net, self.target, self.mean, self.square, self._gradient = (
            zero_layers(inputs, width, depth, outputs) for _ in range(5)
        )
        self.replay, self.scaling, self.updates = Replay(replay, inputs, outputs), Scaling(inputs), 0
        self._inputs: Array = np.zeros(inputs, np.float32)
        self._values: Array = np.zeros(outputs)
        self._work = Pass(self.net, inputs)

    def from_older_save(self) -> None:
        """Its nets had no middle layers."""
        for name in ("net", "target", "mean", "square"):
            setattr(self, name, Layers(*getattr(self, name), self._gradient.middle.copy()))  # type: ignore[call-arg]

    def copy_to_target(self) -> None:
        for layer in range(len(self.net)):
            source, copy = self.net[layer], self.target[layer]
            for row in range(len(source)):
                for unit in range(source.shape[1]):
                    copy[row, unit] = source[row, unit]


@vectorised
def _feed(brain: Brain, net: Layers, features: Array) -> None:
    scale(brain.scaling, features, brain._inputs)
    weigh(brain._work, 0, net.hidden, 0, brain._inputs)
    forward(net, brain._work)


@vectorised
def _evaluate(brain: Brain, columns: Array, out: Array) -> None:
    _feed(brain, brain.net, brain._inputs)
    for place in range(len(out)):
        out[place] = output_of(brain.net, brain._work, columns[place])


@vectorised
def _best_after(brain: Brain, step: int, double: bool) -> float:
    """The target net's value of the best move. With `double`, the net itself says which move that is."""
    replay, work, net = brain.replay, brain._work, brain.net if double else brain.target
    _feed(brain, net, replay.after[step])
    best, chosen = -math.inf, 0
    for column in range(replay.is_legal.shape[1]):
        if replay.is_legal[step, column]:
            value = output_of(net, work, column)
            best, chosen = (value, column) if value > best else (best, chosen)
    if double:
        _feed(brain, brain.target, replay.after[step])
    return output_of(brain.target, work, chosen)


@vectorised
def _train_on_batch(
    brain: Brain, batch: int, n_step: int, double: bool, clip: float, rate: float, rng: Random
) -> float:
    """One Adam step on the Huber loss of a random batch. Returns the mean size of the errors."""
    replay, work, errors = brain.replay, brain._work, 0.0
    for _ in range(batch):
        first = rng.below(min(replay.count, len(replay.column)))
        last, rewards, discount = replay.stretch(first, n_step)
        target = rewards + discount * _best_after(brain, last, double) if discount else rewards
        _feed(brain, brain.net, replay.before[first])
        error = output_of(brain.net, work, replay.column[first]) - target
        backward(brain.net, work, replay.column[first], min(max(error, -clip), clip) / batch, 1.0, brain._gradient)
        errors += abs(error)
    brain.updates += 1
    for layer in range(len(brain.net)):
        adam(brain.net[layer], brain._gradient[layer], brain.mean[layer], brain.square[layer], rate, brain.updates)
    return errors / batch


@compiled
@dataclass(frozen=True)
class QNet(Learner[Brain]):
    """Q-learning with a neural net, a replay of earlier steps and a target net."""

    name = "qnet"
    uses_rows = False
    rounds_freely = True
    hidden: int = setting(low=1, high=4096)
    layers: int = setting(low=1, high=16, earlier=1)
    standardise: bool = setting(earlier=False)
    n_step: int = setting(low=1, high=1000, earlier=1)
    clip: float = setting(above=0, infinite=True, earlier=1.0)
    double: bool = setting(earlier=False)
    rate: float = setting(low=0, high=1e30, suggested=True, label="learning rate")
    final_rate: float | None = setting(low=0, high=1e30)
    batch: int = setting(low=1, high=4096)
    train_every: int = setting(low=1)
    replay: int = setting(low=1, high=10_000_000)
    target_every: int = setting(low=1, suggested=True)

    def new_memory(self, rng: Random) -> Brain:
        inputs, outputs = self.encoder.feature_count, self.game.move_count
        weights = self.hidden * (inputs + (self.layers - 1) * self.hidden + outputs)
        if max(self.replay * (2 * inputs + outputs / 4), 5 * weights) > MOST_NUMBERS:
            raise BadInput(
                f"With {inputs:,} features qnet would pass its limit of 2 GB. Lower learner.replay or learner.hidden."
            )
        brain = Brain(inputs, self.hidden, self.layers, outputs, self.replay)
        randomise(brain.net, rng, inputs)
        for layer, copy in zip(brain.net, brain.target):
            copy[:] = layer
        return brain

    def values(self, brain: Brain, view: View, out: Array) -> None:
        self.encoder.features(view.state, brain._inputs)
        _evaluate(brain, view.columns, out)

    def learn(self, brain: Brain, step: Step) -> None:
        self.remember(brain, step)
        if brain.replay.count % self.train_every == 0 and brain.replay.count >= self.batch:
            self.update(brain, step)
        if brain.replay.count % self.target_every == 0:
            brain.copy_to_target()

    @formula("kept for replay: the reward {step.reward:g}, and the state that followed")
    def remember(self, brain: Brain, step: Step) -> None:
        replay, place = brain.replay, brain.replay.count % self.replay
        self.encoder.features(step.before.state, replay.before[place])
        replay.follows[place] = self.n_step > 1 and replay.is_open and self.is_best(brain, step)
        replay.is_open = not step.last
        if self.standardise:
            brain.scaling.add(replay.before[place])
        if not step.over:
            self.encoder.features(step.after.state, replay.after[place])
        replay.column[place], replay.reward[place], replay.discount[place] = (step.column, step.reward, step.discount)
        replay.is_legal[place] = False
        for column in step.after.columns:
            replay.is_legal[place, column] = True
        replay.count, replay.largest_reward = replay.count + 1, max(replay.largest_reward, abs(step.reward))

    def is_best(self, brain: Brain, step: Step) -> bool:
        values = brain._values[: len(step.before.moves)]
        self.values(brain, step.before, values)
        return bool(output_of(brain.net, brain._work, step.column) >= highest(values) - 1e-6)

    @formula("Adam step of {rate:g} on {self.batch} replayed steps; mean |target − Q| = {error:g}")
    def update(self, brain: Brain, step: Step) -> None:
        rate = fade(self.rate, self.final_rate, step.progress)
        error = _train_on_batch(brain, self.batch, self.n_step, self.double, self.clip, rate, step.rng)
        if not error < ABSURD * brain.replay.largest_reward:
            raise Diverged
