"""Random numbers and hashes."""

import math
from typing import Any

from rlkit.compiler.marks import Memory
from rlkit.compiler.primitives import as_words, scramble, wrapping

GOLDEN = 0x9E3779B97F4A7C15 - 2**64


def combine(digest: int, word: int) -> int:
    """A 64-bit hash of one more number."""
    return scramble(wrapping(int(digest), GOLDEN, wrapping(int(word), 1, GOLDEN)), 64)


def digest(state: Any) -> int:
    """A 64-bit hash of all that a state holds."""
    result = 0
    for word in as_words(state):
        result = combine(result, word)
    return result


class Random(Memory):
    """SplitMix64. Unlike NumPy's generators it inlines into the loop, and its state is one number."""

    def __init__(self, seed: int, stream: int = 0) -> None:
        self.state = combine(combine(0, seed), stream)

    def bits(self, count: int) -> int:
        """A whole number of `count` random bits, 63 at most."""
        self.state = wrapping(self.state, 1, GOLDEN)
        return scramble(self.state, count)

    def random(self) -> float:
        """A number from 0 up to, but not including, 1."""
        return self.bits(53) * 2.0**-53

    def below(self, count: int) -> int:
        """One of 0, 1, … count − 1, for a count below 2³¹."""
        return self.bits(32) * count >> 32

    def uniform(self, low: float, high: float) -> float:
        return low + (high - low) * self.random()

    def normal(self) -> float:
        """A number from the standard normal distribution."""
        return math.sqrt(-2 * math.log(1 - self.random())) * math.cos(math.tau * self.random())
