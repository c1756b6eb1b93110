"""Maxima with fair ties, schedules and bins."""

import math

from rlkit.basics.random import Random
from rlkit.compiler.primitives import Array, items


def highest(values: Array) -> float:
    best, numbers = -math.inf, items(values)
    for place in range(len(numbers)):
        best = numbers[place] if numbers[place] > best else best
    return best


def count_of(values: Array, wanted: float) -> int:
    count, numbers = 0, items(values)
    for place in range(len(numbers)):
        count += numbers[place] == wanted
    return count


def pick_highest(values: Array, rng: Random) -> int:
    """The place of a highest value; every tie has the same chance."""
    best, count, numbers = -math.inf, 0, items(values)
    for place in range(len(numbers)):
        value = numbers[place]
        count = count * (value <= best) + (value >= best)
        best = value if value > best else best
    tie = rng.below(count)
    # Counting, not searching: a loop that stops at a random place is mispredicted every time.
    passed = ties = 0
    for place in range(len(numbers) - 1):
        ties += numbers[place] == best
        passed += ties <= tie
    return passed


def pick(chances: Array, rng: Random) -> int:
    """A place, drawn with these chances."""
    luck, choice, shares = rng.bits(32) * 2.0**-32, 0, items(chances)
    for place in range(len(shares)):
        choice = max(choice, place * ((luck >= 0) & (shares[place] > 0)))  # a branch would be mispredicted
        luck -= shares[place]
    return choice


def fade(start: float, end: float | None, progress: float) -> float:
    """`start` at progress 0, `end` from progress 1 on, and a straight line between. No end, no change."""
    if end is None:
        return start
    return start + (end - start) * (1.0 if progress > 1.0 else progress)


def bin_of(number: float, low: float, high: float, count: int) -> int:
    """Which of `count` equal bins from `low` to `high` a number falls in; the outer two take the rest."""
    if number <= low:
        return 0
    return count - 1 if number >= high else min(int((number - low) / (high - low) * count), count - 1)
