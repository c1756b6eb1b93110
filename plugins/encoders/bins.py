import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rlkit import Array, BadInput, Encoder, as_floats, bin_of, combine, compiled, setting


class Scale(NamedTuple):
    """For each number of the observation."""

    low: Array
    high: Array
    bins: Array
    is_cut: Array  # False where each whole number has a bin to itself


@compiled
@dataclass(frozen=True)
class Bins(Encoder):
    """Each number of the observation, cut into equal bins."""

    name = "bins"
    lossless = False
    bins: int = setting(low=1, high=1_000_000, suggested=True)
    low: list[float] | None = setting()
    high: list[float] | None = setting()

    def _ranges(self, game: Any) -> list[tuple[float, float]]:
        numbers = game.observation
        for name, given in (("low", self.low), ("high", self.high)):
            if given is not None and len(given) != len(numbers):
                names = ", ".join(number.name for number in numbers[:8])
                raise BadInput(f"encoder.{name} needs {len(numbers)} numbers, one each for {names}.")
        ranges = list(zip(self.low or [each.low for each in numbers], self.high or [each.high for each in numbers]))
        if any(low > high for low, high in ranges):
            raise BadInput("Each number in encoder.low must be below its partner in encoder.high.")
        return ranges

    def misfit(self, game: Any) -> str | None:
        for number, (low, high) in zip(game.observation, self._ranges(game)):
            if not math.isfinite(high - low):
                return f"a range for '{number.name}' (give encoder.low=[…] and encoder.high=[…])"
            is_uncut = number.kind == "label" or (number.kind == "whole" and high - low < self.bins)
            if is_uncut and max(-low, high) >= 2**51:  # the bins' edges are floats
                return f"smaller numbers for '{number.name}', below 2**51"
        return None

    @cached_property
    def scale(self) -> Scale:
        bounds = self.game.bounds
        low, high = np.array(self._ranges(self.game), float).T
        is_cut = bounds.is_real | ((high - low + 1 > self.bins) & ~bounds.is_label)
        margin = np.where(bounds.is_real, 0.0, 0.5)
        return Scale(low - margin, high + margin, np.where(is_cut, self.bins, high - low + 1).astype(np.int64), is_cut)

    def key(self, state: Any) -> int:
        numbers, key = as_floats(self.game.observe(state)), 0
        low, high, bins, _ = self.scale
        for place in range(len(numbers)):
            key = combine(key, bin_of(numbers[place], low[place], high[place], bins[place]))
        return key

    def describe(self, state: Any) -> str:
        """Each number, or the edges of its bin. The outer bins reach further."""
        texts = []
        for number, low, high, bins, is_cut in zip(self.game.observe(state), *self.scale):
            width = (high - low) / bins
            edge = low + width * bin_of(number, low, high, bins)
            texts.append(f"{round(edge, 9) + 0:.3g} to {round(edge + width, 9) + 0:.3g}" if is_cut else f"{number:g}")
        return ", ".join(texts)
