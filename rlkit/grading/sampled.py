"""Grades from playing."""

from typing import Any

import numpy as np

from rlkit.machine.calls import Call
from rlkit.machine.marks import Memory
from rlkit.machine.primitives import Array
from rlkit.parts.random import Random
from rlkit.play.agent import Agent
from rlkit.play.match import Duel, Match, OwnScore

STREAM = 4  # of random numbers; training has others


class Totals(Memory):
    def __init__(self, tallies: int) -> None:
        self.episodes = self.wins = self.losses = 0
        self.score = 0.0
        self.tallies: Array = np.zeros(tallies)


def _play(agent: Agent, match: Match, totals: Totals) -> None:
    game = match.game
    state, over = game.example, True
    for episode in range(totals.episodes):
        if game.continuing and not over:
            match.reset(0)
        else:
            state, _, _, over = match.begin(episode % game.players)
        while not (over or match.is_cut_off(state)):
            move, activities = agent.best_move(state, match.rng)
            state, _, _, over = match.play(state, move, activities)
        totals.score += match.score
        totals.wins += int(match.score > 0)
        totals.losses += int(match.score < 0)
        for place in range(len(totals.tallies)):
            totals.tallies[place] += match.tallies[place]


class Sample:
    """Greedy play, alone or against an opponent. Each sample starts from the same random numbers."""

    def __init__(self, agent: Agent, opponent: Any, seed: int) -> None:
        self.game, self.seed = agent.learner.game, seed
        terms = self.game, OwnScore(), Random(seed), True
        self.match = Duel(*terms, opponent) if opponent else Match(*terms)
        self.totals = Totals(len(self.match.tallies))
        self.play = Call(_play, agent, self.match, self.totals)

    def metrics(self, episodes: int, against: str) -> dict[str, float]:
        totals = self.totals
        episodes += episodes % self.game.players  # as many from either seat
        totals.episodes, totals.wins, totals.losses, totals.score, totals.tallies[:] = (episodes, 0, 0, 0.0, 0.0)
        self.match.rng.state = Random(self.seed, STREAM).state
        self.play()
        metrics = {"return": totals.score / episodes, **self.game.metrics((totals.tallies / episodes).tolist())}
        if self.game.players == 2:
            metrics[f"wins_vs_{against}"] = totals.wins / episodes
            metrics[f"losses_vs_{against}"] = totals.losses / episodes
        return metrics
