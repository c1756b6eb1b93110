"""`value_net`'s V: a hidden layer that adds up a row for each pattern's filling, and an output for each seat."""

import math
from typing import Any

import numpy as np

from rlkit import Array, BadInput, Memory, Random, add_rows, vectorised
from rlkit_plugins.encoders.patterns import Patterns, Reading
from rlkit_plugins.learners.network import Pass, backward, forward, output_of, randomise, zero_layers

MOST_WEIGHTS = 500_000_000  # 2 GB
OUTPUT_SHARE = 0.1  # of the step size: the output's weights take part in every update, a filling's only in few


class PatternNet(Memory):
    def __init__(self, encoder: Patterns, width: int, rng: Random) -> None:
        if encoder.filling_count * width > MOST_WEIGHTS:
            raise BadInput("value_net would pass its limit of 2 GB. Lower learner.hidden or encoder.length.")
        self.layers = zero_layers(encoder.filling_count, width, 1, encoder.game.players)
        randomise(self.layers, rng, 16 * encoder.key_count)  # small, so that a filling that was never met does no harm
        self.scale = 0.0  # the largest return so far; V lies between minus and plus this
        self._work, self._seat = Pass(self.layers, 2 * encoder.key_count), 0
        self._reading, self._sums = Reading(encoder), np.zeros(width, np.float32)  # of the board that was read last

    def read(self, encoder: Patterns, board: Array, symmetry: int) -> None:
        encoder.read(board, symmetry, self._reading)
        _add_up(self)

    def value(self, encoder: Patterns, board: Array, symmetry: int) -> float:
        self.read(encoder, board, symmetry)
        return _value(self, 0, int(board[encoder.cell_count]))

    def value_near(self, encoder: Patterns, state: Any) -> float:
        """Of a state that differs in few cells from the board that was read unturned, so that few rows are swapped."""
        swaps = encoder.changes(self._reading, state, self._work.rows[0], self._work.inputs[0])
        return _value(self, swaps, int(encoder.game.player(state)))

    def nudge(self, change: float) -> None:
        """A step of gradient descent on the board whose `value` was asked last."""
        if self.scale:
            backward(self.layers, self._work, self._seat, change / self.scale, OUTPUT_SHARE, self.layers)


@vectorised
def _add_up(net: PatternNet) -> None:
    fillings, work = net._reading.fillings, net._work
    for pattern in range(len(fillings)):
        work.rows[0, pattern], work.inputs[0, pattern] = fillings[pattern], 1
    for unit in range(len(net._sums)):
        net._sums[unit] = 0
    work.counts[0] = len(fillings)
    add_rows(net._sums, net.layers.hidden, work.rows[0], work.inputs[0], len(fillings))


@vectorised
def _value(net: PatternNet, swaps: int, seat: int) -> float:
    work, net._seat = net._work, seat
    for unit in range(len(net._sums)):
        work.units[0, unit] = net._sums[unit]
    add_rows(work.units[0], net.layers.hidden, work.rows[0], work.inputs[0], swaps)
    forward(net.layers, work)
    drive = output_of(net.layers, work, net._seat)
    return net.scale * drive / math.sqrt(1 + drive * drive)
