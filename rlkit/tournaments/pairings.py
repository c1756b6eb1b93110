"""The results of every pair of players: worked out from the game's model, or counted in games."""

import itertools
import threading
from typing import Any, NamedTuple

import numpy as np

from rlkit.basics.random import Random, combine
from rlkit.compiler.calls import Call
from rlkit.compiler.choice import KERNEL, STEP, repeating
from rlkit.compiler.marks import Memory
from rlkit.compiler.primitives import Array, put, take
from rlkit.contracts.reward import Reward
from rlkit.grading.contest import contest_in
from rlkit.grading.duel import Solution
from rlkit.grading.grader import FICKLE, policy_in
from rlkit.grading.solver import solved
from rlkit.play.agent import Agent
from rlkit.play.match import Match
from rlkit.tournaments.workers import Workers, blaming, twin

STREAM = 9  # of random numbers; training and grading have others
BATCHES = 20  # of openings, for the intervals
AT_ONCE = 100  # games of a pair
USUAL_MOVES = 10  # of one player in a game


class Results(NamedTuple):
    wins: Array  # for each batch: the games that the row's player has won against the column's
    games: Array  # of each pair in each batch


def worked_out(agents: list[Agent], workers: Workers) -> Results | str:
    """As one batch of one game, whose wins are chances; or else the obstacle."""
    model, solution, obstacle, _ = solved(agents[0].learner.game)
    if not (model and isinstance(solution, Solution)):
        return obstacle
    if isinstance(contest := contest_in(agents[0].learner.game, model, solution), str):
        return contest

    def policy_of(place: int) -> Any:
        with blaming(place):
            return policy_in(model, twin(agents[place]))

    with repeating(len(agents)):
        policies = workers.map(policy_of, range(len(agents)))
    if any(policy is None for policy in policies):
        return FICKLE
    pairs, wins = list(itertools.combinations(range(len(agents)), 2)), np.zeros((len(agents), len(agents)))
    with repeating(len(pairs)):
        found = workers.map(lambda pair: contest.results(*(policies[each] for each in pair)).mean(axis=1), pairs)
    for (one, other), shares in zip(pairs, found):
        wins[one, other], wins[other, one] = shares
    return Results(wins[None], np.ones(1))


def luck_of(seed: int, opening: int) -> int:
    """The random numbers of an opening's two games."""
    return combine(Random(seed, STREAM).state, opening)


class Boards(Memory):
    """Games side by side. Each player moves in all of them in turn, so it is compiled once, not for each opponent.

    The pair's first player has the first seat in the even games.
    """

    def __init__(self, game: Any, opening: tuple[int, int]) -> None:
        self.match, self.side, self.states = Match(game, Reward(), Random(0), False), 0, game.shelf(AT_ONCE)
        self.match.open_with(*opening)
        self.lucks: Array = np.zeros(AT_ONCE, np.int64)
        self.lengths: Array = np.zeros(AT_ONCE, np.int64)  # −1 before the opening
        self.scores: Array = np.zeros(AT_ONCE)  # of the pair's first player
        self.is_over: Array = np.zeros(AT_ONCE, bool)


def _take_turns(agent: Agent, boards: Boards) -> None:
    """In each game, move until it is the other's turn."""
    match, game = boards.match, boards.match.game
    for number in range(AT_ONCE):
        if boards.is_over[number]:
            continue
        match.rng.state, over = int(boards.lucks[number]), False
        if boards.lengths[number] < 0:
            state = match.begin(number & 1)[0]
            boards.scores[number] = match.score
        else:
            state, match.length = take(boards.states, number, game.example), int(boards.lengths[number])
        while not over and game.player(state) == (number & 1) ^ boards.side:
            move, activities = agent.best_move(state, match.rng)
            state, _, score, over = match.moved(state, move, activities)
            boards.scores[number] += -score if boards.side else score
            over = over or match.is_cut_off(state)
        boards.lucks[number], boards.lengths[number], boards.is_over[number] = match.rng.state, match.length, over
        if not over:
            put(boards.states, number, state, game.example)


def counted(agents: list[Agent], games: int, opening: tuple[int, int], seed: int, workers: Workers) -> Results:
    """All pairs play the same openings, each from both seats."""
    pairs, own = list(itertools.combinations(range(len(agents)), 2)), threading.local()
    lucks, batches = (
        np.repeat([luck_of(seed, number) for number in range(games // 2)], 2),
        np.arange(games) // 2 % BATCHES,
    )
    size = 2 * max(1, min(AT_ONCE, games * len(pairs) // (8 * workers.threads)) // 2)
    moves = games * (len(agents) - 1) * USUAL_MOVES

    def play(job: tuple[tuple[int, int], int]) -> Array:
        if not vars(own):
            own.boards, own.calls = Boards(agents[0].learner.game, opening), {}
        boards, (pair, first) = own.boards, job
        count = len(lucks[first : first + size])
        boards.lucks[:count], boards.lengths[:] = lucks[first : first + size], -1
        boards.is_over[:] = np.arange(AT_ONCE) >= count
        for boards.side, player in itertools.cycle(enumerate(pair)):
            if boards.is_over.all():
                break
            if player not in own.calls:
                own.calls[player] = Call(_take_turns, twin(agents[player]), boards, cost=2 * KERNEL, resumes=True)
            with blaming(player):
                own.calls[player](moves * (STEP + agents[player].seconds_to_move()))
        return np.array(np.sign(boards.scores[:count]), np.int8)

    jobs = list(itertools.product(pairs, range(0, games, size)))
    wins = np.zeros((batches.max() + 1, len(agents), len(agents)))
    for ((one, other), first), signs in zip(jobs, workers.map(play, jobs)):
        np.add.at(wins[:, one, other], batches[first : first + size], signs > 0)
        np.add.at(wins[:, other, one], batches[first : first + size], signs < 0)
    return Results(wins, np.bincount(batches))
