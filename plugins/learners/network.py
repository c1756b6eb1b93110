"""A net with one hidden layer of rectified units: forward, backward and Adam."""

import math
from typing import NamedTuple

import numpy as np

from rlkit import Array, Random, vectorised

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8


class Layers(NamedTuple):
    hidden: Array  # a row for each input, and a last one of biases
    output: Array  # a row for each output
    bias: Array  # of the outputs, in one row


def zero_layers(inputs: int, hidden: int, outputs: int, dtype: type = np.float32) -> Layers:
    return Layers(
        np.zeros((inputs + 1, hidden), dtype), np.zeros((outputs, hidden), dtype), np.zeros((1, outputs), dtype)
    )


def randomise(layers: Layers, rng: Random) -> None:
    """Uniform within ±1/√(inputs of the unit)."""
    generator = np.random.default_rng(rng.bits(63))
    for weights, inputs in ((layers.hidden, len(layers.hidden) - 1), (layers.output, layers.output.shape[1])):
        weights[:] = generator.uniform(-1, 1, weights.shape) / math.sqrt(max(inputs, 1))


@vectorised
def add_scaled(total: Array, part: Array, scale: float) -> None:
    for unit in range(len(total)):
        total[unit] += scale * part[unit]


@vectorised
def activate(layers: Layers, inputs: Array, hidden: Array) -> None:
    biases = layers.hidden[len(inputs)]
    for unit in range(len(hidden)):
        hidden[unit] = biases[unit]
    for feature in range(len(inputs)):
        if inputs[feature] != 0:
            add_scaled(hidden, layers.hidden[feature], inputs[feature])
    for unit in range(len(hidden)):
        hidden[unit] = hidden[unit] if hidden[unit] > 0 else np.float32(0)


@vectorised
def output_of(layers: Layers, hidden: Array, column: int) -> float:
    weights, total = layers.output[column], layers.bias[0, column]
    for unit in range(len(hidden)):
        total += weights[unit] * hidden[unit]
    return float(total)


@vectorised
def add_gradient(layers: Layers, inputs: Array, hidden: Array, column: int, slope: float, gradient: Layers) -> None:
    """Add `slope` times the gradient of one output. `hidden` comes from `activate`, and is used up."""
    weights = layers.output[column]
    add_scaled(gradient.output[column], hidden, slope)
    gradient.bias[0, column] += slope
    for unit in range(len(hidden)):
        weight = weights[unit]
        hidden[unit] = weight if hidden[unit] > 0 else np.float32(0)
    add_scaled(gradient.hidden[len(inputs)], hidden, slope)
    for feature in range(len(inputs)):
        if inputs[feature] != 0:
            add_scaled(gradient.hidden[feature], hidden, slope * inputs[feature])


@vectorised
def adam(weights: Array, gradient: Array, mean: Array, square: Array, rate: float, updates: int) -> None:
    """One step downhill. Leaves the gradient at zero."""
    single = np.float32
    stride = single(rate * math.sqrt(1 - BETA2 ** float(updates)) / (1 - BETA1 ** float(updates)))
    for row in range(len(weights)):
        for unit in range(weights.shape[1]):
            slope = gradient[row, unit] + single(1e-15)  # keeps an idle unit's averages from going denormal
            first = single(BETA1) * mean[row, unit] + single(1 - BETA1) * slope
            second = single(BETA2) * square[row, unit] + single(1 - BETA2) * slope * slope
            weights[row, unit] -= stride * first / (np.sqrt(second) + single(EPSILON))
            mean[row, unit], square[row, unit], gradient[row, unit] = first, second, single(0)
