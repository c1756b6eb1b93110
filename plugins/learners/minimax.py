import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rlkit import (
    Array,
    BadInput,
    Learner,
    Memory,
    Random,
    View,
    combine,
    compiled,
    is_fast,
    model_of,
    put,
    setting,
    solution_of,
    take,
)  # fmt: skip

ALPHA, BETA, FIRST_ALPHA, BEST, WORTH, WEIGHT = range(6)  # of a level
KEY, MOVE, MOVES, OUTCOME, OUTCOMES = range(5)
PROBES = 4  # places in the table that a position may have
USUAL_LEAVES = {(1, True): 1_100, (2, True): 120_000, (1, False): 30, (2, False): 500}  # by players and speed
MOST_LEAVES = 1e8


class Search(Memory):
    """A stack with a level for each move ahead, and a transposition table. Neither affects any result."""

    def __init__(self, game: Any, levels: int, entries: int) -> None:
        self._states, self._rng = game.shelf(levels), Random(0)
        self._moves: Array = np.zeros((levels, game.move_count), np.uint32)
        self._numbers: Array = np.zeros((levels, 6))
        self._counts: Array = np.zeros((levels, 5), np.int64)
        self._keys: Array = np.zeros(1 << entries.bit_length(), np.int64)
        self._bounds: Array = np.zeros((len(self._keys), 2))

    def entry(self, key: int) -> int:
        """The key's place in the table, or a free one, or one to overwrite."""
        for probe in range(PROBES):
            entry = (key + probe) & (len(self._keys) - 1)
            if self._keys[entry] == key or self._keys[entry] == 0:
                return entry
        return key & (len(self._keys) - 1)


def _draws(game: Any) -> int:
    """How many draws stand in for the outcomes of a move, where the game does not list them."""
    return 2 if getattr(game, "calls_python", False) else 16


def _fan(game: Any) -> float:
    """How many outcomes a move has on average, in a short stretch of random play."""
    rng, state, counts = Random(0), game.example, list[int]()
    while len(counts) < 20 and (moves := game.moves(state)):
        move, luck = moves[len(counts) % len(moves)], rng.state
        listed = len(list(game.outcomes(state, move, rng)))
        counts.append(listed if rng.state == luck else _draws(game))
        after, _, over = game.step(state, move, rng)
        state = game.example if over else after
    return float(np.mean(counts or [1]))


