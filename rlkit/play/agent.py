"""A learner together with what it has learned."""

import math
from typing import Any

import numpy as np

from rlkit.basics.numbers import pick
from rlkit.basics.random import Random
from rlkit.basics.table import Index
from rlkit.compiler.choice import STEP
from rlkit.compiler.marks import Memory, compiled
from rlkit.compiler.primitives import Array, items
from rlkit.contracts.encoder import Encoder
from rlkit.contracts.learner import Learner, View
from rlkit.errors import BadInput, Diverged


class Agent(Memory):
    memory_of = "learner"

    def __init__(self, learner: Learner[Any], memory: Any, index: Index) -> None:
        self.learner, self.memory, self.index = learner, memory, index
        count = learner.game.move_count
        # A step holds two views at once, so views take turns between two sides.
        self._moves: Array = np.zeros((2, count), np.uint32)
        self._columns: Array = np.zeros((2, count), np.uint32)
        self._values: Array = np.zeros(count)
        self._chances: Array = np.zeros(count)
        self._activities: Array = np.zeros(count)

    def look(self, state: Any, side: int, insert: bool) -> View:
        """The view of an unfinished state. It is valid until the next look on the same side."""
        game, encoder = self.learner.game, self.learner.encoder
        room = self._moves[side]
        count = game.legal_moves(state, room)
        if count == 0:
            raise ValueError("the game has no legal move here, but its `step` did not say that it is over")
        moves = room[:count]
        columns = encoder.columns(state, moves, self._columns[side, :count])
        return View(state, game.player(state), moves, columns, encoder.rows(state, self.index, insert))

    def values(self, view: View) -> Array:
        values = self._values[: len(view.moves)]
        self.learner.values(self.memory, view, values)
        return values

    def values_in(self, state: Any) -> Array:
        """Those of the legal moves, in the game's order. They are valid until the next call."""
        values = self.values(self.look(state, 0, False))
        for value in items(values):
            if math.isnan(value):
                raise Diverged
        return values

    def chances(self, view: View, values: Array) -> Array:
        chances, total = self._chances[: len(values)], 0.0
        self.learner.chances(self.memory, view, values, chances)
        for chance in items(chances):
            total += math.inf if chance < 0 else chance
        if math.isnan(total):
            raise Diverged
        if abs(total - 1) > 1e-4:
            raise BadInput("The learner's `chances` must write numbers from 0 up into `out`, which add up to 1.")
        return chances

    def latest_chances(self, view: View) -> Array:
        return self._chances[: len(view.moves)]

    def activities(self, view: View, drive: Array, choice: int, analog: bool) -> Array:
        """For a steered game: the learner's output for each move, or 1 for the chosen move alone."""
        if self.learner.game.steered:
            for move in range(len(self._activities)):
                self._activities[move] = 0.0
            for place in range(len(drive)):
                own = analog and self.learner.analog
                self._activities[view.moves[place]] = self.learner.activity(drive[place]) if own else place == choice
        return self._activities

    def seconds_to_move(self) -> float:
        """About how long one move takes it as plain Python, if it searches."""
        return self.learner.search_steps * STEP

    def best_move(self, state: Any, rng: Random) -> tuple[int, Array]:
        """A move by its policy, and the activities that go with it."""
        view = self.look(state, 0, False)
        values = self.values(view)
        choice = pick(self.chances(view, values), rng)
        return int(view.moves[choice]), self.activities(view, values, choice, True)


def untrained(learner: Learner[Any], seed: int) -> Agent:
    return Agent(learner, learner.new_memory(Random(seed, 3)), Index(1, in_use=learner.trains and learner.uses_rows))


def baseline(learner: Learner[Any], game: Any, gamma: float, seed: int) -> Agent:
    """A player that does not learn, and so sees the game as it is."""
    return untrained(learner.bind(game=game, encoder=Encoder().bind(game=game), gamma=gamma), seed)


def searching(search: Learner[Any], agent: Agent, seed: int) -> Agent:
    """A player that looks ahead, and asks the agent where it stops."""
    player = baseline(search, agent.learner.game, agent.learner.gamma, seed)
    player.memory.guide = agent
    return player


@compiled
class _EvenPolicy(Learner[None]):
    def chances(self, memory: None, view: View, values: Array, out: Array) -> None:
        out[:] = 1 / len(out)


def at_random(game: Any, as_policy: bool = False) -> Agent:
    return Agent(
        (_EvenPolicy if as_policy else Learner)().bind(game=game, encoder=Encoder().bind(game=game), gamma=1.0),
        None,
        Index(1, False),
    )
