"""What an agent can know of a state: named numbers with bounds, and the key and features made of them."""

import math
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from rlkit.machine.marks import Record, compiled
from rlkit.machine.primitives import Array, as_floats, as_word
from rlkit.parts.random import combine


class Number(NamedTuple):
    """One number of an observation.

    A `label` is a whole number without order, such as a cell's owner. An `open` number is a real one
    that may leave its bounds, which then give its usual range.
    """

    name: str
    low: float
    high: float
    kind: Literal["whole", "label", "real", "open"] = "whole"


@compiled
class Bounds(Record):
    """The numbers of an observation as arrays."""

    def __init__(self, numbers: Sequence[Number]) -> None:
        self.low = np.array([number.low for number in numbers], float)
        self.high = np.array([number.high for number in numbers], float)
        self.is_label = np.array([number.kind == "label" for number in numbers], bool)
        self.is_real = np.array([number.kind in ("real", "open") for number in numbers], bool)
        spans = self.high - self.low
        self.packs = bool(not self.is_real.any() and np.log2(spans + 1).sum() < 62)
        self.counts = (spans + 1).astype(np.int64) if self.packs else np.ones(len(numbers), np.int64)
        self.feature_count = int(np.where(self.is_label, spans + 1, 1).sum())
        bounded = np.isfinite(spans) & (spans > 0)
        self.origin = np.where(bounded, self.low, 0.0)
        self.scale = 1 / np.where(bounded, spans, 1.0)

    def key(self, observation: Any) -> int:
        """A different number for every observation if they all fit 64 bits, and a hash if not."""
        numbers = as_floats(observation)
        if len(numbers) != len(self.low):
            raise ValueError("observe() must give one number for each entry of the game's `observation`")
        key = 0
        for place in range(len(numbers)):
            number = float(numbers[place]) + 0.0  # turns −0.0 into 0.0
            if not self.packs:
                key = combine(key, as_word(number))
            elif self.low[place] <= number <= self.high[place] and number == math.floor(number):
                key = key * int(self.counts[place]) + int(number - self.low[place])
            else:
                raise ValueError("observe() gave a number that is not whole, or is outside its bounds")
        return key

    def features(self, observation: Any, out: Array) -> None:
        """Each bounded number scaled to 0..1, and each label as a one among zeros."""
        numbers = as_floats(observation)
        filled = 0
        for place in range(len(numbers)):
            if self.is_label[place]:
                for label in range(int(self.low[place]), int(self.high[place]) + 1):
                    out[filled] = numbers[place] == label
                    filled += 1
            else:
                out[filled] = (numbers[place] - self.origin[place]) * self.scale[place]
                filled += 1
