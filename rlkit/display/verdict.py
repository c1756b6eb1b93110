"""A run's result in words that a pupil understands."""

import math
from typing import Any, NamedTuple

from rlkit.grading.grader import VALUE_ERROR, score_among
from rlkit.grading.intervals import VERSUS, Estimate, is_share
from rlkit.grading.ladder import DEPTH, Rung
from rlkit.grading.solver import goal_of, meets
from rlkit.runs.run import Run
from rlkit.sweeps.statistics import estimate, metric_values
from rlkit.training.graded_session import GradedSession

MEANINGS = {
    "optimal_moves": "positions in which it picks a best move",
    "unbeatable": "gets all that perfect play can, against anyone, from both seats",
    DEPTH: "the deepest search that it beats, from random openings and both seats",
    "return": "mean score in an episode",
    "optimal_return": "the best mean score that is possible",
    "regret": "how far it is from that",
    VALUE_ERROR: "how far its values of the positions are from the true ones (root mean square)",
    "training_return": "mean score while still exploring, late in the logged episodes",
    "training_length": "steps in those episodes",
}


UNSEEING = {
    "optimal_return": "the best for a player who can tell all states apart, which this agent cannot",
    VALUE_ERROR: "how far its values are from those of a player who can tell all states apart",
}


OF_A_POLICY = {"optimal_moves": "its chance of a best move, as a mean over all positions"}


class Verdict(NamedTuple):
    title: str  # what was trained
    effort: str  # for how long
    headline: str
    success: bool
    figures: list[tuple[str, str, str]]  # a metric, its value, and its meaning
    basis: str  # exact or sampled


def figure(metric: str, value: float) -> str:
    """Rounding never turns "almost always" into "always", nor "seldom" into "never"."""
    if is_share(metric):
        rounded = min(max(value, 0.001), 0.999) if 1e-12 < value < 1 - 1e-12 else value
        return f"{100 * rounded:.1f}".removesuffix(".0") + "%"
    if abs(value) >= 100 or abs(value - round(value)) < 1e-9:
        return f"{round(value):,}"
    text = f"{value:.3f}" if abs(value) < 1 else f"{value:.3g}"
    return {"1.000": "0.999", "-1.000": "-0.999", "-0.000": "0.000"}.get(text, text)


def _rounded(metric: str, number: float, value: Estimate, is_end: bool = False) -> str:
    """To the first digit of the interval's reach, or to the second if the first is a 1 or a 2."""
    if value.low is None or value.high is None or not 0 < value.high - value.low < math.inf:
        return figure(metric, number)
    scale, sign = (100, "%") if is_share(metric) else (1, "")
    decimals = min(-math.floor(math.log10(scale * (value.high - value.low) / 2 / 3)), 9)
    decimals = max(decimals, 0) if sign else decimals
    number, last = scale * number, 10.0**-decimals
    if sign and not is_end and 1e-9 < number < 100 - 1e-9:
        number = min(max(number, last), 100 - last)
    return f"{round(number, decimals) + 0.0:,.{0 if sign and number in (0, 100) else max(decimals, 0)}f}{sign}"


def as_certain(metric: str, value: Estimate, number: float | None = None) -> str:
    """The mean, or another `number` of the same sample, with only the digits that its interval bears out."""
    return _rounded(metric, value.mean if number is None else number, value)


def with_interval(metric: str, value: Estimate) -> str:
    if value.low is None or value.high is None or value.high - value.low < 1e-9:
        return figure(metric, value.mean)
    low, high = (_rounded(metric, end, value, is_end=True) for end in (value.low, value.high))
    return f"{as_certain(metric, value)} ({low} to {high})"


def counted(count: int, players: int = 1) -> str:
    return f"{count:,} {'game' if players == 2 else 'episode'}{'s' * (count != 1)}"


def _source(value: Estimate, players: int, seeds: int) -> str:
    if not value.episodes:
        return ""
    if seeds > 1:
        return f"at least {counted(value.episodes, players)} a seed"
    is_flat = value.low is not None and value.low == value.high
    return f"{'the same in all' if is_flat else 'from'} {counted(value.episodes, players)}"


def _meaning(metric: str, players: int) -> str:
    result, _, player = metric.partition("_vs_")
    if metric.startswith(VERSUS):
        return f"games {'won' if result == 'wins' else 'lost'} against {player}, from both seats"
    return MEANINGS.get(metric, "") + (" against random" if metric == "return" and players == 2 else "")


def _goal(goal: dict[str, float]) -> str:
    return " and ".join(f"{name} of at least {figure(name, least)}" for name, least in goal.items())


