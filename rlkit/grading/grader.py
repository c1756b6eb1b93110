"""Chooses between exact and sampled grading, and knows what counts as success."""

import functools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rlkit.compiler.calls import Call
from rlkit.compiler.choice import KERNEL, LOOP
from rlkit.compiler.primitives import Array, pace
from rlkit.contracts.reward import Reward
from rlkit.errors import BadInput, did_you_mean
from rlkit.grading.contest import Contest, contest_in
from rlkit.grading.duel import DuelGrade, Solution
from rlkit.grading.intervals import VERSUS, Estimate
from rlkit.grading.ladder import DEPTH, FEW_GAMES, Ladder, Rung, depth_of
from rlkit.grading.model import Model
from rlkit.grading.sampled import BATCHES, Sample, Size
from rlkit.grading.solo import Optimum, SoloGrade
from rlkit.grading.solver import goal_of, solved
from rlkit.play.agent import Agent, at_random

Metrics = dict[str, Any]
VALUE_ERROR = "value_error"
COLLECTED = "collected_reward"
USUAL_RESULTS = tuple(f"{result}{name}" for name in ("random", "minimax") for result in VERSUS)
EXACT_ONLY = (*DuelGrade.NAMES, *USUAL_RESULTS, VALUE_ERROR, "regret", "optimal_return")
REREAD = 16  # positions, to see that the agent answers the same each time
GLANCE_BATCHES = 20
FICKLE = "The agent plays differently in states that count as one position, or from one time to the next"
WANDERS = "The agent wanders too widely for its ways to be followed in full"


class Grade(NamedTuple):
    metrics: Metrics
    samples: dict[str, Estimate]  # of the metrics that are sampled
    by_seat: dict[str, list[float]]  # shares of wins and losses: moving first, and moving second
    obstacle: str = ""  # why they are sampled
    rungs: Sequence[Rung] = ()

    def add(self, samples: dict[str, Estimate]) -> None:
        self.samples.update(samples)
        self.metrics.update({name: each.mean for name, each in samples.items()})

    def add_results(self, against: str, results: Array) -> None:
        """From rows for wins and losses, with a column for each seat."""
        self.by_seat.update(seats := {f"{result}{against}": row for result, row in zip(VERSUS, results.tolist())})
        self.metrics.update({name: (first + second) / 2 for name, (first, second) in seats.items()})

    def point(self) -> Metrics:
        """What a learning curve keeps of it."""
        names = [name for name in self.metrics if not name.startswith((*VERSUS, "training_"))]
        names = [name for name in names if name not in ("exact", "optimal_return", COLLECTED)]
        point = {name: self.metrics[name] for name in names}
        for name, sample in self.samples.items():
            if name in names:
                point |= {"graded_episodes": sample.episodes, f"{name}_low": sample.low, f"{name}_high": sample.high}
        return point


def _read_policy(agent: Agent, model: Model, chances: Array, values: Array, again: Array, count: Array) -> bool:
    """The chance of each choice under the agent's policy, and the value that it gives each position.

    Then `count` positions of `again` are read once more, by their twins. False if any comes out otherwise.
    """
    chances[0] = 1.0
    for number in range(model.positions + count[0]):
        pace(number / model.positions)
        is_again = number >= model.positions
        position = again[number - model.positions] if is_again else number + 1
        view = agent.look(model.state(position, agent.learner.game.example, is_again), 0, False)
        own = agent.values(view)
        values[position] = agent.learner.state_value(agent.memory, view, own)
        for place, chance in enumerate(agent.chances(view, own)):
            choice = model.first_choice[position] + place
            if is_again and chances[choice] != chance:
                return False
            chances[choice] = chance
    return True


def score_among(goal: dict[str, float], metrics: Metrics) -> str:
    """The metric that agents are ranked by."""
    has_no_choice = not goal and metrics.get("regret") == 0  # any other game that can be solved has a goal
    return next(name for name in (*goal, DEPTH, *[VALUE_ERROR] * has_no_choice, "return") if name in metrics)


def policy_in(model: Model, agent: Agent) -> Array | None:
    """The chance of each choice under the agent's policy, or None if it does not always answer the same."""
    chances, again = np.zeros(model.choices), _to_reread(model)
    values = np.zeros(model.positions + 1)
    read = Call(_read_policy, agent, model, chances, values, again, np.array([len(again)]), cost=_cost_with(agent))
    return chances if read(agent.seconds_to_move()) else None


