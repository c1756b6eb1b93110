"""The charts of how learning went, for one run or for the jobs of a sweep."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from rlkit.contracts.game_tools import is_fast
from rlkit.display.meanings import Metric
from rlkit.display.report.charts import Chart, Scales, line_chart
from rlkit.display.report.curves import Columns, by_episode, episodes_by_steps, over_training, readable_range
from rlkit.grading.grader import Grader
from rlkit.grading.intervals import Estimate, of_mean
from rlkit.grading.ladder import DEPTH, FEW_GAMES
from rlkit.grading.sampled import Size
from rlkit.play.agent import at_random
from rlkit.runs.run import Run
from rlkit.training.graded_session import sample_size

Levels = dict[str, dict[str, Estimate]]  # for each metric: random, optimal or goal
WIDE = 30  # numbers of one sign that differ by this factor get a logarithmic axis
MOST_BLOCKS = 1500  # points in all the curves of a chart of episodes
RANDOM = Size(2000, 60_000)  # at least, where episodes cost little
MOST_DRAWS = 200
BANDS = "Bands are 95% intervals of the mean over the seeds."


def random_grade(run: Run) -> dict[str, Estimate]:
    """In a game that is drawn anew for each seed, the mean over the first seeds."""
    setup, size = run.setup, sample_size(run.setup)
    setup.require("game")
    size = RANDOM if setup.mode and is_fast(setup.game) and size.episodes < RANDOM.episodes else size
    grades = [
        Grader(at_random(setup.for_seed(seed).exam_game, setup.classes["learner"].has_policy), seed).measure(
            size, full=True
        )
        for seed in setup.seeds[: MOST_DRAWS if setup.draws_once else 1]
    ]
    means = {name: of_mean(np.array([each.metrics[name] for each in grades], float)) for name in grades[0].metrics}
    return means | (grades[0].samples if len(grades) == 1 else {})


def levels_of(run: Run, by_chance: dict[str, Estimate]) -> Levels:
    levels: Levels = {name: {"random": value} for name, value in by_chance.items()}
    optima = [each["metrics"].get("optimal_return") for each in run.runs]
    best: dict[str, Any] = {
        "optimal_moves": 1.0,
        "unbeatable": 1.0,
        "return": None if None in optima or run.result.get("states_look_alike") else np.mean(optima),
    }
    for name in {*best, *run.result["goal"]}:
        label, level = ("goal", run.result["goal"].get(name)) if best.get(name) is None else ("optimal", best[name])
        if level is not None:
            levels.setdefault(name, {})[label] = Estimate(level)
    return levels


def axis_of(*configs: dict[str, Any]) -> str:
    """What the learning curves of these runs are drawn over."""
    return "episodes" if all(config.get("evaluate_episodes") for config in configs) else "steps"


def _has_seeds(logs: Mapping[str, Columns]) -> bool:
    return any(np.ptp(columns["seed"]) for columns in logs.values())


def _sentence(metric: Metric) -> str:
    return f"{metric.meaning[:1].upper()}{metric.meaning[1:]}. "


def _stars(logs: Mapping[str, Columns], goal_steps: Mapping[str, float | None], along: str) -> dict[str, float]:
    """Where each curve first met the goal, in the units of its axis."""
    orders = {label: np.argsort(columns["steps"]) for label, columns in logs.items() if goal_steps.get(label)}
    return {
        label: float(np.interp(goal_steps[label] or 0, logs[label]["steps"][order], logs[label][along][order]))
        for label, order in orders.items()
    }


def learning_chart(
    shown: Metric, logs: Mapping[str, Columns], levels: Levels, along: str, goal_steps: Mapping[str, float | None]
) -> Chart:
    metric = shown.name
    curves = {label: over_training(columns, metric, along) for label, columns in logs.items() if metric in columns}
    own, stars = levels.get(metric, {}), _stars(logs, goal_steps, along)
    numbers = np.concatenate([*(curve.mean for curve in curves.values()), [level.mean for level in own.values()]])
    log_y = bool(numbers.max() <= -1 and numbers.min() < WIDE * numbers.max())
    longest = max((curve.x for curve in curves.values()), key=len)
    log_x = len(set(np.diff(longest[:-1]))) > 3 and longest[-1] > 1000
    scales = Scales(f"training {along}", shown, log_x, log_y)
    note = f"{_sentence(shown)}Graded without exploration. {BANDS * _has_seeds(logs)}"
    who = "half of the seeds had met the goal" if _has_seeds(logs) else "the goal was first met"
    note += f" The star marks when {who}." * bool(stars)
    counts = np.concatenate([columns.get("graded_episodes", []) for columns in logs.values()])
    if metric == DEPTH:
        note += f" Each depth is tried in up to {FEW_GAMES} games, so the line jumps about."
    elif len(counts := counts[np.isfinite(counts)]):
        sizes = " to ".join(f"{count:,.0f}" for count in np.unique([counts.min(), counts.max()]))
        note += f" Each grade is sampled from {sizes} episodes" + (
            "." if _has_seeds(logs) else ", and the band is its 95% interval."
        )
    return line_chart(f"Learning curve: {metric}", note, curves, own, scales, stars)


def _episode_metrics(logs: Mapping[str, Columns], own_score: bool) -> list[str]:
    """Those that change, and do not merely repeat the length."""

    def tells(name: str, columns: Columns) -> bool:
        is_length = name != "length" and np.array_equal(abs(columns[name]), columns["length"])
        return bool(np.ptp(columns[name])) and not is_length

    names = [name for columns in logs.values() for name in columns if tells(name, columns)]
    wanted = dict.fromkeys(sorted(names, key=lambda name: (name == "length", name != "return")))
    return [name for name in wanted if name not in ("seed", "episode") and (own_score or name != "return")]


def _episode_charts(logs: Mapping[str, Columns], own_score: bool, metric_of: Callable[[str], Metric]) -> list[Chart]:
    if not (logs := {label: columns for label, columns in logs.items() if columns}):
        return []
    longest = max(columns["episode"].max() for columns in logs.values())
    logged = int(max(columns["episode"][0] for columns in logs.values()))  # episodes in a row of the file
    block = logged * math.ceil(longest / logged * max(len(logs), 3) / MOST_BLOCKS)
    note = f"While training, exploration included. {BANDS * _has_seeds(logs)}"
    note += f" Each point is the mean of {block:,} episodes." * (block > 1)
    charts, metrics = [], _episode_metrics(logs, own_score)
    for metric in metrics:
        curves = {label: by_episode(columns, metric, block) for label, columns in logs.items() if metric in columns}
        shown = metric_of(metric)
        limits = None if shown.is_share else readable_range(list(curves.values()))
        scales = Scales("episode", shown, y_range=limits)
        clipped = " A few extreme points lie outside the chart." * bool(limits)
        charts.append(line_chart(f"Each episode: {metric}", _sentence(shown) + note + clipped, curves, {}, scales))
    if "length" in metrics and logged == 1:
        curves = {label: episodes_by_steps(columns) for label, columns in logs.items()}
        note = "The steeper the line, the shorter the episodes."
        charts.append(
            line_chart("Episodes against steps", note, curves, {}, Scales("training steps", Metric("episodes")))
        )
    return charts


class Logs(NamedTuple):
    """Each under its curve's label."""

    curves: Mapping[str, Columns]  # of curves.csv
    episodes: Mapping[str, Columns]
    goal_steps: Mapping[str, float | None]


def progress_charts(
    metrics: Iterable[str], logs: Logs, levels: Levels, along: str, metric_of: Callable[[str], Metric]
) -> list[Chart]:
    curves = logs.curves
    own_score = all("training_return" in columns for columns in curves.values())  # not so in self-play
    charts = _episode_charts(logs.episodes, own_score, metric_of)
    if charts and not any((np.diff(columns["seed"]) == 0).any() for columns in curves.values()):
        return charts  # each seed was graded only once
    graded = [name for name in metrics if any(name in columns for columns in curves.values())]
    graded = [name for name in graded if not name.startswith("training_")] or ["return"]
    return charts + [learning_chart(metric_of(name), curves, levels, along, logs.goal_steps) for name in graded]
