"""What a sweep's pictures show, in the terminal and in the report: its jobs' figures, and their ways."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from rlkit.compiler.choice import compiling
from rlkit.display.figures import briefly
from rlkit.display.meanings import Metric
from rlkit.display.playback import STORED_STEPS, Frame, frames
from rlkit.display.ranking import GOAL_STEPS, has_goal, metric_in, name_of
from rlkit.errors import BadInput
from rlkit.runs.run import Run
from rlkit.sweeps.summary import Row, Summary

MOST_BARS = 16


class Bars(NamedTuple):
    metric: Metric
    labels: list[str]
    numbers: list[float]
    texts: list[str]

    @property
    def reach(self) -> float:
        return float(self.metric.is_share)


class Typical(NamedTuple):
    """One episode of a job's middle seed."""

    label: str
    run: Run
    frames: list[Frame]


def differing(rows: list[Row]) -> dict[str, list[str]]:
    """The settings that differ among these jobs, each with its values in the order in which they were swept."""
    rows = sorted(rows, key=lambda row: row.number)
    choices = {key: list(dict.fromkeys(row.varied[key] for row in rows)) for key in rows[0].varied}
    return {key: values for key, values in choices.items() if len(values) > 1}


def _until_goal(rows: list[Row], labels: list[str]) -> Bars:
    steps = [row.goal_steps for row in rows]
    never = 1.25 * max(each or 1 for each in steps)
    texts = ["never" if each is None else f"{each:,.0f}" for each in steps]
    metric = Metric("steps until the goal was met", "for half of the seeds; the shorter the bar, the sooner")
    return Bars(metric, labels, [never if each is None else each for each in steps], texts)


def bars_of(summary: Summary, rows: list[Row]) -> Iterator[Bars]:
    """The most telling first. There are none if there is nothing to compare, or too much."""
    if not 1 < len(rows) <= MOST_BARS:
        return
    labels = [name_of(row, list(differing(rows))) for row in rows]
    if GOAL_STEPS in (summary.plan.answer or "") and has_goal(rows):
        yield _until_goal(rows, labels)
    for name in dict.fromkeys([rows[0].score, *summary.shown_metrics()]):
        if all(name in row.metrics for row in rows):
            metric, found = metric_in(rows, name), [row.metrics[name] for row in rows]
            yield Bars(metric, labels, [each.mean for each in found], [briefly(metric, each) for each in found])


def typical_episodes(summary: Summary, rows: list[Row]) -> Iterator[Typical]:
    """In a game for one. They end where a job's code is not at hand."""
    with suppress(BadInput):
        for row in rows:
            middle = np.argsort(row.values["return"], kind="stable")[row.seeds // 2]
            given = summary.brought.get(row.folder, {}) | {"seed": row.result["runs"][middle]["seed"]}
            if (run := Run.open(summary.path / row.folder, given)).players != 1 or not run.setup.game.copyable:
                return
            with compiling(run.setup.mode):
                shown = list(frames(run.examined, 0, 1, STORED_STEPS))
            yield Typical(name_of(row, list(differing(rows))), run, shown)
