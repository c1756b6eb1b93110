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
    model_of,
    put,
    setting,
    solution_of,
    take,
)  # fmt: skip

OPEN = math.nan  # the value of a position whose search is not finished
ALPHA, BETA, FIRST_ALPHA, BEST, GAIN, FACTOR = range(6)
KEY, TRIED, COUNT = range(3)
USUAL_LEAVES = {(1, True): 1_100, (2, True): 120_000, (1, False): 30, (2, False): 500}  # by players and speed
MOST_LEAVES = 1e8


class Search(Memory):
    """A stack with a level for each move ahead, and a transposition table. Neither affects any result."""

    def __init__(self, game: Any, levels: int, entries: int) -> None:
        self._states, self._rng = game.shelf(levels), Random(0)
        self._moves: Array = np.zeros((levels, game.move_count), np.uint32)
        self._numbers: Array = np.zeros((levels, 6))
        self._counts: Array = np.zeros((levels, 3), np.int64)
        self._keys: Array = np.zeros(1 << entries.bit_length(), np.int64)
        self._bounds: Array = np.zeros((len(self._keys), 2))


@compiled
@dataclass(frozen=True)
class Minimax(Learner[Search]):
    """Baseline: alpha-beta search; exact in small games, and otherwise to a limited depth."""

    name = "minimax"
    trains = False
    needs = {"copyable": "states that can be copied"}
    depth: int | None = setting(low=1)

    def misfit(self, game: Any) -> str | None:
        if self.depth and game.copyable:
            branching = max(game.move_count, 2) ** (0.6 if game.players == 2 else 1)  # alpha-beta saves the rest
            deepest = int(math.log(MOST_LEAVES if game.is_fast else MOST_LEAVES / 100, branching))
            if min(self.depth, game.max_steps) > deepest and not model_of(game):
                raise BadInput(
                    f"depth={self.depth} would search for far too long. The limit for this game is {deepest}."
                )
        return super().misfit(game)

    @cached_property
    def is_exact(self) -> bool:
        return self.depth is None and self.game.players == 2 and solution_of(self.game) is not None

    @cached_property
    def reach(self) -> int:
        game = self.game
        if self.depth or self.is_exact:
            return int(min(self.depth or math.inf, game.max_steps))
        if game.players == 1 and (model := model_of(game)):
            return int(max(1, min(game.max_steps, 200, (2_000_000 if game.is_fast else 20_000) // model.positions)))
        return max(1, int(math.log(USUAL_LEAVES[game.players, game.is_fast], max(game.move_count, 2))))

    def new_memory(self, rng: Random) -> Search:
        model = model_of(self.game)
        entries = 2 * model.positions * (1 if self.is_exact else self.reach) if model else 200_000
        return Search(self.game, self.reach + 1, min(entries, 8_000_000))

    def values(self, search: Search, view: View, out: Array) -> None:
        for place in range(len(out)):
            out[place] = self._value(search, view.state, view.moves[place])

    def _value(self, search: Search, state: Any, move: int) -> float:
        """Depth first with a stack of its own, since Numba compiles no recursive methods."""
        self._push(search, 0, state, -math.inf, math.inf)
        search._moves[0, 0], search._counts[0, COUNT] = move, 1
        level, value = 0, OPEN
        while level > 0 or math.isnan(value):
            if math.isnan(value):
                value = self._try_next(search, level)
                level += 1
            else:
                level -= 1
                value = self._take_in(search, level, value)
        return value

    def _push(self, search: Search, level: int, state: Any, alpha: float, beta: float) -> None:
        put(search._states, level, state)
        numbers = search._numbers[level]
        numbers[ALPHA], numbers[BETA], numbers[FIRST_ALPHA], numbers[BEST] = alpha, beta, alpha, -math.inf
        search._counts[level, TRIED] = 0

    def _try_next(self, search: Search, level: int) -> float:
        """Play a level's next move. Returns the value of where it leads, or OPEN after pushing that."""
        game, numbers, counts = self.game, search._numbers[level], search._counts[level]
        state, move = take(search._states, level, game.example), int(search._moves[level, counts[TRIED]]) + 0
        counts[TRIED] += 1
        search._rng.state = combine(game.position(state), move)  # the same luck whenever this move is tried
        after, numbers[GAIN], over = game.step(state, move, search._rng)
        numbers[FACTOR] = (
            self.gamma if game.players == 1 else 1.0 if over or game.player(after) == game.player(state) else -1.0
        )
        if over or level + 1 == self.reach:
            return 0.0 if over else float(game.estimate(after))

        alpha, beta = -math.inf, math.inf
        if game.players == 2:
            one, other = (
                numbers[FACTOR] * (numbers[ALPHA] - numbers[GAIN]),
                numbers[FACTOR] * (numbers[BETA] - numbers[GAIN]),
            )
            alpha, beta = min(one, other), max(one, other)
        key = combine(combine(0, game.position(after)), 0 if self.is_exact else level)
        entry = key & (len(search._keys) - 1)
        if search._keys[entry] == key:
            least, most = search._bounds[entry, 0], search._bounds[entry, 1]
            if least == most or least >= beta or most <= alpha:
                return float(least if least >= beta else most)
        self._push(search, level + 1, after, alpha, beta)
        search._counts[level + 1, KEY] = key
        search._counts[level + 1, COUNT] = game.legal_moves(after, search._moves[level + 1])
        return OPEN

    def _take_in(self, search: Search, level: int, below: float) -> float:
        """Count in the value below a level. Returns the level's own value, or OPEN if more moves matter."""
        numbers, counts = search._numbers[level], search._counts[level]
        best: float = max(numbers[BEST], numbers[GAIN] + numbers[FACTOR] * below)
        numbers[BEST], numbers[ALPHA] = best, max(numbers[ALPHA], best)
        if counts[TRIED] < counts[COUNT] and best < numbers[BETA]:
            return OPEN
        if math.isnan(best):
            raise ValueError("the game gave NaN as a score or an estimate")
        if level > 0:
            entry = counts[KEY] & (len(search._keys) - 1)
            known = search._keys[entry] == counts[KEY]
            least, most = (search._bounds[entry, 0], search._bounds[entry, 1]) if known else (-math.inf, math.inf)
            search._keys[entry] = counts[KEY]
            search._bounds[entry, 0] = best if best > numbers[FIRST_ALPHA] else least
            search._bounds[entry, 1] = best if best < numbers[BETA] else most
        return best
