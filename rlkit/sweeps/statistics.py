"""Statistics over seeds. SciPy takes long to import, so it comes in only where there is something to do."""

import math
from typing import Any, NamedTuple

import numpy as np

from rlkit.machine.primitives import Array

RESAMPLES = 2000
LEVEL = 0.95


class Estimate(NamedTuple):
    """A mean with its 95% bootstrap interval. One seed gives no interval."""

    mean: float
    low: float | None
    high: float | None


def _batch(values: Array) -> int:
    return max(1, 2_000_000 // values.size)


def estimate(values: Array) -> Estimate:
    if len(values) == 1 or values.min() == values.max():
        edge = None if len(values) == 1 else float(values[0])
        return Estimate(float(values[0]), edge, edge)
    from scipy import stats

    interval = stats.bootstrap(
        (values,), np.mean, n_resamples=RESAMPLES, batch=_batch(values), confidence_level=LEVEL,
        method="percentile", rng=np.random.default_rng(0),
    ).confidence_interval  # fmt: skip
    return Estimate(float(values.mean()), float(interval.low), float(interval.high))


def interquartile_mean(values: Array) -> float:
    if len(values) < 4:
        return float(values.mean())
    from scipy import stats

    return float(stats.trim_mean(values, 0.25))


def are_distinguishable(one: Array, other: Array) -> bool:
    """By a permutation test of the means, which unlike the bootstrap is not overconfident with few seeds."""
    if min(len(one), len(other)) < 2 or one.mean() == other.mean():
        return False
    from scipy import stats

    def difference(a: Any, b: Any, axis: int) -> Any:
        return np.mean(a, axis=axis) - np.mean(b, axis=axis)

    test = stats.permutation_test(
        (one, other),
        difference,
        vectorized=True,
        n_resamples=RESAMPLES,
        batch=_batch(one),
        rng=np.random.default_rng(0),
    )
    return bool(test.pvalue < 1 - LEVEL)


def metric_values(runs: list[dict[str, Any]]) -> dict[str, Array]:
    """Each metric that all seeds have, over the seeds."""
    names = [name for name in runs[0]["metrics"] if all(name in run["metrics"] for run in runs)]
    return {name: np.array([run["metrics"][name] for run in runs], float) for name in names if name != "exact"}


def goal_steps(runs: list[dict[str, Any]]) -> tuple[float | None, int]:
    """The median steps until the goal was first met (None if half never met it), and how many never did."""
    steps = [math.inf if run["goal_steps"] is None else run["goal_steps"] for run in runs]
    median = float(np.median(steps))
    return median if math.isfinite(median) else None, steps.count(math.inf)