def _headline(metrics: dict[str, Any], score: str, goal: dict[str, float], met: bool, has_choice: bool) -> str:
    if not has_choice and VALUE_ERROR in metrics:
        return f"There is no move to choose. Its values are off by {figure(VALUE_ERROR, metrics[VALUE_ERROR])}."
    if metrics.get("optimal_moves") == 1:
        return "Perfect: it picks a best move in every position."
    if "optimal_moves" in metrics:
        mistakes = (
            f"it can pick a wrong move in {figure('optimal_moves', 1 - metrics['optimal_moves'])} of all positions"
        )
        if metrics["unbeatable"]:
            return f"Unbeatable from the start, but not perfect: {mistakes}."
        return f"A good player can beat it: {mistakes}."
    if metrics.get("regret") == 0 and metrics["exact"]:
        return "Perfect: no way of playing scores more."
    if not goal:
        return f"It scores {score} in an episode, on average."
    return f"It {'reaches' if met else 'falls short of'} the goal: {_goal(goal)}."


def _on_the_ladder(rungs: list[Rung], rival: str) -> str:
    def tally(rung: Rung) -> str:
        return f"{rung.wins} won and {rung.losses} lost of {counted(rung.games, 2)}"

    first, *others = rungs
    opening = f"{rival} at depth {first.depth} ({tally(first)})"
    if not first.is_won:
        return f"It does not even beat {opening}."
    later = f"but not at depth {others[0].depth} ({tally(others[0])})" if others else "the deepest that was tried"
    return f"It beats {opening}, {later}."


def _basis(runs: list[dict[str, Any]], estimates: dict[str, Estimate]) -> str:
    sampled = [each for each in runs if not each["metrics"]["exact"]]
    if sampled:
        why = sampled[0].get("sampled_because", "This game cannot be solved")
        basis = f"{why}. So the figures are sampled"
    elif names := [name for name, each in estimates.items() if each.episodes or name.startswith("training_")]:
        is_training = all(name.startswith("training_") for name in names)
        basis = f"These figures are exact, except for those {'from training' if is_training else 'that are counted'}"
    else:
        basis = "These figures are exact"
    if len(runs) > 1:
        return f"{basis}{'' if sampled else ' for each seed'}. They are means over the seeds, with 95% intervals."
    return basis + (", with 95% intervals." if any(each.low != each.high for each in estimates.values()) else ".")


def verdict(run: Run) -> Verdict:
    config, runs, goal, players = run.config, run.runs, run.result["goal"], run.players
    estimates = {name: estimate(run.result, name, values) for name, values in metric_values(runs).items()}
    met = sum(bool(meets(each.get("goal", goal), each["metrics"])) for each in runs)
    has_policy = run.setup.classes["learner"].has_policy
    meanings = (UNSEEING if run.result.get("states_look_alike") else {}) | (OF_A_POLICY if has_policy else {})
    figures = [
        (
            name,
            ("no", "yes")[int(value.mean)] if name == "unbeatable" and len(runs) == 1 else with_interval(name, value),
            "; ".join(
                filter(None, [meanings.get(name) or _meaning(name, players), _source(value, players, len(runs))])
            ),
        )
        for name, value in estimates.items()
    ]
    steps, episodes, seconds = (sum(each[name] for each in runs) for name in ("steps", "episodes", "train_seconds"))
    effort = f"{steps:,} steps and {episodes:,} episodes in {seconds:.3g} s" if steps else "no training"
    score = as_certain("return", estimates["return"])
    rungs, rival = [Rung(**each) for each in runs[0].get("ladder", [])], config["rival"]
    if len(runs) == 1:
        headline = _headline(
            run.metrics, score, goal, bool(met), "game" in run.setup.absent or run.setup.game.move_count > 1
        )
        if has_policy and run.metrics.get("optimal_moves", 1) < 1:
            headline = f"It picks a best move {figure('optimal_moves', run.metrics['optimal_moves'])} of the time."
        headline = _on_the_ladder(rungs, rival) if rungs and not goal else headline
    else:
        effort = f"{len(runs):,} seeds, {effort}"
        mean = f"The {len(runs):,} seeds score {score} in an episode, on average."
        if rungs:
            depths = f"{as_certain(DEPTH, estimates[DEPTH])} on average"
            mean = (
                f"The {len(runs):,} seeds beat {rival} up to a depth of {depths}, in {counted(rungs[0].games, 2)} each."
            )
        aim = "their goal" if any(each.get("goal", goal) != goal for each in runs) else f"the goal: {_goal(goal)}"
        headline = f"{met:,} of {len(runs):,} seeds reach {aim}." if goal else mean
    search = f" with search={config['search']['name']}" if run.setup.classes["search"] else ""
    title = f"{config['learner']['name']}{search} on {config['game'].get('id', config['game']['name'])}"
    return Verdict(title, effort, headline, bool(goal) and met == len(runs), figures, _basis(runs, estimates))


def live_score(session: GradedSession | None) -> str:
    if not session or not session.curve:
        return ""
    point = session.curve[-1]
    score = score_among(goal_of(session.setup.exam_game), point)
    value = Estimate(point[score], point.get(f"{score}_low"), point.get(f"{score}_high"))
    return f"{score} {as_certain(score, value)} after {session.loop.steps:,} steps"
