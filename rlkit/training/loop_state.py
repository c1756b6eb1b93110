"""The loop's bookkeeping: how far training has come, where episodes start, and where it must halt."""

from typing import Any

import numpy as np

from rlkit.basics.random import Random
from rlkit.basics.table import Table
from rlkit.compiler.marks import Memory
from rlkit.compiler.primitives import Array, put, take
from rlkit.config.settings import Settings
from rlkit.contracts.game import Game
from rlkit.contracts.game_tools import is_storable
from rlkit.contracts.learner import View
from rlkit.play.agent import Agent
from rlkit.play.match import Match

NEVER = 2**62


class LoopState(Memory):
    def __init__(
        self, game: Game[Any], settings: Settings, match: Match, rngs: tuple[Random, Random], keeps_states: bool
    ) -> None:
        self.game = game
        self.learner_rng, self.restart_rng = rngs
        self.steps = self.episodes = 0
        self.playing = False
        self.score_sum = 0.0  # of all finished episodes
        self._block = settings.log_block
        rows = settings.log_episodes // self._block
        self.log: Array = np.zeros((rows, 2 + len(match.tallies)))  # each block's sums of length, score and tallies
        self._shelf = game.shelf(1)
        put(self._shelf, 0, game.example)

        self._last_step = self._last_episode = self._last_row = 0
        self._progress_per_step = 1 / (settings.decay_steps or np.inf)
        self._progress_per_episode = 1 / (settings.decay_episodes or np.inf)

        self._restarts = settings.restarts
        self._keeps = keeps = keeps_states or settings.restarts > 0  # the first state of each row
        self.seen = Table(self._shelf.shape[1] * keeps, dtype=self._shelf.dtype if keeps else np.int64)
        self.seen_count, self._restarted = 0, -1  # the latest episode that did not begin at the start

        # A state that cannot be saved is reached again from the episode's random numbers and moves.
        self._replayed = not is_storable(game)
        self.trail: Array = np.zeros((0, 1 + game.move_count * game.steered))
        self.trail_length = self.trail_seed = 0

    def resume(self) -> Any:
        return take(self._shelf, 0, self.game.example)

    def pause(self, state: Any) -> None:
        put(self._shelf, 0, state, self.game.example)

    def goes_on(self, agent: Agent) -> bool:
        has_room = agent.index.size < self._last_row
        return (self.steps < self._last_step) & (self.episodes < self._last_episode) & has_room

    def progress(self) -> float:
        by_steps, by_episodes = self.steps * self._progress_per_step, self.episodes * self._progress_per_episode
        return by_steps if by_steps > by_episodes else by_episodes

    def begin(self, match: Match) -> Any:
        self.playing = True
        if self._restarts and self.seen_count and self.restart_rng.random() < self._restarts:
            state = take(self.seen.cells, self.restart_rng.below(self.seen_count), self.game.example)
            match.reset(self.game.player(state))
            self._restarted = self.episodes
            return state
        self.trail_length, self.trail_seed = 0, match.rng.state
        first, _, _, over = match.begin(self.episodes & (self.game.players - 1))
        if over:  # the opponent has ended it before the learner's first move
            self.ends_episode(match, first, True)
        return first

    def visit(self, agent: Agent, state: Any) -> View:
        known = agent.index.size
        view = agent.look(state, self.steps & 1, True)
        if agent.index.size > known and self._keeps:
            put(self.seen.cells, self.seen_count, state, self.game.example)
            self.seen_count += 1
        return view

    def count(self, move: int, activities: Array) -> None:
        self.steps += 1
        if self._replayed:
            self.trail[self.trail_length, 0] = move
            for place in range(1, self.trail.shape[1]):
                self.trail[self.trail_length, place] = activities[place - 1]
            self.trail_length += 1

    def ends_episode(self, match: Match, state: Any, over: bool) -> bool:
        """Count an episode if it is over or cut off. A continuing game then simply goes on."""
        if not (over or match.is_cut_off(state)):
            return False
        if self.episodes < len(self.log) * self._block:
            row = self.episodes // self._block
            self.log[row, 0] += match.length
            self.log[row, 1] += match.score
            for place in range(len(match.tallies)):
                self.log[row, 2 + place] += match.tallies[place]
        self.episodes += 1
        self.score_sum += match.score
        self.playing = self.game.continuing and not over
        match.reset(match.seat)
        return not self.playing

    # The rest runs between two calls of the loop.

    def has_restarted(self) -> bool:
        return self._restarted == self.episodes

    def logged(self) -> Array:
        """The means of each block of episodes that is complete."""
        return self.log[: self.episodes // self._block] / self._block

    def allow(self, last_step: int, last_episode: int, last_row: int) -> None:
        self._last_step, self._last_episode, self._last_row = last_step, last_episode, last_row
        needed = self.trail_length + last_step - self.steps
        needed = needed if self.game.continuing else min(needed, self.game.max_steps)
        if self._replayed and needed > len(self.trail):
            self.trail = np.resize(self.trail, (2 * needed, self.trail.shape[1]))

    def stored_state(self) -> Array | None:
        return None if self._replayed else self._shelf

    def restore_state(self, stored: Array | None, match: Match) -> None:
        if not self._replayed:
            self._shelf[:] = stored
        elif self.playing:
            counts = match.length, match.score, match.tallies.copy()
            match.rng.state = self.trail_seed
            state = match.begin(match.seat)[0]
            for row in self.trail[: self.trail_length]:
                state = match.play(state, int(row[0]), row[1:])[0]
            match.length, match.score, match.tallies[:] = counts
            self.pause(state)
