"""An exploration together with its memory and its random numbers."""

from typing import Any

import numpy as np

from rlkit.basics.random import Random
from rlkit.compiler.marks import Memory
from rlkit.compiler.primitives import Array
from rlkit.contracts.exploration import Exploration
from rlkit.contracts.learner import Learner, View
from rlkit.play.agent import Agent


class Policy(Memory):
    memory_of = "exploration"

    def __init__(self, exploration: Exploration[Any], rng: Random) -> None:
        self.exploration, self.memory, self.rng = exploration, exploration.new_memory(), rng
        self._progress = 0.0
        self._values: Array = np.zeros(exploration.game.move_count)

    def choose(self, agent: Agent, view: View, values: Array, progress: float) -> int:
        """Any noise stays on `values`, for an analog learner's output."""
        self._progress = progress
        self.exploration.perturb(values, progress, self.rng)
        if self.exploration.on_policy or agent.learner.has_policy:
            agent.learner.chances(agent.memory, view, values, agent.latest_chances(view))  # grading checks them
        given = agent.latest_chances(view) if self.exploration.on_policy else values
        choice = self.exploration.choose(self.memory, view, given, progress, self.rng)
        self.exploration.record(self.memory, view, choice)
        return choice

    def expected(self, learner: Learner[Any], memory: Any, view: View) -> float:
        """The mean value of the move that would be chosen in `view`, or 0 if the game is over."""
        if len(view.moves) == 0:
            return 0.0
        values = self._values[: len(view.moves)]
        learner.values(memory, view, values)
        if self.exploration.on_policy:  # one draw, which is right on average
            chances = np.zeros(len(values))
            learner.chances(memory, view, values, chances)
            return float(values[self.exploration.choose(self.memory, view, chances, self._progress, self.rng)])
        return self.exploration.expected(self.memory, view, values, self._progress, self.rng)
