"""A run's result in words that a pupil understands."""

from typing import Any, NamedTuple

from rlkit.runs.run import Run
from rlkit.sweeps.statistics import Estimate, estimate, metric_values

MEANINGS = {
    "optimal_moves": "positions in which it picks a best move",
    "unbeatable": "gets all that perfect play can, against anyone, from both seats",
    "return": "mean score in an episode",
    "optimal_return": "the best mean score that is possible",
    "regret": "how far it is from that",
    "training_return": "mean score while still exploring, late in the logged episodes",
    "training_length": "steps in those episodes",
}


class Verdict(NamedTuple):
    title: str  # what was trained
    effort: str  # for how long
    headline: str
    success: bool
    figures: list[tuple[str, str, str]]  # a metric, its value, and its meaning
    basis: str  # exact or sampled


def is_share(metric: str) -> bool:
    return metric in ("optimal_moves", "unbeatable") or metric.endswith("_share") or "_vs_" in metric


def figure(metric: str, value: float) -> str:
    """Rounding never turns "almost always" into "always", nor "seldom" into "never"."""
    if is_share(metric):
        rounded = min(max(value, 0.001), 0.999) if 1e-12 < value < 1 - 1e-12 else value
        return f"{100 * rounded:.1f}".removesuffix(".0") + "%"
    if abs(value) >= 100 or abs(value - round(value)) < 1e-9:
        return f"{round(value):,}"
    text = f"{value:.3f}" if abs(value) < 1 else f"{value:.3g}"
    return {"1.000": "0.999", "-1.000": "-0.999", "-0.000": "0.000"}.get(text, text)


def with_interval(metric: str, value: Estimate) -> str:
    if value.low is None or value.high is None or figure(metric, value.low) == figure(metric, value.high):
        return figure(metric, value.mean)
    return f"{figure(metric, value.mean)} ({figure(metric, value.low)} to {figure(metric, value.high)})"


def _meaning(metric: str, players: int) -> str:
    result, versus, player = metric.partition("_vs_")
    if versus:
        return f"games {'won' if result == 'wins' else 'lost'} against {player}, from both seats"
    return MEANINGS.get(metric, "") + (" against random" if metric == "return" and players == 2 else "")


def _goal(goal: dict[str, float]) -> str:
    return " and ".join(f"{name} of at least {figure(name, least)}" for name, least in goal.items())


def _headline(metrics: dict[str, Any], goal: dict[str, float], met: bool) -> str:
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
        return f"It scores {figure('return', metrics['return'])} in an episode, on average."
    return f"It {'reaches' if met else 'falls short of'} the goal: {_goal(goal)}."


def verdict(run: Run) -> Verdict:
    config, runs, goal = run.config, run.runs, run.result["goal"]
    values = metric_values(runs)
    met = sum(all(each["metrics"][name] >= least - 1e-9 for name, least in goal.items()) for each in runs)
    figures = [
        (name, with_interval(name, estimate(numbers)), _meaning(name, run.setup.game.players))
        for name, numbers in values.items()
    ]
    steps, episodes, seconds = (sum(each[name] for each in runs) for name in ("steps", "episodes", "train_seconds"))
    effort = f"{steps:,} steps and {episodes:,} episodes in {seconds:.3g} s" if steps else "no training"
    if len(runs) == 1:
        headline = _headline(run.metrics, goal, bool(met))
        figures = [
            (name, ("no", "yes")[run.metrics[name]] if name == "unbeatable" else text, meaning)
            for name, text, meaning in figures
        ]
    else:
        effort = f"{len(runs):,} seeds, {effort}"
        mean = f"The {len(runs):,} seeds score {figure('return', values['return'].mean())} in an episode, on average."
        headline = f"{met:,} of {len(runs):,} seeds reach the goal: {_goal(goal)}." if goal else mean

    basis = "These figures are exact."
    if not all(each["metrics"]["exact"] for each in runs):
        why = (
            "is too large to solve, or has chance in it" if run.setup.game.players == 2 else "cannot be listed in full"
        )
        basis = f"This game {why}, so the figures are sampled from {config['grade_episodes']:,} episodes."
    if len(runs) > 1:
        basis += " They are means over the seeds, with 95% intervals."
    game = config["game"].get("id", config["game"]["name"])
    return Verdict(
        f"{config['learner']['name']} on {game}", effort, headline, bool(goal) and met == len(runs), figures, basis
    )
