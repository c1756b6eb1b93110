"""95% intervals, by the same methods for seeds and for episodes, in tables and in charts."""

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from rlkit.compiler.primitives import Array

VERSUS = ("wins_vs_", "losses_vs_")
LEVEL = 0.95
Z = 1.959964  # the normal distribution's quantile for that level


class Estimate(NamedTuple):
    """A figure with its interval. An exact figure has none, and neither has a sample of one."""

    mean: float
    low: float | None = None
    high: float | None = None
    episodes: int | None = None  # how many it was sampled from; with several seeds, the fewest


def is_share(metric: str) -> bool:
    return metric == "optimal_moves" or metric.endswith("_share") or is_yes_or_no(metric)


def is_yes_or_no(metric: str) -> bool:
    """`unbeatable` is that for a seed, and a win or a loss for a game."""
    return metric == "unbeatable" or metric.startswith(VERSUS)


@functools.cache
def _student(count: int) -> float:
    from scipy.special import stdtrit  # it takes long to import, and an exact grade of one seed has no use for it

    return float(stdtrit(count - 1, (1 + LEVEL) / 2))


def _around(mean: float, error: float, count: int, metric: str) -> Estimate:
    reach = _student(count) * error if error > 1e-12 * abs(mean) else 0.0
    least, most = (0.0, 1.0) if is_share(metric) and 0 <= mean <= 1 else (-math.inf, math.inf)
    return Estimate(mean, max(mean - reach, least), min(mean + reach, most))


def of_count(successes: float, count: int) -> Estimate:
    """Wilson's interval for a share, which unlike Student's keeps a width when all or none succeed."""
    share, pull = successes / count, Z * Z / count
    middle, reach = share + pull / 2, math.sqrt(pull * share * (1 - share) + pull * pull / 4)
    low, high = (middle - reach) / (1 + pull), (middle + reach) / (1 + pull)
    return Estimate(share, low if successes else 0.0, high if successes < count else 1.0)


def of_mean(values: Array, metric: str = "") -> Estimate:
    """Student's t interval for the mean over seeds."""
    if len(values) == 1:
        return Estimate(float(values[0]))
    if metric == "unbeatable":
        return of_count(float(values.sum()), len(values))
    if values.min() == values.max():
        return Estimate(*[float(values[0])] * 3)  # type: ignore[arg-type]
    return _around(float(values.mean()), float(values.std(ddof=1)) / math.sqrt(len(values)), len(values), metric)


def of_batches(counts: Array, sums: Array, figures: Callable[[list[float]], dict[str, Any]]) -> dict[str, Estimate]:
    """Student's t interval for any `figures` of the means per episode, from each batch's episodes and sums.

    The jackknife leaves out one batch at a time. For a plain mean it gives the usual standard error.
    """
    counts, sums = counts[counts > 0], sums[counts > 0]
    episodes, total = int(counts.sum()), sums.sum(axis=0)
    whole = figures((total / episodes).tolist())
    if len(counts) == 1:
        return {name: Estimate(value, episodes=episodes) for name, value in whole.items()}
    parts = map(figures, ((total - sums) / (episodes - counts)[:, None]).tolist())
    spread = np.array([[part.get(name, whole[name]) for name in whole] for part in parts], float).std(axis=0)
    errors = (spread * math.sqrt(len(counts) - 1)).tolist()
    found = {name: _around(value, error, len(counts), name) for (name, value), error in zip(whole.items(), errors)}
    found |= {
        name: of_count(whole[name] * episodes, episodes) for name in whole if is_share(name) and whole[name] in (0, 1)
    }
    return {name: each._replace(episodes=episodes) for name, each in found.items()}
