"""What an agent can know of a state: named numbers with bounds, and the key and features made of them."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from rlkit.basics.random import combine
from rlkit.compiler.marks import Record, compiled
from rlkit.compiler.primitives import Array, as_floats, as_whole, as_wholes, as_word, items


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
        self.packs = bool(not self.is_real.any() and np.log2(spans + 1).sum() < 62 and (abs(self.low) < 2**62).all())
        self.least = np.ceil(self.low).astype(np.int64) if self.packs else np.zeros(len(numbers), np.int64)
        self.counts = (spans + 1).astype(np.int64) if self.packs else np.ones(len(numbers), np.int64)
        self.feature_count = int(np.where(self.is_label, spans + 1, 1).sum())
        bounded = np.isfinite(spans) & (spans > 0)
        self.origin = np.where(bounded, self.low, 0.0)
        self.scale = 1 / np.where(bounded, spans, 1.0)

    def key(self, observation: Any) -> int:
        """A different number for every observation within the bounds if they all fit 64 bits, and else a hash."""
        numbers, wholes = as_floats(observation), as_wholes(observation)
        if len(numbers) != len(self.low):
            raise ValueError("observe() must give one number for each entry of the game's `observation`")
        key, packs, counts, least = 0, self.packs, items(self.counts), items(self.least)
        for place in range(len(numbers) if packs else 0):
            whole, count = as_whole(wholes[place]), counts[place]
            offset = whole - least[place]
            packs = packs & (offset >= 0) & (offset < count) & (float(whole) == float(numbers[place]))
            key = key * count + offset
        if packs:
            return key
        key = 0
        for place in range(len(numbers)):
            whole, number = as_whole(wholes[place]), float(numbers[place]) + 0.0  # turns −0.0 into 0.0
            if whole != as_whole(number):  # a float has only 53 bits
                key = combine(key, whole)
            key = combine(key, as_word(number))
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
