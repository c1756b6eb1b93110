"""The report of a sweep."""

import collections
import functools
import statistics
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from rlkit.compiler.choice import compiling
from rlkit.display.ranking import legend, ranking, settings_of
from rlkit.display.report.charts import MOST_CURVES, Chart
from rlkit.display.report.curves import Columns, spread
from rlkit.display.report.heat import Heat, patches
from rlkit.display.report.observation_maps import observation_maps
from rlkit.display.report.pages import render
from rlkit.display.report.progress import Levels, axis_of, levels_of, progress_charts, random_grade
from rlkit.display.verdict import as_certain
from rlkit.errors import BadInput
from rlkit.runs.commands import reproducing
from rlkit.runs.run import Run
from rlkit.storage.files import read_columns
from rlkit.sweeps.summary import Row, Summary
from rlkit.training.players import examined


class Section(NamedTuple):
    """The jobs on one game."""

    game: str
    note: str
    charts: list[Chart]
    heats: list[Heat]
    command: str
    maps: list[Heat]


def _choices(rows: list[Row]) -> dict[str, list[str]]:
    """The settings that differ among these jobs, each with its values in the order in which they were swept."""
    rows = sorted(rows, key=lambda row: row.number)
    choices = {key: list(dict.fromkeys(row.varied[key] for row in rows)) for key in rows[0].varied}
    return {key: values for key, values in choices.items() if len(values) > 1}


def _label(row: Row, keys: list[str]) -> str:
    """Short enough for a legend: `alpha` for `learner.alpha`, unless that could be mistaken."""
    endings = [key.rpartition(".")[2] for key in keys]
    names = endings if len(set(endings)) == len(keys) else keys
    return " ".join([f"job {row.number}", *(f"{name}={row.varied[key]}" for name, key in zip(names, keys))])


def _heat(rows: list[Row], metric: str, numbers: list[float], text: Callable[[float], str]) -> Heat:
    choices = _choices(rows)
    down, across, *others = sorted(choices, key=lambda key: -len(choices[key]))
    cells = collections.defaultdict(list)
    for row, number in zip(rows, numbers):
        cells[row.varied[down], row.varied[across]].append(number)
    means = [[statistics.fmean(cells.get((y, x), [np.nan])) for x in choices[across]] for y in choices[down]]
    shaded = patches(np.array(means), text)
    note = "Darker is higher." + f" Means over {', '.join(others)}." * bool(others)
    return Heat(f"Heat map: {metric}", note, down, across, choices[across], list(zip(choices[down], shaded)))


def _heats(rows: list[Row]) -> list[Heat]:
    if len(_choices(rows)) < 2:
        return []
    score, scores = rows[0].score, [row.metrics[row.score] for row in rows]
    usual = sorted(scores, key=lambda each: (each.high or 0) - (each.low or 0))[len(scores) // 2]
    heats = [_heat(rows, score, [each.mean for each in scores], functools.partial(as_certain, score, usual))]
    if any(row.goal_steps for row in rows):
        steps = [np.nan if row.goal_steps is None else row.goal_steps for row in rows]
        heats.append(_heat(rows, "steps to goal", steps, "{:,.0f}".format))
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


def _section(summary: Summary, game: str, rows: list[Row]) -> Section:
    drawn = [rows[place] for place in spread(len(rows), MOST_CURVES)]
    keys, (levels, command, maps) = list(_choices(rows)), _from_leader(summary, rows)

    def logs(name: str) -> dict[str, Columns]:
        files = {_label(row, keys): summary.path / row.folder / name for row in drawn}
        return {label: read_columns(file) for label, file in files.items() if name == "curves.csv" or file.exists()}

    along = axis_of(*(summary.plan.jobs[row.number].config or {} for row in drawn))
    charts = progress_charts(summary.shown_metrics(), logs("curves.csv"), logs("episodes.csv"), levels, along)
    note = f"The curves are {len(drawn)} of {len(rows):,} jobs, evenly spread from best to worst."
    return Section(game, note * (len(drawn) < len(rows)), charts, _heats(rows), command, maps)


def sweep_page(summary: Summary) -> str:
    headings, lines = ranking(summary)
    return render(
        "sweep.html",
        summary=summary,
        title=f"A sweep over {', '.join(summary.varied)}" if summary.varied else "A sweep",
        headings=headings,
        lines=lines,
        legend=legend(summary),
        others=[(row, settings_of(row)) for row in summary.others],
        sections=[_section(summary, game, rows) for game, rows in summary.groups.items()],
    )