@compiled
@dataclass(frozen=True)
class Minimax(Learner[Search]):
    """Baseline: alpha-beta search, averaging over chance; exact in small games, and otherwise to a limited depth."""

    name = "minimax"
    trains = False
    needs = {"copyable": "states that can be copied"}
    depth: int | None = setting(low=1)

    def misfit(self, game: Any) -> str | None:
        if self.depth and game.copyable:
            branching = max(game.move_count, 2) ** (0.6 if game.players == 2 else 1)  # alpha-beta saves the rest
            branching = max(branching, game.move_count * fan) if (fan := _fan(game)) > 1 else branching
            deepest = int(math.log(MOST_LEAVES if is_fast(game) else MOST_LEAVES / 100, branching))
            if min(self.depth, game.max_steps) > deepest and not model_of(game):
                raise BadInput(
                    f"depth={self.depth} would search for far too long. The limit for this game is {deepest}."
                )
        return super().misfit(game)

    @cached_property
    def draws(self) -> int:
        return _draws(self.game)

    @cached_property
    def is_exact(self) -> bool:
        return self.depth is None and self.game.players == 2 and solution_of(self.game) is not None

    @cached_property
    def reach(self) -> int:
        game = self.game
        if self.depth or self.is_exact:
            return int(min(self.depth or math.inf, game.max_steps))
        if model := model_of(game):
            return int(max(1, min(game.max_steps, 200, (2_000_000 if is_fast(game) else 20_000) // model.positions)))
        return max(1, int(math.log(USUAL_LEAVES[game.players, is_fast(game)], max(game.move_count * _fan(game), 2))))

    @property
    def search_steps(self) -> float:
        in_model = model.choices * (1 if self.is_exact else self.reach) if (model := model_of(self.game)) else math.inf
        return float(2 * min(in_model, (self.game.move_count * _fan(self.game)) ** min(self.reach, 30)))

    def new_memory(self, rng: Random) -> Search:
        model = model_of(self.game)
        entries = 3 * model.positions * (1 if self.is_exact else self.reach) if model else 200_000
        return Search(self.game, self.reach + 1, min(entries, 8_000_000))

    def values(self, search: Search, view: View, out: Array) -> None:
        for place in range(len(out)):
            out[place] = self._value(search, view.state, view.moves[place])

    def _value(self, search: Search, state: Any, move: int) -> float:
        """Depth first with a stack of its own, since Numba compiles no recursive methods."""
        self._push(search, 0, state, -math.inf, math.inf)
        search._moves[0, 0], search._counts[0, MOVES] = move, 1
        level = 0
        while True:
            if self._goes_deeper(search, level):
                level += 1
            elif self._is_done(search, level):
                best: float = search._numbers[level, BEST]
                if level == 0:
                    return best
                level -= 1
                search._numbers[level, WORTH] += search._numbers[level, WEIGHT] * best

    def _push(self, search: Search, level: int, state: Any, alpha: float, beta: float) -> None:
        put(search._states, level, state, self.game.example)
        numbers, counts = search._numbers[level], search._counts[level]
        numbers[ALPHA], numbers[BETA], numbers[FIRST_ALPHA], numbers[BEST] = alpha, beta, alpha, -math.inf
        numbers[WORTH], counts[MOVE], counts[OUTCOME], counts[OUTCOMES] = 0.0, 0, 0, 1

    def _goes_deeper(self, search: Search, level: int) -> bool:
        """Add up the outcomes of a level's move, until one has to be searched and is pushed."""
        game, counts, rng = self.game, search._counts[level], search._rng
        if counts[OUTCOME] == counts[OUTCOMES]:
            return False
        state, move = take(search._states, level, game.example), int(search._moves[level, counts[MOVE]])
        rng.state = 0
        after, score, over = game.step(state, move, rng)
        if rng.state == 0:  # no chance, so no list to build
            return self._follow(search, level, state, 1.0, after, score, over)
        outcomes = self._outcomes(state, move, rng)
        counts[OUTCOMES] = len(outcomes)
        for chance, result, gain, ends in outcomes[counts[OUTCOME] :]:
            if self._follow(search, level, state, chance, result, gain, ends):
                return True
        return False

    def _outcomes(self, state: Any, move: int, rng: Random) -> Any:
        """The game's list; or if that draws on chance, draws that are the same whenever this move is tried."""
        rng.state = luck = combine(self.game.position(state), move)
        outcomes = list(self.game.outcomes(state, move, rng))
        if rng.state == luck:
            return outcomes
        for _ in range(self.draws - 1):
            outcomes = outcomes + list(self.game.outcomes(state, move, rng))
        return [(chance / self.draws, after, score, over) for chance, after, score, over in outcomes]

    def _follow(
        self, search: Search, level: int, state: Any, chance: float, after: Any, score: float, over: bool
    ) -> bool:
        """Count in one outcome. True if the position that it leads to is pushed, to be counted later."""
        game, numbers, counts = self.game, search._numbers[level], search._counts[level]
        counts[OUTCOME] += 1
        numbers[WORTH] += chance * score
        if over or chance == 0:
            return False
        factor = self.gamma if game.players == 1 else 1.0 if game.player(after) == game.player(state) else -1.0
        numbers[WEIGHT] = chance * factor
        if level + 1 == self.reach:
            numbers[WORTH] += numbers[WEIGHT] * game.estimate(after)
            return False

        alpha, beta = -math.inf, math.inf  # a mean needs each of its parts in full
        if game.players == 2 and counts[OUTCOMES] == 1:
            one, other = factor * (numbers[ALPHA] - score), factor * (numbers[BETA] - score)
            alpha, beta = min(one, other), max(one, other)
        key = combine(combine(0, game.position(after)), 0 if self.is_exact else level)
        entry = search.entry(key)
        if search._keys[entry] == key:
            least, most = search._bounds[entry, 0], search._bounds[entry, 1]
            if least == most or least >= beta or most <= alpha:
                numbers[WORTH] += numbers[WEIGHT] * (least if least >= beta else most)
                return False
        self._push(search, level + 1, after, alpha, beta)
        search._counts[level + 1, KEY] = key
        search._counts[level + 1, MOVES] = game.legal_moves(after, search._moves[level + 1])
        return True

    def _is_done(self, search: Search, level: int) -> bool:
        """Weigh the move that is fully added up. True if no further move of this level matters."""
        numbers, counts = search._numbers[level], search._counts[level]
        if math.isnan(numbers[WORTH]):
            raise ValueError("the game gave NaN as a score or an estimate")
        best = max(numbers[BEST], numbers[WORTH])
        numbers[BEST], numbers[ALPHA], numbers[WORTH] = best, max(numbers[ALPHA], best), 0.0
        counts[MOVE], counts[OUTCOME], counts[OUTCOMES] = counts[MOVE] + 1, 0, 1
        if counts[MOVE] < counts[MOVES] and best < numbers[BETA]:
            return False
        if level > 0:
            entry = search.entry(counts[KEY])
            known = search._keys[entry] == counts[KEY]
            least, most = (search._bounds[entry, 0], search._bounds[entry, 1]) if known else (-math.inf, math.inf)
            search._keys[entry] = counts[KEY]
            search._bounds[entry, 0] = best if best > numbers[FIRST_ALPHA] else least
            search._bounds[entry, 1] = best if best < numbers[BETA] else most
        return True
