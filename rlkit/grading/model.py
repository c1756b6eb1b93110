"""A small game listed in full, as arrays: positions, each with its choices, each with its outcomes."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from rlkit.basics.random import Random
from rlkit.basics.table import Index
from rlkit.compiler.calls import Call
from rlkit.compiler.choice import KERNEL
from rlkit.compiler.marks import Memory, Record, compiled
from rlkit.compiler.primitives import Array, as_floats, as_words, pace, put, take
from rlkit.contracts.game import Game
from rlkit.contracts.game_tools import is_fast

OVER = 0  # the position that stands for every finished game
LIMITS = {True: 1_000_000, False: 20_000}  # positions, by whether the game runs at machine speed
FEW = 200  # positions
OUTCOMES_PER_POSITION = 8  # on average, at the limit
SHELF_WORDS = {True: 20_000_000, False: 6_000_000}
STRETCH = 2**20  # words, or outcomes, that are listed between two looks at the memory
LISTED, PAUSED, TOO_LARGE, UNLISTED_CHANCE, CUT_OFF = range(5)
OBSTACLES = {
    TOO_LARGE: "This game is too large to list in full",
    UNLISTED_CHANCE: "This game has chance that its `starts` and `outcomes` do not list",
    CUT_OFF: "This game cuts episodes off by a rule of its own",
}


def _differ(one: Any, other: Any) -> bool:
    differ = len(one) != len(other)
    for place in range(0 if differ else len(one)):
        differ |= one[place] != other[place]
    return differ


class Listing(Memory):
    """A model while it is written. The outcomes of choice 0 are the start positions."""

    def __init__(self, game: Game[Any], limit: int) -> None:
        room = OUTCOMES_PER_POSITION * limit
        self.index, self.states = Index(limit + 2), game.shelf(limit + 2)
        self.choices = self.outcomes = 0
        self.position = 1  # the next one to list
        self.first_choice: Array = np.zeros(limit + 3, np.uint32)
        self.first_outcome: Array = np.zeros(room + 2, np.uint32)
        self.target: Array = np.zeros(room, np.uint32)
        self.chance: Array = np.zeros(room)
        self.score: Array = np.zeros(room)
        self.turn_passes: Array = np.zeros(room, np.uint8)
        tallies = len(game.tally(game.example, game.example, 0.0))
        self.tallies: Array = np.zeros((room, tallies * (type(game).metrics is not Game.metrics)))
        self.moves: Array = np.zeros(game.move_count, np.uint32)
        # A game's own `position` may merge states. One twin of each position is kept, to test that they are alike.
        merges = type(game).position is not Game.position
        twins = min(limit, SHELF_WORDS[is_fast(game)] // 4 // max(1, self.states.shape[1])) * merges
        self.twins, self.twin_count = game.shelf(twins + 1), 0
        self.twin_of: Array = np.zeros(limit + 2, np.uint32)  # its row in `twins`, or 0

    def add(self, game: Any, chance: float, state: Any, score: float, over: bool, mover: int) -> bool:
        """Append an outcome. False if there is no room."""
        known = self.index.size
        if self.outcomes == len(self.target) or known == len(self.states):
            return False
        if not over:
            self.target[self.outcomes] = target = self.index.row(game.position(state), True)
            self.turn_passes[self.outcomes] = game.player(state) != mover
            if self.index.size > known:
                put(self.states, known, state, game.example)
            elif self.twin_count + 1 < len(self.twins) and not self.twin_of[target]:
                put(self.twins, self.twin_count + 1, state, game.example)
                twin, first = (
                    take(self.twins, self.twin_count + 1, game.example),
                    take(self.states, target, game.example),
                )
                if _differ(as_words(twin), as_words(first)):
                    self.twin_count += 1
                    self.twin_of[target] = self.twin_count
        self.chance[self.outcomes], self.score[self.outcomes] = chance, score
        self.outcomes += 1
        return True

    def size(self) -> int:
        return self.outcomes + self.index.size * int(self.states.shape[1])

    def end_choice(self) -> None:
        self.choices += 1
        self.first_outcome[self.choices] = self.outcomes


def _list_positions(game: Any, listing: Listing, rng: Random) -> int:
    """Breadth first. Returns LISTED, PAUSED after a stretch, or the obstacle."""
    untouched = rng.state
    if listing.choices == 0:
        for chance, state in game.starts(rng):
            if not listing.add(game, chance, state, 0.0, False, 0):
                return TOO_LARGE
        listing.end_choice()
    position, pause = listing.position, listing.size() + STRETCH
    while position < listing.index.size and rng.state == untouched:
        listing.position = position
        pace(position / listing.index.size)
        if listing.size() > pause:
            return PAUSED
        listing.first_choice[position] = listing.choices
        state = take(listing.states, position, game.example)
        for place in range(game.legal_moves(state, listing.moves)):
            for chance, after, score, over in game.outcomes(state, int(listing.moves[place]), rng):
                if not listing.add(game, chance, after, score, over, game.player(state)):
                    return TOO_LARGE
                if not over and game.cut_off(after):
                    return CUT_OFF
                tally = as_floats(game.tally(state, after, score))
                for column in range(listing.tallies.shape[1]):
                    listing.tallies[listing.outcomes - 1, column] = tally[column]
            listing.end_choice()
        position += 1
    listing.first_choice[position] = listing.choices
    return LISTED if rng.state == untouched else UNLISTED_CHANCE


@compiled
class Model(Record):
    """Positions count from 1. A position's choices are its legal moves, in the game's order."""

    start_choice = 0

    def __init__(self, listing: Listing, horizon: int, was_compiled: bool) -> None:
        self.was_compiled = was_compiled
        size, outcomes = listing.index.size, listing.outcomes
        self.positions, self.choices, self.horizon = size - 1, listing.choices, horizon
        self.index, self.states = listing.index, listing.states[:size]
        self.twins, self.twin_of = listing.twins[: listing.twin_count + 1], listing.twin_of[:size]
        self.first_choice = listing.first_choice[: size + 1]
        self.first_outcome = listing.first_outcome[: listing.choices + 1]
        self.target, self.chance, self.score = (
            array[:outcomes] for array in (listing.target, listing.chance, listing.score)
        )
        self.turn_passes, self.tallies = listing.turn_passes[:outcomes], listing.tallies[:outcomes]

    def state(self, position: int, like: Any, twin: bool) -> Any:
        """A state of this position: the first that was met, or if asked for, another one where there is one."""
        is_twin = twin and self.twin_of[position] > 0
        return take(self.twins if is_twin else self.states, int(self.twin_of[position]) if is_twin else position, like)

    def choices_of(self, position: int) -> range:
        return range(self.first_choice[position], self.first_choice[position + 1])

    def outcomes_of(self, choice: int) -> range:
        return range(self.first_outcome[choice], self.first_outcome[choice + 1])

    def worth(self, choice: int, values: Array, gamma: float) -> float:
        """A choice's value for the player who makes it, given each position's value for its mover."""
        total = 0.0
        for outcome in self.outcomes_of(choice):
            discount = -gamma if self.turn_passes[outcome] else gamma
            total += self.chance[outcome] * (self.score[outcome] + discount * values[self.target[outcome]])
        return total

    def best_worth(self, position: int, values: Array, gamma: float) -> float:
        best = -np.inf
        for choice in self.choices_of(position):
            best = max(best, self.worth(choice, values, gamma))
        return best


def states_of(model: Model, game: Game[Any]) -> Iterator[Any]:
    """One for each position, in their order."""
    return (take(model.states, position, game.example) for position in range(1, model.positions + 1))


def listed(game: Game[Any], require_room: Callable[[float], None]) -> Model | str:
    """The model that the game claims for itself, or a sentence on why there is none."""
    if game.continuing or game.steered:
        return "This game never ends" if game.continuing else "This game is steered by degrees"
    if not game.copyable:
        return "This game can be played but not listed"
    if not game.finite:
        return OBSTACLES[TOO_LARGE]
    limit = min(LIMITS[is_fast(game)], SHELF_WORDS[is_fast(game)] // max(1, game.shelf(0).shape[1]))
    # A game that is drawn for each seed is listed often, and as a rule is tiny. Large arrays would cost most.
    for room in [FEW] * (type(game).draw_once is not Game.draw_once and limit > FEW) + [limit]:
        list_more = Call(_list_positions, game, listing := Listing(game, room), Random(0), cost=2 * KERNEL)
        while (found := list_more()) == PAUSED:
            require_room(32 * STRETCH)
        if found != TOO_LARGE:
            break
    return OBSTACLES.get(found) or Model(listing, game.max_steps, list_more.entry is not None)
