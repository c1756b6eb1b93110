"""Exact grades for two players."""

from typing import Any

import numpy as np

from rlkit.compiler.calls import Call, kernel
from rlkit.compiler.marks import Record, compiled
from rlkit.compiler.primitives import Array, pace
from rlkit.contracts.game import Game
from rlkit.grading.model import OVER, Model

TOLERANCE = 1e-9
FLAWLESS, USUALLY, SCORE, WINS, LOSSES, WORST, TALLY = range(7)  # what to measure; further tallies follow
OWN, OTHER = 0, 1  # who is to move: the agent, or its opponent


@compiled
class Solution(Record):
    """The true value of every position and choice."""

    def __init__(self, model: Model) -> None:
        self.order: Array = np.zeros(model.positions, np.uint32)  # each position before those it leads to
        self.values: Array = np.zeros(model.positions + 1)
        self.worths: Array = np.zeros(model.choices)
        parents = np.bincount(model.target[model.first_outcome[1] :], minlength=model.positions + 1)
        longest = _solve(model, parents, np.zeros_like(parents), self.order, self.values, self.worths)
        self.exists = 0 < longest <= model.horizon  # otherwise play can go round in circles, or be cut off

        counts = np.diff(model.first_choice[1:])
        position = np.repeat(np.arange(1, model.positions + 1), counts)
        self.is_best: Array = np.append(False, self.worths[1:] >= self.values[position] - TOLERANCE)
        self.at_random: Array = np.append(0.0, 1 / counts[position - 1])
        best_counts = np.bincount(position, self.is_best[1:], model.positions + 1)
        self.perfectly: Array = self.is_best / np.append(1.0, np.maximum(best_counts[position], 1))


@kernel
def _solve(model: Model, parents: Array, depth: Array, order: Array, values: Array, worths: Array) -> int:
    """Fill the last three. Returns the length of the longest game, or 0 if a position can recur."""
    count = longest = 0
    parents = parents.copy()
    for position in range(1, model.positions + 1):
        if parents[position] == 0:
            order[count] = position
            count += 1
    for place in range(model.positions):
        pace(place / model.positions / 2)
        if place == count:
            return 0
        position = order[place]
        longest = max(longest, depth[position] + 1)
        for choice in model.choices_of(position):
            for outcome in model.outcomes_of(choice):
                target = model.target[outcome]
                parents[target] -= 1
                depth[target] = max(depth[target], depth[position] + 1)
                if parents[target] == 0 and target != OVER:
                    order[count] = target
                    count += 1
    for place in range(model.positions - 1, -1, -1):
        position = order[place]
        values[position] = -np.inf
        for choice in model.choices_of(position):
            worths[choice] = model.worth(choice, values, 1.0)
            values[position] = max(values[position], worths[choice])
    worths[0] = model.worth(model.start_choice, values, 1.0)
    return longest


def _payoff(model: Model, choice: int, mover: int, measure: int, payoffs: Array) -> float:
    """What the agent can expect from a choice that `mover` makes."""
    total = 0.0
    for outcome in model.outcomes_of(choice):
        gain = model.score[outcome] if mover == OWN else -model.score[outcome]
        if measure == WINS or measure == LOSSES:  # noqa: SIM109
            gain = 1.0 if (gain > 0 if measure == WINS else gain < 0) else 0.0
        elif measure >= TALLY:
            gain = model.tallies[outcome, measure - TALLY]
        total += model.chance[outcome] * (gain + payoffs[model.target[outcome], mover ^ model.turn_passes[outcome]])
    return total


def _play_out(model: Model, solution: Solution, own: Array, other: Array, measure: int, payoffs: Array) -> None:
    """Row OVER of `payoffs` ends up with the agent's payoff from the first and from the second seat."""
    payoffs[OVER, OWN] = payoffs[OVER, OTHER] = 0.0
    for place in range(model.positions - 1, -1, -1):
        pace(1 - place / model.positions)
        position = solution.order[place]
        for mover in range(2):
            chances = own if mover == OWN else other
            mean, worst = 0.0, np.inf
            for choice in model.choices_of(position):
                if chances[choice] > 0:
                    payoff = _payoff(model, choice, mover, measure, payoffs)
                    mean, worst = mean + chances[choice] * payoff, min(worst, payoff)
            payoffs[position, mover] = worst if measure == WORST else mean
    for mover in range(2):  # no start position is OVER, so these two do not disturb each other
        payoffs[OVER, mover] = _payoff(model, model.start_choice, mover, measure, payoffs)


def _flawless(model: Model, solution: Solution, chances: Array, by_chance: bool) -> float:
    """The share of the positions with no mistake at all; or `by_chance`, the mean chance of a best move."""
    count = 0.0
    for position in range(1, model.positions + 1):
        mistakes = 0.0
        for choice in model.choices_of(position):
            mistakes += 0.0 if solution.is_best[choice] else chances[choice]
        count += 1 - mistakes if by_chance else float(mistakes == 0)
    return count / model.positions


def _judge(model: Model, solution: Solution, own: Array, payoffs: Array, other: Array, figures: Array) -> None:
    """Each row of `figures` names a measure, and gets it from the first and from the second seat."""
    for place in range(len(figures)):
        measure = int(figures[place, 0])
        if measure <= USUALLY:
            figures[place, 1] = figures[place, 2] = _flawless(model, solution, own, measure == USUALLY)
        else:
            _play_out(model, solution, own, other, measure, payoffs)
            figures[place, 1], figures[place, 2] = payoffs[OVER, OWN], payoffs[OVER, OTHER]


def judge_call(model: Model, solution: Solution, own: Array, other: Array, figures: Array) -> Call[None]:
    """`own` and `other` hold the chance of each choice."""
    return Call(_judge, model, solution, own, np.zeros((model.positions + 1, 2)), other, figures)


class DuelGrade:
    NAMES = ("optimal_moves", "unbeatable", "return")

    def __init__(self, game: Game[Any], model: Model, solution: Solution, chances: Array, has_policy: bool) -> None:
        """A policy may never rule a move out, so its `optimal_moves` goes by the chances."""
        self.game, self.value = game, solution.worths[model.start_choice]
        measures = USUALLY if has_policy else FLAWLESS, WORST, SCORE, *range(TALLY, TALLY + model.tallies.shape[1])
        self.figures = np.array([(measure, 0.0, 0.0) for measure in measures])
        self.judge = judge_call(model, solution, chances, solution.at_random, self.figures)

    def metrics(self, full: bool) -> dict[str, float] | None:
        self.judge()
        flawless, _, score, *tallies = self.figures[:, 1:].mean(axis=1).tolist()
        holds = bool((self.figures[1, 1:] >= np.array([self.value, -self.value]) - TOLERANCE).all())
        return dict(zip(self.NAMES, [flawless, holds, score])) | (self.game.metrics(tallies) if tallies else {})
