"""A sweep's jobs side by side, ranked."""

import itertools
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from rlkit.compiler.primitives import Array
from rlkit.errors import BadInput, did_you_mean
from rlkit.grading.grader import VALUE_ERROR
from rlkit.grading.intervals import VERSUS, Estimate
from rlkit.runs.run import score_name
from rlkit.storage.files import csv_rows, replacing
from rlkit.sweeps import statistics
from rlkit.sweeps.plan import FAILURE, Job, Plan


@dataclass
class Row:
    number: int
    folder: str
    varied: dict[str, str]
    status: str  # done, skipped, failed or unfinished
    reason: str = ""
    game: str = ""
    seeds: int = 0
    exact: bool = False
    goal: dict[str, float] = field(default_factory=dict)
    values: dict[str, Array] = field(default_factory=dict)  # of each metric, over the seeds
    metrics: dict[str, Estimate] = field(default_factory=dict)
    goal_steps: float | None = None
    never: int = 0  # seeds that never met the goal
    score: str = ""  # the metric that it is ranked by
    result: dict[str, Any] = field(default_factory=dict)
    rank: int | None = None  # among the jobs on the same game


def _row(number: int, job: Job, sweep: Path) -> Row:
    known, failure = (number, job.folder, job.varied), sweep / job.folder / FAILURE
    if job.skipped:
        return Row(*known, "skipped", job.skipped)
    try:
        result = job.result(sweep)
    except BadInput as error:
        return Row(*known, "failed", str(error).partition("\n")[0])
    if result is None and failure.exists():
        return Row(*known, "failed", failure.read_text("utf-8").partition("\n")[0])
    if result is None:
        return Row(*known, "unfinished")
    runs, game = result["runs"], job.varied.get("game.id") or job.varied.get("game", "")
    row = Row(*known, "done", "", game, len(runs), all(run["metrics"]["exact"] for run in runs), result["goal"])
    row.result = result
    row.values, row.score = statistics.metric_values(runs), score_name(result)
    row.values["steps_taken"] = np.array([run["steps"] for run in runs], float)
    row.metrics = {name: statistics.estimate(result, name, values) for name, values in row.values.items()}
    row.goal_steps, row.never = statistics.goal_steps(runs)
    return row


def _ranked_by(show: list[str], rows: list[Row]) -> tuple[str, int]:
    """The metric, and −1 if the lowest comes first, as "-name" asks."""
    wanted = [*show[:1], rows[0].score, "return"]
    chosen = next(name for name in wanted if all(name.lstrip("-") in row.metrics for row in rows))
    return chosen.lstrip("-"), -1 if chosen.startswith("-") or chosen == VALUE_ERROR else 1


def merit(job: Job, sweep: Path, show: list[str]) -> float:
    """The higher, the better the job ranks."""
    if (row := _row(0, job, sweep)).status != "done":
        return -math.inf
    score, sign = _ranked_by(show, [row])
    return sign * row.metrics[score].mean


class Summary:
    """`groups` holds the finished jobs of each game, best first: scores on different games do not compare."""

    def __init__(self, path: Path, brought: dict[str, dict[str, Any]] | None = None) -> None:
        self.path, self.plan = path, Plan.read(path)
        self.brought = brought or {}  # for a job's folder: the plugins that were given as code
        rows = [_row(number, job, path) for number, job in enumerate(self.plan.jobs)]
        self.varied = list(rows[0].varied) if rows else []
        self.others = [row for row in rows if row.status != "done"]
        self.groups: dict[str, list[Row]] = {}
        for row in rows:
            if row.status == "done":
                self.groups.setdefault(row.game, []).append(row)
        self.notes = [note for game, group in self.groups.items() if (note := self._rank(game, group))]
        self.ranked = list(itertools.chain(*self.groups.values()))
        known = {name: None for row in self.ranked for name in row.metrics}
        for name in (name.lstrip("-") for name in self.plan.show):
            if known and name not in known:
                self.notes.append(f"`show` names {name}, which no job has. {did_you_mean(name, known)}")

    def _rank(self, game: str, group: list[Row]) -> str | None:
        score, sign = _ranked_by(self.plan.show, group)
        group.sort(key=lambda row: (-sign * round(row.metrics[score].mean, 12), row.never, row.goal_steps or 0))
        for rank, row in enumerate(group, 1):
            row.rank, row.score = rank, score
        is_certain = all(row.exact and not row.result.get("wording", {}).get("trains", True) for row in group[:2])
        if (
            len(group) < 2
            or is_certain
            or statistics.are_distinguishable(group[0].values[score], group[1].values[score])
        ):
            return None
        few = min(group[0].seeds, group[1].seeds)
        advice = f" with {few} seed{'s' * (few > 1)}; try seeds=20" if few < 5 else ""
        return f"{f'On {game}, the' if game else 'The'} leader is not distinguishable from the next in {score}{advice}."

    def shown_metrics(self) -> list[str]:
        """The experiment's choice, or else the scores, the goals and the return."""
        own = [name for row in self.ranked for name in (row.score, *row.goal)] + ["return"]
        if len(opponents := {row.result.get("opponent") for row in self.ranked} - {None}) == 1:
            own += [f"{result}{name}" for name in opponents for result in VERSUS]
        wanted = [name.lstrip("-") for name in self.plan.show] or own
        names = dict.fromkeys([*wanted, *(row.score for row in self.ranked)])
        return [name for name in names if any(name in row.metrics for row in self.ranked)]

    def lines(self) -> list[list[Any]]:
        """Those of summary.csv, the heading first."""
        names = list(dict.fromkeys(name for row in self.ranked for name in row.metrics))
        sampled = {name for row in self.ranked for name, each in row.metrics.items() if each.episodes}
        parts = {name: ("", "_low", "_high", "_episodes")[: 3 + (name in sampled)] for name in names}
        columns = [f"{name}{part}" for name in names for part in parts[name]]
        head = ["rank", "job", *self.varied, "status", "seeds_run", "exact", "score", "score_iqm"]
        lines: list[list[Any]] = [[*head, "goal_steps", "goal_never", *columns, "reason"]]
        for row in (*self.ranked, *self.others):
            figures: list[Any] = [None] * 6
            if row.status == "done":
                iqm = statistics.interquartile_mean(row.values[row.score])
                figures = [row.seeds, row.exact, row.score, iqm, row.goal_steps, row.never if row.goal else None]
            estimates = [part for name in names for part in row.metrics.get(name, [None] * 4)[: len(parts[name])]]
            lines.append([row.rank, row.folder, *row.varied.values(), row.status, *figures, *estimates, row.reason])
        return lines

    def write_csv(self) -> None:
        with replacing(self.path / "summary.csv") as file:
            file.write(csv_rows(self.lines()))
