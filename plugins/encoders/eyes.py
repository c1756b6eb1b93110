import math
from dataclasses import dataclass
from typing import Any

from rlkit import Array, Encoder, bin_of, compiled, setting


@compiled
@dataclass(frozen=True)
class Eyes(Encoder):
    """The article's input layer and its fixed second layer: left against right, for each colour."""

    name = "eyes"
    lossless = False
    needs = {"light": "eyes that see green and red"}
    weight: float = setting(low=-100, high=100)
    bins: int = setting(low=1, high=1000)

    def inputs(self, state: Any) -> tuple[float, float, float, float]:
        green_left, green_right, red_left, red_right = self.game.light(state)
        return _fire(green_left), _fire(green_right), _fire(red_left), _fire(red_right)

    def contrasts(self, state: Any) -> tuple[float, ...]:
        green_left, green_right, red_left, red_right = self.inputs(state)
        return green_left - green_right, red_left - red_right

    @property
    def feature_count(self) -> int:
        return 2 * len(self.contrasts(self.game.example))

    @property
    def feature_names(self) -> list[str]:
        names = [f"{colour} {side}" for colour in ("green", "red", "brown") for side in ("left", "right")]
        return names[: self.feature_count]

    def features(self, state: Any, out: Array) -> None:
        for colour, contrast in enumerate(self.contrasts(state)):
            out[2 * colour] = _fire(self.weight * contrast)
            out[2 * colour + 1] = -out[2 * colour]

    def key(self, state: Any) -> int:
        key = 0
        for contrast in self.contrasts(state):
            key = key * self.bins + self.bin(contrast)
        return key

    def bin(self, contrast: float) -> int:
        """The root gives faint, distant light bins of its own."""
        return bin_of(math.copysign(math.sqrt(abs(contrast)), contrast), -1.0, 1.0, self.bins)

    def describe(self, state: Any) -> str:
        bins = zip(("green", "red", "brown"), map(self.bin, self.contrasts(state)))
        return ", ".join(f"{colour} bin {number}" for colour, number in bins)


def _fire(total: float) -> float:
    return math.tanh(total) if total else 0.0  # an eye is dark most of the time
