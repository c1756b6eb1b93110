"""The report of a sweep."""

import collections
import functools
import statistics
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from rlkit.compiler.choice import compiling
from rlkit.config.registry import NO_SEARCH
from rlkit.contracts.picture import Grid, Scene
from rlkit.display.answer import answer_of
from rlkit.display.comparison import bars_of, differing, typical_episodes
from rlkit.display.figures import as_certain, bar_spans
from rlkit.display.meanings import Metric
from rlkit.display.playback import pace
from rlkit.display.ranking import has_goal, legend, metric_in, name_of, ranking, settings_of
from rlkit.display.report.charts import MOST_CURVES, Chart
from rlkit.display.report.curves import Columns, spread
from rlkit.display.report.heat import Heat, patches
from rlkit.display.report.learned import Learned, learned
from rlkit.display.report.observation_maps import observation_maps
from rlkit.display.report.pages import render
from rlkit.display.report.progress import Levels, Logs, axis_of, levels_of, progress_charts, random_grade
from rlkit.display.report.svg import reel
from rlkit.errors import BadInput
from rlkit.grading.solver import model_of
from rlkit.runs.commands import reproducing
from rlkit.runs.run import Run
from rlkit.storage.files import read_columns
from rlkit.sweeps.summary import Row, Summary
from rlkit.training.players import examined

MOST_TYPICAL = 6  # jobs whose play is shown


class Section(NamedTuple):
    """The jobs on one game."""

    game: str
    note: str
    charts: list[Chart]
    heats: list[Heat]
    command: str
    maps: list[Heat]
    bars: list[Any]
    typical: Learned
    reels: dict[str, Any]


def _heat(rows: list[Row], metric: str, numbers: list[float], text: Callable[[float], str]) -> Heat:
    choices = differing(rows)
    down, across, *others = sorted(choices, key=lambda key: -len(choices[key]))
    cells = collections.defaultdict(list)
    for row, number in zip(rows, numbers):
        cells[row.varied[down], row.varied[across]].append(number)
    means = [[statistics.fmean(cells.get((y, x), [np.nan])) for x in choices[across]] for y in choices[down]]
    shaded = patches(np.array(means), text)
    note = "Darker is higher." + f" Means over {', '.join(others)}." * bool(others)
    return Heat(f"Heat map: {metric}", note, down, across, choices[across], list(zip(choices[down], shaded)))


def _heats(rows: list[Row]) -> list[Heat]:
    if len(differing(rows)) < 2:
        return []
    score, scores = rows[0].score, [row.metrics[row.score] for row in rows]
    usual = sorted(scores, key=lambda each: (each.high or 0) - (each.low or 0))[len(scores) // 2]
    heats = [
        _heat(rows, score, [each.mean for each in scores], functools.partial(as_certain, metric_in(rows, score), usual))
    ]
    if has_goal(rows) and any(row.goal_steps for row in rows):
        steps = [np.nan if row.goal_steps is None else row.goal_steps for row in rows]
        heats.append(_heat(rows, "training steps until the goal was met", steps, "{:,.0f}".format))
    return heats


def _from_leader(summary: Summary, rows: list[Row]) -> tuple[Levels, str, list[Heat]]:
    """The baselines, if they hold for all these jobs; the best job's command; and the maps of its policy."""
    configs = [summary.plan.jobs[row.number].config or {} for row in rows]
    same_game = all(config.get(key) == configs[0].get(key) for config in configs for key in ("game", "grade_on"))
    levels: Levels = {}
    command, maps = "", list[Heat]()
    with suppress(BadInput):  # its plugins are not installed, or its game is sealed: the curves need neither
        run = Run.open(summary.path / rows[0].folder, summary.brought.get(rows[0].folder, {}))
        command = reproducing(run.setup)
        with compiling(run.setup.mode):
            levels = levels_of(run, random_grade(run)) if same_game else {}
            maps = observation_maps(examined(run.agent, run.setup, run.seed))
    return levels, command, maps


def _typical(summary: Summary, rows: list[Row]) -> tuple[Learned, dict[str, Any]]:
    """Each job's way over a map or through a scene. Where other things move too, it is a replay."""
    charts, stills, reels = [], [], {}
    for label, run, shown in typical_episodes(summary, rows) if 1 < len(rows) <= MOST_TYPICAL else ():
        picture = shown[0].picture
        if isinstance(picture, str) or not picture.focus or (isinstance(picture, Grid) and len(picture.rows) < 2):
            break
        with compiling(run.setup.mode):
            if isinstance(picture, Scene) and model_of(run.setup.exam_game):
                reels[label] = reel(shown, pace(picture, 1))
                continue
            found = learned(run.examined, {"": shown})
        charts += [each._replace(title=label, note=f"{shown[-1].status} {each.note}") for each in found.charts]
        stills += [each._replace(title=label) for each in found.stills if isinstance(picture, Scene)]
    return Learned(charts, stills), reels


def _bars(summary: Summary, rows: list[Row]) -> Iterator[tuple[Metric, float, list[Any]]]:
    for shown in bars_of(summary, rows):
        zero, lengths = bar_spans(shown.numbers, shown.reach)
        yield shown.metric, zero, list(zip(shown.labels, shown.texts, lengths))


def _section(summary: Summary, game: str, rows: list[Row]) -> Section:
    keys, (levels, command, maps) = list(differing(rows)), _from_leader(summary, rows)
    places = spread(len(rows), MOST_CURVES)
    drawn = {f"job {rows[at].number} {name_of(rows[at], keys) * bool(keys)}".strip(): rows[at] for at in places}

    def columns(name: str) -> dict[str, Columns]:
        files = {label: summary.path / row.folder / name for label, row in drawn.items()}
        return {label: read_columns(file) for label, file in files.items() if name == "curves.csv" or file.exists()}

    along = axis_of(*(summary.plan.jobs[row.number].config or {} for row in drawn.values()))
    goal_steps = {label: row.goal_steps for label, row in drawn.items() if has_goal(rows)}
    logs = Logs(columns("curves.csv"), columns("episodes.csv"), goal_steps)
    charts = progress_charts(summary.shown_metrics(), logs, levels, along, functools.partial(metric_in, rows))
    note = f"The curves are {len(drawn)} of {len(rows):,} jobs, evenly spread from best to worst."
    searches = any(row.result["config"].get("search", {}).get("name", NO_SEARCH) != NO_SEARCH for row in rows)
    note = note * (len(drawn) < len(rows)) + " Unlike the table, the curves are graded without search." * searches
    typical, reels = _typical(summary, rows)
    maps = [] if typical.charts else maps
    return Section(game, note, charts, _heats(rows), command, maps, [*_bars(summary, rows)], typical, reels)


def sweep_page(summary: Summary) -> str:
    headings, lines = ranking(summary)
    return render(
        "sweep.html",
        summary=summary,
        title=f"A sweep over {', '.join(summary.varied)}" if summary.varied else "A sweep",
        answer=answer_of(summary),
        headings=headings,
        lines=lines,
        legend=legend(summary) if summary.ranked else [],
        others=[(row, settings_of(row)) for row in summary.others],
        sections=[_section(summary, game, rows) for game, rows in summary.groups.items()],
    )
