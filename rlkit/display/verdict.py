"""A run's result in words that a pupil understands."""

import statistics
from typing import Any, NamedTuple

from rlkit.display.figures import amount, as_certain, counted, figure, percentage, with_interval
from rlkit.display.meanings import TRAINING, Meanings
from rlkit.display.recipe import recipe
from rlkit.grading.duel import TOLERANCE
from rlkit.grading.grader import COLLECTED, VALUE_ERROR, score_among
from rlkit.grading.intervals import VERSUS, Estimate
from rlkit.grading.ladder import DEPTH, Rung
from rlkit.grading.solver import goal_of, meets
from rlkit.runs.run import Run
from rlkit.sweeps.statistics import estimate, goal_steps, metric_values
from rlkit.training.graded_session import GradedSession

SEATS = "first", "second"


class Verdict(NamedTuple):
    title: str  # what was trained
    effort: str  # for how long
    recipe: list[str]  # with which plugins and settings
    headline: str
    success: bool  # all seeds meet the goal
    is_praise: bool  # and nothing casts doubt on that
    notes: list[str]  # what a reader needs to make sense of the figures
    figures: list[tuple[str, str, str]]  # a metric, its value, and its meaning
    basis: str  # exact or sampled


def goal_text(goal: dict[str, float], meanings: Meanings) -> str:
    def part(name: str, least: float) -> str:
        is_all = meanings[name].is_share and least == 1
        return f"{name} of {'at least ' * (not is_all)}{figure(meanings[name], least)}"

    return " and ".join(part(*pair) for pair in goal.items())


def _on_the_ladder(rungs: list[Rung], rival: str) -> str:
    def tally(rung: Rung) -> str:
        return f"{rung.wins} won and {rung.losses} lost of {counted(rung.games, 'game')}"

    first, *others = rungs
    opening = f"{rival} at depth {first.depth} ({tally(first)})"
    if not first.is_won:
        return f"It does not even beat {opening}."
    later = f"but not at depth {others[0].depth} ({tally(others[0])})" if others else "the deepest that was tried"
    return f"It beats {opening}, {later}."