def _to_reread(model: Model) -> Array:
    spread = np.arange(1, model.positions + 1, max(1, model.positions // REREAD))
    return np.concatenate([spread, np.flatnonzero(model.twin_of)])


def _cost_with(agent: Agent) -> float:
    return LOOP if agent.seconds_to_move() else KERNEL


class Grader:
    """Grades an agent as it stands, without changing it."""

    def __init__(self, agent: Agent, seed: int, ladder: Ladder | None = None, is_shared: bool = False) -> None:
        """With `is_shared`, a sample gives every agent the same starts."""
        self.agent, self.seed, self.ladder, self.opening = agent, seed, ladder, (0, 0) if is_shared else None
        game = agent.learner.game
        self.goal, (model, self.solution, self.obstacle, _) = goal_of(game), solved(game)
        self.exact: DuelGrade | SoloGrade | None = None
        self.truth: Array | None = None  # what the agent's values are to approach
        self.model = model
        if model and self.solution:
            chances, self.rereads, self.again = np.zeros(model.choices), np.zeros(1, int), _to_reread(model)
            self.chances, self.values = chances, np.zeros(model.positions + 1)
            self.read_policy = Call(
                _read_policy, agent, model, chances, self.values, self.again, self.rereads, cost=_cost_with(agent)
            )
            if isinstance(self.solution, Solution):
                self.exact = DuelGrade(game, model, self.solution, chances, agent.learner.has_policy)
            else:
                self.exact = SoloGrade(game, model, chances)

    @functools.cached_property
    def _sample(self) -> Sample:
        game = self.agent.learner.game
        return Sample(self.agent, at_random(game) if game.players == 2 else None, self.seed, self.opening)

    def _worked_out(self, full: bool) -> Metrics | str:
        """The exact metrics, or the obstacle."""
        if not self.exact:
            return self.obstacle
        self.rereads[0] = len(self.again) if full else min(len(self.again), 4 * REREAD)
        return (self.exact.metrics(full) or WANDERS) if self.read_policy(self.agent.seconds_to_move()) else FICKLE

    @functools.cached_property
    def _contest(self) -> Contest | None:
        if self.model and isinstance(self.solution, Solution):
            found = contest_in(self.agent.learner.game, self.model, self.solution)
            return None if isinstance(found, str) else found
        return None

    def measure(self, size: Size, full: bool) -> Grade:
        if isinstance(found := self._worked_out(full), str):
            grade = Grade({}, {}, {}, found)
            grade.add(self._sample.estimates(size, "random", BATCHES if full else GLANCE_BATCHES))
            grade.by_seat.update(self._sample.by_seat("random"))
        else:
            grade = Grade(found, {}, {})
            if full and self._contest and isinstance(self.solution, Solution):
                for name, other in ("random", self.solution.at_random), ("minimax", self.solution.perfectly):
                    grade.add_results(name, self._contest.results(self.chances, other))
        if self.truth is not None and grade.obstacle != FICKLE:
            misses = self.values[1:] - self.truth[1:]
            grade.metrics[VALUE_ERROR] = round(math.sqrt(np.square(misses, out=misses).mean()), 9)
        if isinstance(self.solution, Optimum):
            best = round(self.solution.best_return, 12)
            grade.metrics.update(optimal_return=best, regret=round(best - grade.metrics["return"], 10) + 0.0)
            if (own := grade.samples.get("return")) is not None:
                low, high = (None if end is None else best - end for end in (own.high, own.low))
                grade.samples["regret"] = Estimate(grade.metrics["regret"], low, high, own.episodes)
        if self.ladder:
            rungs = self.ladder.climbed(size.episodes if full else min(size.episodes, FEW_GAMES))
            grade = grade._replace(metrics={DEPTH: depth_of(rungs)} | grade.metrics, rungs=rungs)
        grade.metrics["exact"] = not grade.samples
        for name in self.goal.keys() - grade.metrics.keys() - {*EXACT_ONLY}:
            raise BadInput(f"The game's goal names '{name}', which is no metric. {did_you_mean(name, grade.metrics)}")
        return grade

    def glance(self, size: Size) -> Metrics:
        """A point for the learning curve, from a smaller sample."""
        return self.measure(size.smaller(), full=False).point()

    def add_games(self, grade: Grade, name: str, other: Agent, size: Size, may_ask_all: bool) -> None:
        """The shares of wins and losses against another player. They are exact if it may be asked everywhere."""
        names = [f"{result}{name}" for result in VERSUS]
        if names[0] in grade.metrics:
            return
        contest = self._contest if may_ask_all and grade.metrics["exact"] else None
        if contest and self.model and (theirs := policy_in(self.model, other)) is not None:
            grade.add_results(name, contest.results(self.chances, theirs))
            return
        found = (sample := Sample(self.agent, other, self.seed)).estimates(size, name)
        grade.add({name: found[name] for name in names})
        grade.by_seat.update(sample.by_seat(name))

    def add_collected(self, grade: Grade, reward: Reward, size: Size) -> None:
        """What a shaped reward pays the agent in an episode."""
        game = self.agent.learner.game
        other = at_random(game) if game.players == 2 else None
        grade.add({COLLECTED: Sample(self.agent, other, self.seed, reward=reward.bind(game=game)).collected(size)})
