"""One seed's training: drives the loop in slices, and grades between them."""

import copy
import functools
import math
import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from rlkit.basics.random import Random
from rlkit.basics.table import Index
from rlkit.compiler.calls import Call
from rlkit.config.setup import Setup
from rlkit.grading.grader import Grade, Grader, Metrics
from rlkit.grading.intervals import of_batches
from rlkit.grading.sampled import BATCHES, Size
from rlkit.grading.solver import model_of
from rlkit.play.agent import Agent
from rlkit.play.match import Duel, Match
from rlkit.storage.tree import Tree, flatten, refuse_nan, restore
from rlkit.training.loop import train
from rlkit.training.loop_state import NEVER, LoopState
from rlkit.training.policy import Policy
from rlkit.training.rows import Rows, tables_in

SLICE_SECONDS = 0.05
RIVAL_GAMES = {True: Size(200, 4000, 20), False: Size(20)}  # by whether the rival searches at machine speed
TEN_PER_DECADE = (100, 125, 160, 200, 250, 320, 400, 500, 640, 800, 1000)


@functools.lru_cache(1024)
def point_after(steps: int, every: int | None) -> int:
    """The next step count to grade at. It depends on neither the budget nor the clock."""
    if every:
        return (steps // every + 1) * every
    decade: int = 10 ** max(len(str(steps)) - 3, 0)
    points = TEN_PER_DECADE[:: 2 if steps < 10_000 else 1]  # so early, a point takes longer than the training
    return next(point * decade for point in points if point * decade > steps)


def untrained(learner: Any, seed: int) -> Agent:
    memory = learner.new_memory(Random(seed, 3))
    return Agent(learner, memory, Index(1, in_use=learner.trains and learner.uses_rows))


def examined(agent: Agent, setup: Setup, seed: int) -> Agent:
    """The agent in the game that it is graded on. One that does not train works its knowledge out anew there."""
    learner = setup.exam_plugins().learner
    if learner.trains or not setup.settings.grade_on:
        return Agent(learner, agent.memory, agent.index)
    return untrained(learner, seed)


def sample_size(setup: Setup) -> Size:
    return Size(setup.settings.grade_episodes, setup.settings.grade_steps)


class Session:
    def __init__(self, setup: Setup, seed: int, opponent: Agent | None = None) -> None:
        self.setup, self.seed, self.settings = setup, seed, setup.settings
        plugins = setup.plugins()
        game, counting = plugins.game, self.settings.log_episodes > 0
        self.agent = untrained(plugins.learner, seed)
        self.policy = Policy(plugins.exploration, Random(seed, 0))
        if plugins.opponent:
            opponent = untrained(plugins.opponent, seed)
        terms = game, plugins.reward, Random(seed, 1), counting
        self.match = (
            Duel(*terms, Agent(opponent.learner, opponent.memory, opponent.index)) if opponent else Match(*terms)
        )
        self.loop = LoopState(game, self.settings, self.match, (Random(seed, 2), Random(seed, 5)))

        tables = list(tables_in((self.agent.memory, self.policy.memory)))
        self.agent.index.in_use |= bool(tables or self.settings.restarts)
        self.rows = Rows(self.agent.index, [*tables, self.loop.seen], self.settings.memory_limit)
        self.rows.resize(2)
        self.curve: list[Metrics] = []
        self.seconds = 0.0
        self.graded_episodes, self.graded_score = 0, 0.0
        self.lock = threading.Lock()  # held while what is saved changes
        self.intact = True  # False once the loop has been left by an exception
        self._slice = 100 if setup.is_compiled and not plugins.opponent else 10

    def prepare(self) -> None:
        """Compile, or load from the cache."""
        if self.loop.steps == 0 and (model := model_of(self.loop.game)):
            self.rows.resize(model.positions + 2)  # as a rule, the table then never has to grow
        self._train: Call[None] | None = None
        if not self._is_spent() or self.loop.steps < self.settings.overtime:
            self._train = Call(train, self.agent, self.policy, self.match, self.loop)
        exam = self.setup.exam_plugins()
        rival = untrained(exam.rival, self.seed) if exam.rival else None
        self.grader = Grader(examined(self.agent, self.setup, self.seed), rival, self.seed)

    def advance(self) -> bool:
        """Do the next short piece of work. False once training is complete."""
        steps, every = self.loop.steps, self.settings.evaluate_every
        point = point_after(int(self.curve[-1]["steps"]), every) if self.curve else 0
        if every == 0:
            point = NEVER
        if steps == point and self.agent.learner.trains:
            self._extend_curve()
            return True
        if self._train is None or self._is_complete():
            return False
        budget = NEVER if self.settings.steps is None else self.settings.steps
        end = budget if steps < budget else min(self.settings.overtime, point_after(steps, None))
        halt = min(steps + self._slice, end)
        with self.lock:
            self.rows.make_room()
            self.loop.allow(min(halt, point) if steps < point else halt, self.rows.last)
            self.intact, started = False, time.perf_counter()
            self._train()
            self.intact, spent = True, time.perf_counter() - started
            self.seconds += spent
        done = max(self.loop.steps - steps, 1)
        self._slice = max(1, min(int(done * SLICE_SECONDS / (spent + 1e-6)), 64 * max(done, self._slice)))
        return True

    def stepper(self) -> Callable[[], None]:
        """A function that trains one more step, whatever the budget."""
        call = Call(train, self.agent, self.policy, self.match, self.loop)

        def step() -> None:
            goal = self.loop.steps + 1
            while self.loop.steps < goal:  # the loop also halts when a table is full
                self.rows.make_room()
                self.loop.allow(goal, self.rows.last)
                call()

        return step

    def _is_spent(self) -> bool:
        steps, episodes = self.settings.steps, self.settings.episodes
        return (steps is not None and self.loop.steps >= steps) or (
            episodes is not None and self.loop.episodes >= episodes
        )

    def _is_complete(self) -> bool:
        steps = self.loop.steps
        if not self._is_spent():
            return False
        if steps >= self.settings.overtime or self.settings.episodes is not None:
            return True
        is_due = steps in (self.settings.steps, point_after(steps - 1, None))  # whatever the curve's points are
        if not is_due:
            return False
        point = self.grader.glance(sample_size(self.setup))
        return self.grader.meets_goal(point) or (bool(self.grader.goal) and not self.grader.can_tell(point))

    def _point(self, metrics: Metrics) -> Metrics:
        loop = self.loop
        point: Metrics = {"steps": loop.steps, "episodes": loop.episodes, **metrics}
        if self._has_own_score:
            episodes = loop.episodes - self.graded_episodes
            point["training_return"] = (loop.score_sum - self.graded_score) / episodes if episodes else None
        return point

    @property
    def _has_own_score(self) -> bool:
        return self.loop.game.players == 1 or isinstance(self.match, Duel)

    def _extend_curve(self) -> None:
        if self.loop.steps >= 100_000:  # earlier, the end of the run is near enough
            refuse_nan(self.agent.memory, self.agent.index.size)
        point = self._point(self.grader.glance(sample_size(self.setup)))
        with self.lock:
            self.curve.append(point)
            self.graded_episodes, self.graded_score = self.loop.episodes, self.loop.score_sum

    def share_done(self) -> float:
        steps, episodes = self.settings.steps, self.settings.episodes
        shares = (self.loop.steps / (steps or math.inf), self.loop.episodes / (episodes or math.inf))
        return min(1.0, max(shares))

    def _grade(self) -> Grade:
        games = RIVAL_GAMES[self.setup.is_compiled and self.loop.game.is_fast]
        games = games._replace(episodes=min(games.episodes, self.settings.grade_episodes))
        grade, log = self.grader.grade(sample_size(self.setup), games), self.loop.log[: self.loop.episodes]
        if len(log) and self._has_own_score:
            recent = log[-max(1, len(log) // 5) :]
            firsts = np.unique(np.linspace(0, len(recent), BATCHES, endpoint=False).astype(int))

            def late(means: list[float]) -> dict[str, float]:
                own = {"return": means[1], "length": means[0], **self.loop.game.metrics(means[2:])}
                return {f"training_{name}": value for name, value in own.items()}

            found = of_batches(np.diff(firsts, append=len(recent)), np.add.reduceat(recent, firsts), late)
            grade.metrics.update({name: each.mean for name, each in found.items()})
            grade.samples.update(found)
        return grade

    def result(self) -> dict[str, Any]:
        """The final grade, the whole curve, and the episodes that were logged."""
        refuse_nan(self.agent.memory, self.agent.index.size)
        loop, grade = self.loop, self._grade()
        last, curve = self._point(grade.point()), self.curve
        if curve and curve[-1]["steps"] == loop.steps:
            last, curve = last | {name: curve[-1][name] for name in last.keys() & {"training_return"}}, curve[:-1]
        curve, log = [*curve, last], loop.log[: loop.episodes].tolist()
        samples = {
            name: {"episodes": each.episodes, "low": each.low, "high": each.high}
            for name, each in grade.samples.items()
        }
        return {
            "run": {
                "seed": self.seed,
                "steps": loop.steps,
                "episodes": loop.episodes,
                "train_seconds": self.seconds,
                "states": self.agent.index.size - 1,
                "goal_steps": next((point["steps"] for point in curve if self.grader.meets_goal(point)), None),
                "metrics": grade.metrics,
                **({"samples": samples} if samples else {}),
                **({"sampled_because": grade.obstacle} if grade.obstacle else {}),
            },
            "curves": curve,
            "episodes": [
                {"episode": number, "length": int(row[0]), "return": row[1], **loop.game.metrics(row[2:])}
                for number, row in enumerate(log, 1)
            ],
        }

    def _parts(self) -> dict[str, Any]:
        return {"agent": self.agent, "policy": self.policy, "match": self.match, "course": self.loop}

    def snapshot(self) -> Tree:
        """All that is needed to go on exactly from here. Hold `lock`, or be the one who advances."""
        refuse_nan(self.agent.memory, self.agent.index.size)
        loop = copy.copy(self.loop)
        loop.trail = loop.trail[: loop.trail_length]
        parts = self._parts() | {"course": loop, "state": loop.stored_state()}
        progress = {"curve": self.curve, "seconds": self.seconds, "graded": [self.graded_episodes, self.graded_score]}
        return flatten(parts, self.agent.index.size, progress)

    def restore(self, tree: Tree) -> None:
        state = restore(tree, self._parts() | {"state": self.loop.stored_state()})["state"]
        self.curve, self.seconds = tree.notes["curve"], tree.notes["seconds"]
        self.graded_episodes, self.graded_score = tree.notes["graded"]
        self.rows.resize(self.agent.index.size)
        self.loop.restore_state(state, self.match)
