"""A net of rectified units: forward, backward and Adam. Each pass skips the inputs and units that are zero."""

import math
from typing import Any, NamedTuple

import numpy as np

from rlkit import Array, Memory, Random, add_rows, vectorised

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8


class Layers(NamedTuple):
    hidden: Array  # the first layer: a row for each input, and a last one of biases
    output: Array  # a row for each output
    bias: Array  # of the outputs, in one row
    middle: Array  # the rows of each further layer, laid out like those of the first


class Pass(Memory):
    """Scratch space for one way through the net, and back."""

    def __init__(self, layers: Layers, most_inputs: int) -> None:
        width, kind = layers.hidden.shape[1], layers.hidden.dtype
        depth = 1 + len(layers.middle) // (width + 1)
        self.units = _aligned_zeros((depth, width), kind)
        self.slopes = _aligned_zeros((depth, width), kind)  # of the output, by each unit's sum
        # For each layer: the rows of its inputs that are not zero, those inputs, and how many there are.
        self.rows: Array = np.zeros((depth, max(most_inputs, width) + 1), np.uint32)
        self.inputs: Array = np.zeros(self.rows.shape, kind)
        self.counts: Array = np.zeros(depth, np.int64)


def _aligned_zeros(shape: tuple[int, int], dtype: Any) -> Array:
    """Rows that begin at a cache line are read faster."""
    room: Array = np.zeros(math.prod(shape) + 16, dtype)
    return room[-room.ctypes.data % 64 // room.itemsize :][: math.prod(shape)].reshape(shape)


def zero_layers(inputs: int, width: int, depth: int, outputs: int, dtype: type = np.float32) -> Layers:
    shapes = (inputs + 1, width), (outputs, width), (1, outputs), ((depth - 1) * (width + 1), width)
    return Layers(*(_aligned_zeros(shape, dtype) for shape in shapes))


def randomise(layers: Layers, rng: Random, active: float) -> None:
    """Uniform within ±1/√(inputs of the unit), where `active` inputs reach the first layer at a time."""
    generator, width = np.random.default_rng(rng.bits(63)), layers.hidden.shape[1]
    for weights, inputs in ((layers.hidden, active), (layers.output, width), (layers.middle, width)):
        weights[:] = (2 * generator.random(weights.shape, np.float32) - 1) / math.sqrt(max(inputs, 1))


@vectorised
def add_to_rows(weights: Array, rows: Array, inputs: Array, count: int, slopes: Array) -> None:
    """The reverse of `add_rows`: weights[rows[i]] += inputs[i] × slopes."""
    for place in range(count):
        row, scale = rows[place], inputs[place]
        for unit in range(len(slopes)):
            weights[row, unit] += scale * slopes[unit]


@vectorised
def weigh(work: Pass, layer: int, weights: Array, first_row: int, inputs: Array) -> None:
    """A layer's sums."""
    count = 0
    for place in range(len(inputs)):
        work.rows[layer, count], work.inputs[layer, count] = first_row + place, inputs[place]
        count += inputs[place] != 0
    work.rows[layer, count], work.inputs[layer, count], work.counts[layer] = first_row + len(inputs), 1, count + 1
    for unit in range(work.units.shape[1]):
        work.units[layer, unit] = 0
    add_rows(work.units[layer], weights, work.rows[layer], work.inputs[layer], count + 1)


@vectorised
def forward(layers: Layers, work: Pass) -> None:
    """From the first layer's sums on to the last layer's units."""
    depth, width = work.units.shape
    for layer in range(depth):
        if layer:
            weigh(work, layer, layers.middle, (layer - 1) * (width + 1), work.units[layer - 1])
        for unit in range(width):
            work.units[layer, unit] = work.units[layer, unit] if work.units[layer, unit] > 0 else np.float32(0)


@vectorised
def output_of(layers: Layers, work: Pass, column: int) -> float:
    total, last = layers.bias[0, column], len(work.units) - 1
    for unit in range(work.units.shape[1]):
        total += layers.output[column, unit] * work.units[last, unit]
    return float(total)


@vectorised
def backward(layers: Layers, work: Pass, column: int, slope: float, later_share: float, into: Layers) -> None:
    """Add `slope` times one output's gradient to `into`, which may be the net itself.

    All layers after the first get only `later_share` of theirs.
    """
    (depth, width), units, slopes = work.units.shape, work.units, work.slopes
    scale, share = np.float32(slope * later_share), np.float32(later_share)
    for unit in range(width):
        weight = scale * layers.output[column, unit]
        slopes[depth - 1, unit] = weight if units[depth - 1, unit] > 0 else np.float32(0)
    for unit in range(width):
        into.output[column, unit] += scale * units[depth - 1, unit]
    into.bias[0, column] += scale
    for layer in range(depth - 1, 0, -1):
        for unit in range(width):
            slopes[layer - 1, unit] = 0
        for place in range(work.counts[layer] - 1):
            row, total = work.rows[layer, place], np.float32(0)
            for unit in range(width):
                total += layers.middle[row, unit] * slopes[layer, unit]
            slopes[layer - 1, row - (layer - 1) * (width + 1)] = total
        add_to_rows(into.middle, work.rows[layer], work.inputs[layer], work.counts[layer], slopes[layer])
    for unit in range(width):
        slopes[0, unit] /= share
    add_to_rows(into.hidden, work.rows[0], work.inputs[0], work.counts[0], slopes[0])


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
