"""A sweep's ranked table as rows of text, for the terminal and the report."""

from rlkit.display.verdict import as_certain, counted, with_interval
from rlkit.sweeps.statistics import interquartile_mean
from rlkit.sweeps.summary import Row, Summary


def settings_of(row: Row) -> str:
    return " ".join(f"{key}={value}" for key, value in row.varied.items())


def _goal_steps(row: Row) -> str:
    if not row.goal or row.never == row.seeds:
        return "never" if row.goal else ""
    median = "" if row.goal_steps is None else f"{row.goal_steps:,.0f}"
    return f"{median} ({row.never} never)".strip() if row.never else median


def _has_goal(summary: Summary) -> bool:
    """A goal that every agent meets untrained tells nothing."""
    return any(row.goal and (row.never or row.goal_steps) for row in summary.ranked)


def ranking(summary: Summary) -> tuple[list[str], list[list[str]]]:
    """The headings, and a line for each finished job."""
    metrics, many = summary.shown_metrics(), any(row.seeds > 1 for row in summary.ranked)
    has_goal = _has_goal(summary)
    lines = [
        [
            str(row.rank),
            row.folder,
            *row.varied.values(),
            *(with_interval(name, row.metrics[name]) if name in row.metrics else "" for name in metrics),
            *[as_certain(row.score, row.metrics[row.score], interquartile_mean(row.values[row.score]))] * many,
            *[_goal_steps(row)] * has_goal,
        ]
        for row in summary.ranked
    ]
    return ["rank", "job", *summary.varied, *metrics, *["IQM"] * many, *["steps to goal"] * has_goal], lines


def legend(summary: Summary) -> str:
    seeds = sorted({row.seeds for row in summary.ranked})
    scores = " or ".join(dict.fromkeys(row.score for row in summary.ranked))
    exact = {row.exact for row in summary.ranked}
    basis = "exact" if exact == {True} else "sampled" if exact == {False} else "exact where the game allows it"
    text = f"Ranked by {scores}; each grade is {basis}."
    for name in summary.shown_metrics():
        if counts := {count for row in summary.ranked if name in row.metrics and (count := row.metrics[name].episodes)}:
            fewest = f"{min(counts):,} to " * (len(counts) > 1)
            text += f" {name} is from {fewest}{counted(max(counts))}{' a seed' * (seeds != [1])}."
    if seeds == [1] and any(each.episodes for row in summary.ranked for each in row.metrics.values()):
        text += " Brackets hold 95% intervals of the sample, not of other seeds."
    if seeds and seeds != [1]:
        text += f" Means of {' or '.join(map(str, seeds))} seeds with 95% intervals. IQM: the mean of the middle half."
    return text + (" Steps to goal: the median." if seeds != [1] and _has_goal(summary) else "")