class _Judge:
    def __init__(self, run: Run) -> None:
        self.run, self.runs, self.goal, self.meanings = run, run.runs, run.result["goal"], Meanings(run.result)
        self.estimates = {name: estimate(run.result, name, each) for name, each in metric_values(self.runs).items()}
        self.met = sum(bool(meets(each.get("goal", self.goal), each["metrics"])) for each in self.runs)
        self.rungs = [Rung(**each) for each in self.runs[0].get("ladder", [])]
        self.start = run.result.get("perfect_play", {})  # the first player's score, and whether luck takes part
        losses = [each.mean for name, each in self.estimates.items() if name.startswith(VERSUS[1])]
        self.is_unlucky = bool(self.start.get("has_luck")) and (any(losses) or not losses)
        self.lead = lead if abs(lead := self.start.get("score", 0)) > TOLERANCE and not self.start["has_luck"] else 0

    def mean(self, name: str) -> str:
        return as_certain(self.meanings[name], self.estimates[name])

    def _of_a_duel(self, metrics: dict[str, Any]) -> str:
        share = metrics["optimal_moves"]
        mistakes = f"it can pick a wrong move in {percentage(1 - share)} of all positions"
        if share == 1:
            return "Perfect: it picks a best move in every position."
        if self.run.setup.classes["learner"].has_policy:
            return f"It picks a best move {percentage(share)} of the time."
        if not metrics["unbeatable"]:
            return f"A good player can make use of its mistakes: {mistakes}."
        if self.lead or self.is_unlucky or metrics.get("losses_vs_minimax"):
            return f"From the start it gets all that the game allows, but {mistakes}."
        return f"Unbeatable from the start, but not perfect: {mistakes}."

    def _of_one_seed(self) -> str:
        run, metrics = self.run, self.run.metrics
        if VALUE_ERROR in metrics and "game" not in run.setup.absent and run.setup.game.move_count == 1:
            return f"There is no move to choose. Its values are off by {self.mean(VALUE_ERROR)}."
        if self.rungs and not self.goal:
            return _on_the_ladder(self.rungs, run.config["rival"])
        if "optimal_moves" in metrics:
            return self._of_a_duel(metrics)
        if metrics.get("regret") == 0 and metrics["exact"]:
            praise = "By the game's own score," if COLLECTED in metrics else "Perfect:"
            return f"{praise} no way of playing scores more."
        if not self.goal:
            return f"It scores {self.mean('return')} in an episode, on average."
        return f"It {'reaches' if self.met else 'falls short of'} the goal: {goal_text(self.goal, self.meanings)}."

    @property
    def has_one_goal(self) -> bool:
        return all(each.get("goal", self.goal) == self.goal for each in self.runs)

    def grade(self) -> str:
        seeds = f"{len(self.runs):,} seeds"
        if len(self.runs) == 1:
            return self._of_one_seed()
        if self.goal:
            aim = f"the goal: {goal_text(self.goal, self.meanings)}" if self.has_one_goal else "their goal"
            return f"{self.met:,} of {seeds} reach {aim}."
        if self.rungs:
            depth, games = f"{self.mean(DEPTH)} on average", counted(self.rungs[0].games, "game")
            return f"The {seeds} beat {self.run.config['rival']} up to a depth of {depth}, in {games} each."
        return f"The {seeds} score {self.mean('return')} in an episode, on average."

    def on_seats(self) -> str:
        if self.is_unlucky:
            return "Luck takes part in this game, so even a perfect player may lose some games."
        if self.lead:
            favoured, other = SEATS[:: 1 if self.lead > 0 else -1]
            return (
                f"In this game the {favoured} player can force a win. So as the {other} player, "
                "even a perfect agent loses unless its opponent makes a mistake."
            )
        is_unexplained = (
            not self.start and self.run.metrics.get("unbeatable") and self.run.metrics.get("losses_vs_minimax")
        )
        return "Even a perfect player loses from one of the seats of this game." * bool(is_unexplained)

    def on_reward(self) -> str:
        if COLLECTED not in self.estimates:
            return ""
        return (
            f"It was trained on reward={self.run.config['reward']['name']}, and collects about {self.mean(COLLECTED)} "
            f"of that where the game itself scores {self.mean('return')}."
        )

    def on_goal(self) -> str:
        """Without a curve, nothing tells when the goal was first met."""
        steps, never = goal_steps(self.runs)
        has_trained = self.runs[0]["steps"] and self.run.setup.classes["learner"].trains
        if not self.goal or steps is None or not has_trained or self.run.config["evaluate_every"] == 0:
            return ""
        when = f"after {counted(round(steps), 'training step')}" if steps else "before any training"
        if len(self.runs) > 1:
            return f"Half of the seeds had met the goal {when}{f', and {never:,} never did' * bool(never)}."
        goal = goal_text(self.goal, self.meanings)
        goal = f", {goal}," * (goal not in self.grade())
        return f"It first met the goal{goal} {when}{', and then lost it again' * (not self.met)}."

    def _with_seats(self, name: str, meaning: str) -> str:
        if not all(name in each.get("by_seat", ()) for each in self.runs):
            return meaning
        first, second = map(statistics.fmean, zip(*(each["by_seat"][name] for each in self.runs)))
        depth = " at its usual depth" * bool(self.rungs and name.endswith(f"_vs_{self.run.config['rival']}"))
        if first == second:
            return f"{meaning}{depth}, from either seat"
        what = meaning + depth if depth else "won" if name.startswith(VERSUS[0]) else "lost"
        return f"{what}: {percentage(first)} as first player, {percentage(second)} as second"

    def _source(self, value: Estimate) -> str:
        episodes = counted(value.episodes or 0, self.meanings.episode)
        if len(self.runs) > 1:
            return f"at least {episodes} a seed"
        return f"{'the same in all' if value.low is not None and value.low == value.high else 'from'} {episodes}"

    def row(self, name: str) -> tuple[str, str, str]:
        metric, value = self.meanings[name], self.estimates[name]
        text, meaning = with_interval(metric, value), self._with_seats(name, metric.meaning)
        if name == "unbeatable" and len(self.runs) > 1:
            meaning = f"{meaning}; as a share of the seeds"
        elif name == "unbeatable":
            limit = "but for luck" if self.is_unlucky else f"moving {SEATS[self.lead < 0]}" * bool(self.lead)
            text = (limit or "yes") if value.mean else "no"
        is_sampled = value.episodes and not name.startswith(TRAINING)
        return name, text, meaning + (f"; {self._source(value)}" if is_sampled else "")

    def effort(self) -> str:
        steps, episodes, time = (
            sum(each[name] for each in self.runs) for name in ("steps", "episodes", "train_seconds")
        )
        work = (
            f"{counted(steps, 'step')} and {counted(episodes, 'episode')} in {amount(max(time, 0.001), 2)} s"
            if steps
            else "no training"
        )
        return work if len(self.runs) == 1 else f"{len(self.runs):,} seeds, {'together ' * bool(steps)}{work}"

    def basis(self) -> str:
        sampled = [each for each in self.runs if not each["metrics"]["exact"]]
        if sampled:
            basis = f"{sampled[0].get('sampled_because', 'This game cannot be solved')}. So the figures are sampled"
        elif names := [name for name, each in self.estimates.items() if each.episodes or name.startswith(TRAINING)]:
            is_training = all(name.startswith(TRAINING) for name in names)
            basis = (
                f"These figures are exact, except for those {'from training' if is_training else 'that are counted'}"
            )
        else:
            basis = "These figures are exact"
        if len(self.runs) > 1:
            return f"{basis}. They are means over the seeds, with 95% intervals."
        return basis + (
            ", with 95% intervals." if any(each.low != each.high for each in self.estimates.values()) else "."
        )


def title_of(run: Run) -> str:
    config = run.config
    search = f" with search={config['search']['name']}" if run.setup.classes["search"] else ""
    return f"{config['learner']['name']}{search} on {config['game'].get('id', config['game']['name'])}"


def verdict(run: Run) -> Verdict:
    judge, remark = _Judge(run), run.result.get("remark", "")
    headline, *notes = filter(None, [remark, judge.grade(), judge.on_seats(), judge.on_reward(), judge.on_goal()])
    success, figures = bool(judge.goal) and judge.met == len(run.runs), [*map(judge.row, judge.estimates)]
    return Verdict(
        title_of(run),
        judge.effort(),
        recipe(run),
        headline,
        success,
        success and not remark,
        notes,
        figures,
        judge.basis(),
    )


def live_score(session: GradedSession | None) -> str:
    if not session or not session.curve:
        return ""
    point, game = session.curve[-1], session.setup.exam_game
    score = score_among(goal_of(game), point)
    value = Estimate(point[score], point.get(f"{score}_low"), point.get(f"{score}_high"))
    return f"{score} {as_certain(Meanings.of_game(game)[score], value)} after {session.loop.steps:,} steps"
