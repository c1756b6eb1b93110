"""From the columns of curves.csv and episodes.csv to means over the seeds."""

from typing import NamedTuple

import numpy as np

from rlkit.compiler.primitives import Array
from rlkit.grading.intervals import of_mean

Columns = dict[str, Array]
MOST_POINTS = 120


class Curve(NamedTuple):
    x: Array
    mean: Array
    low: Array
    high: Array


def spread(count: int, most: int = MOST_POINTS) -> Array:
    """Places among `count`, evenly from the first to the last."""
    return np.unique(np.linspace(0, count - 1, most).round().astype(int))


def _averaged(x: Array, places: Array, values: Array, metric: str) -> Curve:
    """The mean of the values at each place in `x`, with the interval that a table would give it."""
    known = np.isfinite(values)
    order = np.argsort(places[known], kind="stable")
    filled, firsts = np.unique(places[known][order], return_index=True)
    found = [of_mean(each, metric) for each in np.split(values[known][order], firsts[1:]) if len(each)]
    ends = [[each.mean if end is None else end for end in each[:3]] for each in found]
    return Curve(x[filled], *np.reshape(ends, (-1, 3)).T)


def over_training(curves: Columns, metric: str, along: str = "steps") -> Curve:
    """At the points of the seed that took the most steps. A seed that stopped earlier keeps its last grade."""
    starts = np.flatnonzero(np.diff(curves["seed"])) + 1
    if not len(starts) and f"{metric}_low" in curves:  # one seed, whose grades are sampled
        mean, low, high = (curves[f"{metric}{part}"] for part in ("", "_low", "_high"))
        kept = spread(len(mean))
        return Curve(*(part[kept] for part in (curves[along], mean, np.fmin(low, mean), np.fmax(high, mean))))
    seeds = list(zip(np.split(curves[along], starts), np.split(curves[metric], starts)))
    x = max((steps for steps, _ in seeds), key=lambda steps: steps[-1])
    x = x[spread(len(x))]
    lines = [
        np.interp(x, steps[known], values[known], left=np.nan)
        for steps, values in seeds
        if (known := np.isfinite(values)).any()
    ]
    return _averaged(x, np.tile(np.arange(len(x)), len(lines)), np.ravel(lines), metric)


def by_episode(episodes: Columns, metric: str, block: int) -> Curve:
    """Each seed's episodes count in blocks of this many."""
    places = (episodes["episode"].astype(int) - 1) // block
    starts = np.flatnonzero(np.diff(places, prepend=-1) | (np.diff(episodes["seed"], prepend=-1) != 0))
    means = np.add.reduceat(episodes[metric], starts) / np.diff(starts, append=len(places))
    middles = np.bincount(places, episodes["episode"]) / np.bincount(places)
    return _averaged(middles, places[starts], means, metric)


def episodes_by_steps(episodes: Columns) -> Curve:
    """How many episodes were over after how many steps, on average."""
    lengths = by_episode(episodes, "length", 1)
    kept = spread(len(lengths.x) + 1, 4 * MOST_POINTS)
    steps, count = np.append(0, lengths.mean.cumsum())[kept], np.append(0, lengths.x)[kept]
    return Curve(steps, count, count, count)


def readable_range(curves: list[Curve]) -> tuple[float, float] | None:
    """Limits that leave out a few extreme points, or None if they do no harm."""
    means = np.concatenate([curve.mean for curve in curves])
    low, high = np.quantile(means, [0.03, 0.97])
    span = high - low
    if span == 0 or np.ptp(means) < 4 * span:
        return None
    return float(max(means.min(), low - span / 4) - span / 20), float(min(means.max(), high + span / 4) + span / 20)
