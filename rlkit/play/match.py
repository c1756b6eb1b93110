"""A game as one seat meets it: the opponent's moves are part of the world."""

from typing import Any

import numpy as np

from rlkit.basics.random import Random
from rlkit.compiler.marks import Memory
from rlkit.compiler.primitives import Array, as_floats
from rlkit.contracts import crossing  # noqa: F401 (it registers itself with the compiler)
from rlkit.contracts.game import Game
from rlkit.contracts.reward import Reward

Turn = tuple[Any, float, float, bool]  # the state, the reward, the score, and whether the game is over


class Match(Memory):
    """One player, or self-play: every move is the learner's."""

    def __init__(self, game: Game[Any], reward: Reward, rng: Random, counting: bool) -> None:
        self.game, self.reward, self.rng, self._counting = game, reward, rng, counting
        self.seat = self.length = 0
        self.score = 0.0
        self.tallies: Array = np.zeros(len(game.tally(game.example, game.example, 0.0)))
        self._fewest = self._most = 0
        self._moves: Array = np.zeros(game.move_count, np.uint32)

    def open_with(self, fewest: int, most: int) -> None:
        """Begin each episode with about so many random moves."""
        self._fewest, self._most = fewest, most

    def reset(self, seat: int) -> None:
        self.seat, self.length, self.score = seat, 0, 0.0
        if self._counting:
            self.tallies[:] = 0.0

    def begin(self, seat: int) -> Turn:
        self.reset(seat)
        state = self.game.start(self.rng)
        return self.answered((self._opened(state) if self._most else state, 0.0, 0.0, False))

    def _opened(self, state: Any) -> Any:
        """A move that would end the episode is left out."""
        game, rng = self.game, self.rng
        for _ in range(min(self._fewest + rng.below(self._most - self._fewest + 1), game.max_steps - 1)):
            move = int(self._moves[rng.below(game.legal_moves(state, self._moves))])
            after, score, over = game.step(state, move, rng)
            if not (over or game.cut_off(after)):
                self.score += score if game.player(state) == self.seat else -score
                state, self.length = after, self.length + 1
        return state

    def play(self, state: Any, move: int, activities: Array) -> Turn:
        return self.answered(self.made(state, move, activities))

    def made(self, state: Any, move: int, activities: Array) -> Turn:
        """This seat's own move."""
        turn = self.moved(state, move, activities)
        self.score += turn[2]
        return turn

    def moved(self, state: Any, move: int, activities: Array) -> Turn:
        after, gain, over = self.game.steer(state, move, activities, self.rng)
        score = float(gain)
        self.length += 1
        if self._counting:
            tally = as_floats(self.game.tally(state, after, score))
            for place in range(len(tally)):
                self.tallies[place] += tally[place]
        return after, float(self.reward.reward(state, move, after, score)), score, bool(over)

    def answered(self, turn: Turn) -> Turn:
        return turn

    def is_cut_off(self, state: Any) -> bool:
        return self.length >= self.game.max_steps or self.game.cut_off(state)


class Duel(Match):
    """A match against an opponent that does not learn."""

    def __init__(self, game: Any, reward: Reward, rng: Random, counting: bool, opponent: Any, graded: bool) -> None:
        super().__init__(game, reward, rng, counting)
        # In training the opponent answers even past the step cap, so that a step ends at the learner's turn.
        self._opponent, self._stops = opponent, graded and not game.continuing

    def answered(self, turn: Turn) -> Turn:
        state, reward, score, over = turn
        while not over and self.game.player(state) != self.seat:
            if self._stops and self.is_cut_off(state):
                break
            if self.length > 2 * self.game.max_steps:
                raise ValueError("one player has kept the turn for twice the game's max_steps")
            move, activities = self._opponent.best_move(state, self.rng)
            state, their_reward, their_score, over = self.moved(state, move, activities)
            self.score -= their_score
            reward, score = reward - their_reward, score - their_score
        return state, reward, score, over
