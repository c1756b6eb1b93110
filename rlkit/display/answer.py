"""A sweep's answer in a sentence. An experiment's template only has gaps, which the results fill."""

import math
import re
from typing import NamedTuple

import numpy as np

from rlkit.compiler.primitives import Array
from rlkit.display.figures import briefly, figure, listed
from rlkit.display.meanings import Meanings, Metric
from rlkit.display.ranking import GOAL_STEPS, name_of
from rlkit.sweeps.statistics import are_distinguishable
from rlkit.sweeps.summary import Row, Summary

EXTREMES = {"highest": max, "lowest": min}
MOST_NAMED = 2  # of jobs that tie
BRANCH = r"((?:[^{}|]|\{[^{}|]*\})*)"
CHOICE = re.compile(rf"\{{([^{{}}|>]*)>([^{{}}|]*)\|{BRANCH}\|{BRANCH}\}}")
GAP = re.compile(r"\{([^{}]*)\}")
TERM = re.compile(r"(?:(who has) )?(?:(highest|lowest) )?(?:(median) )?(\S+)(?: of (.+))?")


class _Unanswered(Exception):
    """Its argument is the gap that these results cannot fill."""


class Term(NamedTuple):
    number: float
    text: str
    seeds: Array | None = None  # the figures whose mean it is


def _figure_of(row: Row, name: str, is_median: bool) -> Term:
    if name == GOAL_STEPS:
        steps = math.inf if row.goal_steps is None else row.goal_steps
        return Term(steps, "never" if steps == math.inf else f"after {steps:,.0f} steps")
    metric = Meanings(row.result)[name]
    if is_median:
        return Term(median := float(np.median(row.values[name])), figure(metric, median))
    return Term(row.metrics[name].mean, briefly(metric, row.metrics[name]), row.values[name])


def _term(summary: Summary, said: str) -> Term:
    if re.fullmatch(r"-?\d*\.?\d+", said := " ".join(said.split())):
        return Term(float(said), figure(Metric(""), float(said)))
    if not (found := TERM.fullmatch(said)):
        raise _Unanswered(said)
    asks_who, extreme, median, name, words = *found.groups()[:4], {*(found[5] or "").split()}
    rows = [row for row in summary.ranked if words <= {*row.varied.values(), *map("=".join, row.varied.items())}]
    terms = [
        (_figure_of(row, name, bool(median)), row)
        for row in rows
        if name in row.metrics or (name == GOAL_STEPS and row.goal)
    ]
    if not terms or (len(terms) > 1 and not extreme):
        raise _Unanswered(said)
    best = EXTREMES[extreme or "highest"]((term for term, _ in terms), key=lambda term: term.number)
    if not asks_who:
        return best
    keys = [key for key in summary.varied if len({row.varied[key] for row in rows}) > 1]
    names = [name_of(row, keys) for term, row in terms if math.isclose(term.number, best.number, abs_tol=1e-12)]
    others = len(names) - MOST_NAMED
    return best._replace(text=listed(names if others < 2 else [*names[:MOST_NAMED], f"{others:,} more"]))


def _is_above(one: Term, other: Term) -> bool:
    """Two means over seeds must differ by more than luck explains."""
    if one.seeds is None or other.seeds is None:
        return one.number > other.number
    return one.number > other.number and are_distinguishable(one.seeds, other.seeds)


def _filled(summary: Summary, template: str) -> str:
    def branch(found: re.Match[str]) -> str:
        return found[3 if _is_above(_term(summary, found[1]), _term(summary, found[2])) else 4].strip()

    return GAP.sub(lambda found: _term(summary, found[1]).text, CHOICE.sub(branch, " ".join(template.split())))


def _plain_answer(game: str, rows: list[Row], keys: list[str]) -> str:
    score, (first, last) = rows[0].score, (rows[0], rows[-1])
    best, worst = (_figure_of(row, score, False) for row in (first, last))
    where = f"On {game}, the" if game else "The"
    if len(rows) == 1 or math.isclose(best.number, worst.number, abs_tol=1e-12):
        return f"{where} {score} is {best.text}{' in all jobs' * (len(rows) > 1)}."
    keys = [key for key in keys if len({row.varied[key] for row in rows}) > 1]
    return (
        f"{where} best {score} is {best.text}, with {name_of(first, keys)}; "
        f"the worst is {worst.text}, with {name_of(last, keys)}."
    )


def answer_of(summary: Summary) -> str:
    plain = " ".join(_plain_answer(game, rows, summary.varied) for game, rows in summary.groups.items())
    try:
        return _filled(summary, summary.plan.answer) if summary.plan.answer and summary.ranked else plain
    except _Unanswered as gap:
        return f"{plain} (The experiment's own answer needs {{{gap}}}, which these jobs do not give.)"
