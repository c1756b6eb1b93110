"""In a game that cannot be solved: how deep a searcher may look, and still lose to the agent."""

import dataclasses
import math
from typing import Any, NamedTuple

from rlkit.grading.sampled import Sample, Size
from rlkit.play.agent import Agent, baseline
from rlkit.play.playout import STEPS, random_play

DEPTH = "depth_beaten"  # the metric
LONGEST_OPENING, OPENING_SHARE = 6, 0.33  # in moves, and of the length of a random game
FEW_GAMES, GAMES = 20, 100  # at each depth on the way up, and at the two that decide
MOST_STEPS = {True: 200_000, False: 1000}  # that the searcher plays for one move, by whether it runs at machine speed


def opening_for(game: Any) -> tuple[int, int]:
    """The fewest and the most random moves that vary a game, and still leave it to the players."""
    if "__opening__" not in vars(game):
        ends = sum(played.over or played.cut_off for played in random_play(game, STEPS, STEPS))
        most = min(int(OPENING_SHARE * STEPS / max(ends, 1)), LONGEST_OPENING)
        vars(game)["__opening__"] = most // 3, most
    fewest, most = vars(game)["__opening__"]
    return fewest, most


class Rung(NamedTuple):
    depth: int
    wins: int
    losses: int
    games: int

    @property
    def is_won(self) -> bool:
        """By more than one standard error, which equal players seldom differ by."""
        return self.wins - self.losses > math.sqrt(self.wins + self.losses)


class Ladder:
    def __init__(self, agent: Agent, searcher: Any, seed: int, is_fast: bool) -> None:
        self.agent, self.searcher, self.seed, self.most_steps = agent, searcher, seed, MOST_STEPS[is_fast]
        self.samples: dict[int, Sample | None] = {}

    def _sample(self, depth: int) -> Sample | None:
        """None if the search would take too long."""
        learner = self.agent.learner
        other = baseline(dataclasses.replace(self.searcher, depth=depth), learner.game, learner.gamma, self.seed)
        if depth > 1 and (other.learner.search_steps > self.most_steps or depth > learner.game.max_steps):
            return None
        return Sample(self.agent, other, self.seed, opening_for(learner.game))

    def _rung(self, depth: int, games: int) -> Rung | None:
        if depth not in self.samples:
            self.samples[depth] = self._sample(depth)
        if not (sample := self.samples[depth]):
            return None
        totals = sample.totals_of(Size(games))
        return Rung(depth, int(totals.results[0].sum()), int(totals.results[1].sum()), totals.episodes)

    def climbed(self, most_games: int) -> list[Rung]:
        """The highest rung that it wins, and the next one. Either is missing if there is none."""
        rungs, games = list[Rung](), min(FEW_GAMES, most_games)
        while rung := self._rung(len(rungs) + 1, games):
            rungs.append(rung)
            if not rung.is_won:
                break
        if most_games <= games:
            return rungs[-2 if not rungs[-1].is_won else -1 :]
        return self._decided(max(len(rungs) - 1, 1), min(GAMES, most_games))

    def _decided(self, depth: int, games: int) -> list[Rung]:
        """From this depth down while it loses, or else up while it wins."""
        won = lost = None
        while not (won and lost) and depth > 0 and (rung := self._rung(depth, games)):
            won, lost, depth = (rung, lost, depth + 1) if rung.is_won else (won, rung, depth - 1)
        return [rung for rung in (won, lost) if rung]


def depth_of(rungs: list[Rung]) -> int:
    return rungs[0].depth if rungs[0].is_won else 0
