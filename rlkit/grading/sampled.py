"""Grades from playing."""

from typing import NamedTuple

import numpy as np

from rlkit.basics.random import Random, combine
from rlkit.compiler.calls import Call
from rlkit.compiler.choice import KERNEL
from rlkit.compiler.marks import Memory
from rlkit.compiler.primitives import Array, pace
from rlkit.contracts.reward import Reward
from rlkit.grading.intervals import VERSUS, Estimate, of_batches, of_count
from rlkit.play.agent import Agent
from rlkit.play.match import Duel, Match

STREAM = 4  # of random numbers; training has others
BATCHES = 200
STRETCHES = 10  # of an endless game, whose neighbouring episodes are alike
NO_LIMIT = 2**62


class Size(NamedTuple):
    """A sample plays `episodes`, or stops sooner once it has played `steps` moves and the `fewest` episodes."""

    episodes: int
    steps: int | None = None
    fewest: int = 30

    def smaller(self) -> "Size":
        share = 50 if self.steps else 5
        episodes = max(min(self.episodes // 5, 4), self.episodes // share, 1)
        return Size(episodes, self.steps and self.steps // share + 1, 4)


class Totals(Memory):
    def __init__(self, tallies: int) -> None:
        self.episodes = self.steps = self.fewest = self.in_a_row = self.batches = 0
        self.luck = 0  # the random numbers that each sample starts from
        self.is_shared = False  # each episode starts from numbers of its own, which both seats share
        self.sums: Array = np.zeros((BATCHES, 3 + tallies))  # episodes, reward, score, tallies
        self.results: Array = np.zeros((2, 2), np.int64)  # wins and losses, from each seat


def _play(agent: Agent, match: Match, totals: Totals) -> None:
    game = match.game
    state, over, steps = game.example, True, 0
    totals.results[:], totals.sums[:], match.rng.state = 0, 0.0, totals.luck
    for episode in range(totals.episodes):
        if steps >= totals.steps and episode >= totals.fewest and episode % game.players == 0:
            break
        if game.continuing and not over:
            match.reset(0)
            collected = 0.0
        else:
            match.rng.state = combine(totals.luck, episode // game.players) if totals.is_shared else match.rng.state
            state, collected, _, over = match.begin(episode % game.players)
        while not (over or match.is_cut_off(state)):
            pace(max(episode / totals.episodes, (steps + match.length) / totals.steps))
            move, activities = agent.best_move(state, match.rng)
            state, reward, _, over = match.play(state, move, activities)
            collected += reward
        steps += match.length
        totals.results[0, match.seat] += int(match.score > 0)
        totals.results[1, match.seat] += int(match.score < 0)
        batch = totals.sums[episode // totals.in_a_row % totals.batches]
        batch[0] += 1
        batch[1] += collected
        batch[2] += match.score
        for place in range(len(match.tallies)):
            batch[3 + place] += match.tallies[place]


class Sample:
    """Play by the agent's policy, alone or against an opponent. Each sample starts from the same random numbers."""

    def __init__(
        self,
        agent: Agent,
        opponent: Agent | None,
        seed: int,
        opening: tuple[int, int] | None = None,
        reward: Reward | None = None,
    ) -> None:
        """With an `opening` of the fewest and the most random moves, all agents meet the same starts."""
        self.game, self.seed = agent.learner.game, seed
        terms = self.game, reward or Reward(), Random(seed), True
        self.match = Duel(*terms, opponent, True) if opponent else Match(*terms)
        self.totals = Totals(len(self.match.tallies))
        self.match.open_with(*opening or (0, 0))
        self.totals.is_shared = opening is not None
        self.play = Call(_play, agent, self.match, self.totals, cost=2 * KERNEL)
        self.seconds_to_move = sum(each.seconds_to_move() for each in (agent, opponent) if each)

    def totals_of(self, size: Size, batches: int = BATCHES) -> Totals:
        game, totals = self.game, self.totals
        totals.episodes = size.episodes + size.episodes % game.players  # as many from either seat
        totals.steps, totals.fewest, totals.batches = size.steps or NO_LIMIT, size.fewest, batches
        likely = min(totals.episodes, max(size.fewest, totals.steps // game.max_steps))
        totals.in_a_row = max(likely // STRETCHES, 1) if game.continuing else game.players
        totals.luck = Random(self.seed, STREAM).state
        self.play(self.seconds_to_move)
        return totals

    def estimates(self, size: Size, against: str, batches: int = BATCHES) -> dict[str, Estimate]:
        game, totals = self.game, self.totals_of(size, batches)
        found = of_batches(
            totals.sums[:, 0], totals.sums[:, 2:], lambda means: {"return": means[0], **game.metrics(means[1:])}
        )
        episodes = int(totals.sums[:, 0].sum())
        for name, counts in zip(VERSUS, totals.results.tolist()) if game.players == 2 else ():
            found[f"{name}{against}"] = of_count(sum(counts), episodes)._replace(episodes=episodes)
        return found

    def by_seat(self, against: str) -> dict[str, list[float]]:
        """The shares of wins and losses in the latest sample: moving first, and moving second."""
        shares = (2 * self.totals.results / self.totals.sums[:, 0].sum()).tolist() if self.game.players == 2 else ()
        return {f"{name}{against}": row for name, row in zip(VERSUS, shares)}

    def collected(self, size: Size) -> Estimate:
        sums = self.totals_of(size).sums
        return of_batches(sums[:, 0], sums[:, 1:2], lambda means: {"": means[0]})[""]
