"""Maxima with fair ties, chances, schedules and bins."""

import math

import numpy as np

from rlkit.basics.random import Random
from rlkit.compiler.primitives import Array, items

FINE, FAR = 128, 32  # `POWERS` of e has so many entries for each unit, from minus to plus this many units
POWERS = np.array([0.0, *(math.exp(place / FINE - FAR) for place in range(1, 2 * FINE * FAR + 1))])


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
    for place in range(len(shares) - 1):
        luck -= shares[place]
        choice += luck >= 0  # a branch would be mispredicted
    while choice and not shares[choice] > 0:  # rounding has left some luck over
        choice -= 1
    return choice


def _exp(power: float) -> float:
    """To 9 digits between −FAR and FAR, and 0 below. A call of `math.exp` takes a third of a policy's step."""
    fine = FINE * (power + FAR)
    fine = 0.0 if fine < 0 else fine  # NaN stays NaN
    place = int(fine if fine < 2 * FINE * FAR else 2 * FINE * FAR) & 0xFFFF  # the mask spares a test for negatives
    rest = fine - place
    series = 1 + rest * (1 / FINE) + rest * rest * (1 / (2 * FINE**2) + rest * (1 / (6 * FINE**3)))
    return float(POWERS[place]) * series


def _weigh(values: Array, zero: float, out: Array) -> float:
    total, numbers = 0.0, items(values)
    for place in range(len(out)):
        out[place] = weight = _exp(numbers[place] - zero)
        total += weight
    return total


def softmax(values: Array, out: Array) -> None:
    """Write chances into `out` that are in proportion to exp(value). One below 1e-13 may come out as 0."""
    total = _weigh(values, 0.0, out)
    if not 0.25 < total < POWERS[-1]:
        total = _weigh(values, highest(values), out)
    share = 1 / total
    for place in range(len(out)):
        out[place] *= share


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
