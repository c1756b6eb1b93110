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
    rate: float = setting(low=0, high=1e6, suggested=True, label="learning rate")
    trace_decay: float = setting(low=0, high=1, suggested=True, label="trace decay λ")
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

    @formula("each trace ← λ × trace + input × output")
    def learn(self, net: Net, step: Step) -> None:
        mover = step.before.player
        self.encoder.features(step.before.state, net._inputs)
        for feature in range(len(net._inputs)):
            for column in range(self.game.move_count):
                output = step.activities[column] if self.game.steered else 1.0 * (column == step.column)
                self.correlate(net.traces[mover], feature, column, net._inputs[feature], output)
        for seat in range(self.game.players if step.reward else 0):
            self.reinforce(net, seat, step.reward if seat == mover else -step.reward)
        if step.last:
            net.traces[:] = 0.0

    @formula(
        "  {feature:input} to {column:move}: {self.trace_decay:g} × {old:.3f} + {seen:.3f} × {output:.3f} = {new:.3f}"
    )
    def correlate(self, traces: Array, feature: int, column: int, seen: float, output: float) -> None:
        old = traces[feature, column]
        new = self.trace_decay * old + seen * output
        traces[feature, column] = new if abs(new) > 1e-100 else 0.0  # denormals are slow

    @formula("each weight ← weight + rate × reward × trace, kept within ±{self.clip:g}")
    def reinforce(self, net: Net, seat: int, reward: float) -> None:
        for feature in range(len(net._inputs)):
            for column in range(self.game.move_count):
                self.shift(net, feature, column, reward, net.traces[seat, feature, column])

    @formula("  {feature:input} to {column:move}: {old:.4f} + {self.rate:g} × {reward:g} × {trace:.3f} gives {new:.4f}")
    def shift(self, net: Net, feature: int, column: int, reward: float, trace: float) -> None:
        old = net.weights[feature, column]
        new = min(max(old + self.rate * reward * trace, -self.clip), self.clip)
        net.weights[feature, column] = new

    def weights(self, net: Net) -> Array:
        return net.weights
