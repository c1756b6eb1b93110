from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rlkit import Array, Index, as_floats, bin_of, combine, compiled, items, setting
from rlkit_plugins.encoders.bins import Bins


@compiled
@dataclass(frozen=True)
class Tiles(Bins):
    """Tile coding: several grids of bins, each a little shifted, whose values add up."""

    name = "tiles"
    tilings: int = setting(low=1, high=32)

    @cached_property
    def key_count(self) -> int:  # type: ignore[override]
        return self.tilings

    @cached_property
    def shifted(self) -> tuple[Array, Array, Array]:
        """Each tiling's lows and highs, and the bins. Shifts go by 1, 3, 5, …, lest they line up diagonally."""
        low, high, bins, is_cut = self.scale
        width = (high - low) / bins * is_cut
        shift = np.outer(range(self.tilings), range(1, 2 * len(low), 2)) % self.tilings / self.tilings * width
        return low - shift, high + width - shift, bins + is_cut

    def rows(self, state: Any, index: Index, insert: bool) -> Array:
        numbers, rows = as_floats(self.game.observe(state)), np.zeros(self.tilings, np.uint32)
        lows, highs, bins = self.shifted[0], self.shifted[1], items(self.shifted[2])
        for tiling in range(self.tilings if index.in_use else 0):
            key, low, high = combine(0, tiling), items(lows[tiling]), items(highs[tiling])
            for place in range(len(numbers)):
                key = combine(key, bin_of(numbers[place], low[place], high[place], bins[place]))
            rows[tiling] = index.row(key, insert)
        return rows

    def describe(self, state: Any) -> str:
        """A state has several rows, so each line is a state that brought a new one."""
        return str(self.game.describe(state))
