"""Chooses between exact and sampled grading, and knows what counts as success."""

import functools
from typing import Any

import numpy as np

from rlkit.grading.duel import DuelGrade, Solution
from rlkit.grading.model import Model, model_of
from rlkit.grading.sampled import Sample
from rlkit.grading.solo import Optimum, SoloGrade
from rlkit.grading.truth import goal_of, solution_of
from rlkit.machine.calls import Call
from rlkit.machine.primitives import Array, take
from rlkit.parts.numbers import count_of, highest
from rlkit.play.agent import Agent
from rlkit.play.match import Anyone

Metrics = dict[str, Any]
GLANCE_SHARE = 5  # a sampled point of the curve plays a fifth of the final grade's episodes
RIVAL_GAMES = 20


def _greedy_chances(agent: Agent, model: Model, chances: Array) -> None:
    """The chance of each choice when the agent plays its best, ties at random."""
    chances[0] = 1.0
    for position in range(1, model.positions + 1):
        state = take(model.states, position, agent.learner.game.example)
        values = agent.values(agent.look(state, 0, False))
        best = highest(values)
        share = 1 / max(1, count_of(values, best))
        for place in range(len(values)):
            chances[model.first_choice[position] + place] = share if values[place] == best else 0.0


class Grader:
    """Grades an agent as it stands, without changing it."""

    def __init__(self, agent: Agent, rival: Agent | None, seed: int) -> None:
        self.agent, self.rival, self.seed = agent, rival, seed
        game = agent.learner.game
        self.goal, self.solution, model = goal_of(game), solution_of(game), model_of(game)
        self.exact: DuelGrade | SoloGrade | None = None
        if model and self.solution:
            chances = np.zeros(model.choices)
            self.read_policy = Call(_greedy_chances, agent, model, chances)
            is_duel = isinstance(self.solution, Solution)
            self.exact = DuelGrade(model, self.solution, chances) if is_duel else SoloGrade(game, model, chances)  # type: ignore[arg-type]

    @functools.cached_property
    def _sample(self) -> Sample:
        game = self.agent.learner.game
        return Sample(self.agent, Anyone(game) if game.players == 2 else None, self.seed)

    def _measure(self, episodes: int, full: bool) -> Metrics:
        exact = None
        if self.exact:
            self.read_policy()
            exact = self.exact.metrics(full)
        metrics: Metrics = exact or self._sample.metrics(episodes, "random")
        if isinstance(self.solution, Optimum):
            best = round(self.solution.best_return, 12)
            metrics |= {"optimal_return": best, "regret": round(best - metrics["return"], 10) + 0.0}
        return metrics | {"exact": bool(exact)}

    def glance(self, episodes: int) -> Metrics:
        """A point for the learning curve."""
        metrics = self._measure(max(1, episodes // GLANCE_SHARE), full=False)
        return {name: metrics[name] for name in self.glance_names(metrics)}

    def glance_names(self, metrics: Metrics) -> list[str]:
        return [name for name in metrics if "_vs_" not in name and name not in ("exact", "optimal_return")]

    def grade(self, episodes: int) -> Metrics:
        metrics = self._measure(episodes, full=True)
        if self.rival and not self.exact:
            name = self.rival.learner.name
            games = Sample(self.agent, self.rival, self.seed).metrics(min(episodes, RIVAL_GAMES), name)
            metrics |= {key: value for key, value in games.items() if key.endswith(f"_vs_{name}")}
        return metrics

    def meets_goal(self, metrics: Metrics) -> bool:
        return bool(self.goal) and all(metrics[name] >= least - 1e-9 for name, least in self.goal.items())
