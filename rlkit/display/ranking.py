"""A sweep's ranked table as rows of text, for the terminal and the report."""

from rlkit.display.figures import as_certain, counted, with_interval
from rlkit.display.meanings import TRAINING, Meanings, Metric
from rlkit.display.verdict import goal_text
from rlkit.sweeps.statistics import interquartile_mean
from rlkit.sweeps.summary import Row, Summary

GOAL, GOAL_STEPS = "goal met after", "goal_steps"  # as a heading, and as a figure in an answer


def settings_of(row: Row) -> str:
    return " ".join(f"{key}={value}" for key, value in row.varied.items())


def name_of(row: Row, keys: list[str]) -> str:
    """By these settings, and briefly: `alpha` for `learner.alpha`, unless that could be mistaken."""
    endings = [key.rpartition(".")[2] for key in keys]
    names = endings if len(set(endings)) == len(keys) else keys
    return " ".join(f"{name}={row.varied[key]}" for name, key in zip(names, keys)) or f"job {row.folder}"


def metric_in(rows: list[Row], name: str) -> Metric:
    """Where the jobs give it different meanings, as different games do, it has each."""
    found = [Meanings(row.result)[name] for row in rows if name in row.metrics] or [Meanings(rows[0].result)[name]]
    meanings = list(dict.fromkeys(each.meaning for each in found))
    common = list(dict.fromkeys(each.partition("; ")[0] for each in meanings))
    return found[0]._replace(meaning=meanings[0] if len(meanings) == 1 else ", or ".join(common[:3]))


def _goal_steps(row: Row) -> str:
    if not row.goal or row.never == row.seeds:
        return "never" if row.goal else ""
    some = f"{row.seeds - row.never:,} of {row.seeds:,} seeds"
    if row.goal_steps is None:
        return f"too few ({some})"
    return f"{row.goal_steps:,.0f} steps" + f" ({some})" * bool(row.never)


def has_goal(rows: list[Row]) -> bool:
    """A goal that every agent meets untrained tells nothing, and without a curve it is not known when it was met."""
    return any(
        row.goal and (row.never or row.goal_steps) and row.result["config"]["evaluate_every"] != 0 for row in rows
    )


def _extras(summary: Summary) -> tuple[bool, bool]:
    """Whether the table has the IQM, and when the goal was met. An experiment's keeps to its question."""
    rows, is_free = summary.ranked, not summary.plan.answer
    return is_free and any(row.seeds > 1 for row in rows), has_goal(rows) and (
        is_free or any(row.goal_steps for row in rows)
    )


def ranking(summary: Summary) -> tuple[list[str], list[list[str]]]:
    """The headings, and a line for each finished job."""
    metrics, (many, is_timed), lines = summary.shown_metrics(), _extras(summary), []
    for row in summary.ranked:
        meanings, middle = Meanings(row.result), interquartile_mean(row.values[row.score])
        figures = [with_interval(meanings[name], row.metrics[name]) if name in row.metrics else "" for name in metrics]
        figures += [as_certain(meanings[row.score], row.metrics[row.score], middle)] * many
        lines.append([str(row.rank), row.folder, *row.varied.values(), *figures, *[_goal_steps(row)] * is_timed])
    return ["rank", "job", *summary.varied, *metrics, *["IQM"] * many, *[GOAL] * is_timed], lines


def _source(rows: list[Row], name: str) -> str:
    counts = {count for row in rows if name in row.metrics and (count := row.metrics[name].episodes)}
    if not counts or name.startswith(TRAINING):
        return ""
    fewest = f"{min(counts):,} to " * (len(counts) > 1)
    return f"; from {fewest}{counted(max(counts), 'episode')}{' a seed' * any(row.seeds > 1 for row in rows)}"


def legend(summary: Summary) -> list[str]:
    """A line on each column of figures, and one on them all."""
    rows, seeds = summary.ranked, sorted({row.seeds for row in summary.ranked})
    scores, exact = " or ".join(dict.fromkeys(row.score for row in rows)), {row.exact for row in rows}
    many, is_timed = _extras(summary)
    lines = [f"{name}: {metric_in(rows, name).meaning}{_source(rows, name)}." for name in summary.shown_metrics()]
    lines += [f"IQM: the mean {scores} without the best and the worst quarter of the seeds."] * many
    if is_timed:
        goals = {goal_text(row.goal, Meanings(row.result)) for row in rows if row.goal}
        who = "half of the seeds had" if seeds != [1] else "it first"
        lines.append(f"{GOAL}: training steps until {who} reached {goals.pop() if len(goals) == 1 else 'the goal'}.")
    basis = "exact" if exact == {True} else "sampled" if exact == {False} else "exact where the game allows it"
    text = f"Ranked by {scores}; each grade is {basis}."
    if seeds != [1]:
        text += f" Means of {' or '.join(f'{count:,}' for count in seeds)} seeds, with 95% intervals in brackets."
    elif any(each.episodes for row in rows for each in row.metrics.values()):
        text += " Brackets hold 95% intervals of the sample, not of other seeds."
    return [*lines, text]
