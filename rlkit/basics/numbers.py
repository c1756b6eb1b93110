"""Maxima with fair ties, schedules and bins."""

import math

from rlkit.basics.random import Random
from rlkit.compiler.primitives import Array


def highest(values: Array) -> float:
    best = -math.inf
    for place in range(len(values)):
        best = values[place] if values[place] > best else best
    return best


def count_of(values: Array, wanted: float) -> int:
    count = 0
    for place in range(len(values)):
        count += int(values[place] == wanted)
    return count


def pick_highest(values: Array, rng: Random) -> int:
    """The place of a highest value; every tie has the same chance."""
    best, count = -math.inf, 0
    for place in range(len(values)):
        count = count * int(values[place] <= best) + int(values[place] >= best)
        best = values[place] if values[place] > best else best
    tie = rng.below(count)
    # Counting, not searching: a loop that stops at a random place is mispredicted every time.
    passed = ties = 0
    for place in range(len(values) - 1):
        ties += int(values[place] == best)
        passed += int(ties <= tie)
    return passed


def pick(chances: Array, rng: Random) -> int:
    """A place, drawn with these chances."""
    luck, choice = rng.bits(32) * 2.0**-32, 0
    for place in range(len(chances)):
        choice = max(choice, place * int((luck >= 0) & (chances[place] > 0)))  # a branch would be mispredicted
        luck -= chances[place]
    return choice


def fade(start: float, end: float | None, progress: float) -> float:
    """`start` at progress 0, `end` from progress 1 on, and a straight line between. No end, no change."""
    if end is None:
        return start
    return start + (end - start) * min(progress, 1.0)


def bin_of(number: float, low: float, high: float, count: int) -> int:
    """Which of `count` equal bins from `low` to `high` a number falls in; the outer two take the rest."""
    if number <= low:
        return 0
    return count - 1 if number >= high else min(int((number - low) / (high - low) * count), count - 1)
