import math
from dataclasses import dataclass

import numpy as np

from rlkit import Array, Learner, Memory, Random, Step, View, compiled, formula, setting


class Net(Memory):
    def __init__(self, inputs: int, outputs: int, seats: int, initial: float) -> None:
        self.weights: Array = np.full((inputs, outputs), initial)
        self.traces: Array = np.zeros((seats, inputs, outputs))
        self._inputs: Array = np.zeros(inputs)


@compiled
@dataclass(frozen=True)
class TraceNet(Learner[Net]):
    """The mouse's rule: a reward strengthens the weights whose two ends were lately active together."""

    name = "trace_net"
    bootstraps = False
    uses_rows = False
    analog = True
    rate: float = setting(low=0, high=1e6, suggested=True)
    trace_decay: float = setting(low=0, high=1, suggested=True)
    clip: float = setting(low=0, infinite=True, suggested=True)
    initial: float = setting(low=-1e6, high=1e6)

    def new_memory(self, rng: Random) -> Net:
        return Net(self.encoder.feature_count, self.game.move_count, self.game.players, self.initial)

    def values(self, net: Net, view: View, out: Array) -> None:
        """The sums before tanh."""
        self.encoder.features(view.state, net._inputs)
        for place in range(len(out)):
            total = 0.0
            for feature in range(len(net._inputs)):
                total += net._inputs[feature] * net.weights[feature, view.columns[place]]
            out[place] = total

    def activity(self, drive: float) -> float:
        return math.tanh(drive)

    @formula("trace ← {self.trace_decay:g} × trace + input × output")
    def learn(self, net: Net, step: Step) -> None:
        mover = step.before.player
        self.encoder.features(step.before.state, net._inputs)
        for feature in range(len(net._inputs)):
            for column in range(self.game.move_count):
                output = step.activities[column] if self.game.steered else 1.0 * (column == step.column)
                trace = self.trace_decay * net.traces[mover, feature, column] + net._inputs[feature] * output
                net.traces[mover, feature, column] = trace if abs(trace) > 1e-100 else 0.0  # denormals are slow
        if step.reward:
            for seat in range(self.game.players):
                self.reinforce(net, seat, step.reward if seat == mover else -step.reward)
        if step.last:
            net.traces[:] = 0.0

    @formula("weight ← weight + {self.rate:g} × {reward:g} × trace, within ±{self.clip:g}")
    def reinforce(self, net: Net, seat: int, reward: float) -> None:
        for feature in range(len(net._inputs)):
            for column in range(self.game.move_count):
                weight = net.weights[feature, column] + self.rate * reward * net.traces[seat, feature, column]
                net.weights[feature, column] = min(max(weight, -self.clip), self.clip)

    def weights(self, net: Net) -> Array:
        return net.weights
