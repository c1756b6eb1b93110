"""Statistics over seeds. SciPy takes long to import, so it comes in only where there is something to do."""

import math
from typing import Any

import numpy as np

from rlkit.compiler.primitives import Array
from rlkit.grading.intervals import LEVEL, Estimate, is_yes_or_no, of_count, of_mean

RESAMPLES = 2000


def _sample(result: dict[str, Any], run: dict[str, Any], metric: str) -> Estimate:
    """One seed's figure. Release 0.1 kept no intervals, and its numbers of episodes follow from the config."""
    value, config = float(run["metrics"].get(metric, math.nan)), result["config"]
    if "samples" in run or run["metrics"]["exact"] or metric == "optimal_return" or metric.startswith("training_"):
        return Estimate(value, **run.get("samples", {}).get(metric, {}))
    is_rivals = metric.endswith(f"_vs_{config['rival']}")
    return Estimate(value, episodes=min(config["grade_episodes"], 20) if is_rivals else config["grade_episodes"])


def estimate(result: dict[str, Any], metric: str, values: Array) -> Estimate:
    """The mean of a metric's `values` over the seeds of a result. Their spread includes the luck of sampling."""
    samples = [_sample(result, run, metric) for run in result["runs"]]
    counts = [sample.episodes for sample in samples if sample.episodes]
    if len(values) == 1:
        return samples[0]._replace(mean=float(values[0]))
    is_flat = counts and is_yes_or_no(metric) and values.min() == values.max()
    found = of_count(values[0] * sum(counts), sum(counts)) if is_flat else of_mean(values, metric)
    return found._replace(episodes=min(counts, default=None))


def interquartile_mean(values: Array) -> float:
    if len(values) < 4:
        return float(values.mean())
    from scipy import stats

    return float(stats.trim_mean(values, 0.25))


def are_distinguishable(one: Array, other: Array) -> bool:
    """By a permutation test of the means, which assumes nothing about their distribution."""
    if min(len(one), len(other)) < 2 or one.mean() == other.mean():
        return False
    from scipy import stats

    def difference(a: Any, b: Any, axis: int) -> Any:
        return np.mean(a, axis=axis) - np.mean(b, axis=axis)

    options: Any = {"n_resamples": RESAMPLES, "batch": max(1, 2_000_000 // one.size), "rng": np.random.default_rng(0)}
    test = stats.permutation_test((one, other), difference, vectorized=True, **options)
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
