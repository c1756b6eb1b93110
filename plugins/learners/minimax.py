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
    Outcomes,
    Random,
    Search,
    View,
    combine,
    compiled,
    highest,
    is_fast,
    model_of,
    put,
    setting,
    solution_of,
    take,
)  # fmt: skip

ALPHA, BETA, FIRST_ALPHA, BEST, WORTH, WEIGHT = range(6)  # of a level
KEY, MOVE, MOVES, OUTCOME, OUTCOMES, KILLER = range(6)
PROBES = 4  # places in the table that a position may have
USUAL_LEAVES = {(1, True): 1_100, (2, True): 120_000, (1, False): 30, (2, False): 500}  # by players and speed
MOST_LEAVES = 1e8
PRUNED = 0.6  # of n moves, alpha-beta searches about n to this power


class Stack(Memory):
    """A stack with a level for each move ahead, and a transposition table. Neither affects any result."""

    def __init__(self, game: Any, levels: int, entries: int) -> None:
        self._states, self._outcomes = game.shelf(levels), Outcomes(game)
        self._moves: Array = np.zeros((levels, game.move_count), np.uint32)
        self._numbers: Array = np.zeros((levels, 6))
        self._counts: Array = np.zeros((levels, 6), np.int64)
        self._keys: Array = np.zeros(1 << entries.bit_length(), np.int64)
        self._bounds: Array = np.zeros((len(self._keys), 2))

    def entry(self, key: int) -> int:
        """The key's place in the table, or a free one, or one to overwrite."""
        for probe in range(PROBES):
            entry = (key + probe) & (len(self._keys) - 1)
            if self._keys[entry] == key or self._keys[entry] == 0:
                return entry
        return key & (len(self._keys) - 1)


def _breadth(game: Any) -> tuple[float, float]:
    """How many legal moves a state has, and how many outcomes a move, on average in a short stretch of play."""
    if "__breadth__" not in vars(game):
        rng, state, outcomes, counts = Random(0), game.example, Outcomes(game), list[tuple[int, int]]()
        while len(counts) < 20 and (moves := game.moves(state)):
            outcomes.get(game, state, move := moves[len(counts) % len(moves)], 0)
            counts.append((len(moves), outcomes.count))
            after, _, over = game.step(state, move, rng)
            state = game.example if over else after
        vars(game)["__breadth__"] = np.mean(counts or [(1, 1)], axis=0).tolist()
    legal, fan = vars(game)["__breadth__"]
    return legal, fan


@compiled
@dataclass(frozen=True)
class Minimax(Learner[Stack]):
    """Baseline: alpha-beta search, averaging over chance; exact in small games, and otherwise to a limited depth."""

    name = "minimax"
    trains = False
    needs = {"copyable": "states that can be copied"}
    depth: int | None = setting(low=1)

    def misfit(self, game: Any) -> str | None:
        if self.depth and game.copyable:
            branching = max(game.move_count, 2) ** (PRUNED if game.players == 2 else 1)
            branching = max(branching, game.move_count * fan) if (fan := _breadth(game)[1]) > 1 else branching
            deepest = int(math.log(MOST_LEAVES if is_fast(game) else MOST_LEAVES / 100, branching))
            if min(self.depth, game.max_steps) > deepest and not model_of(game):
                raise BadInput(
                    f"depth={self.depth} would search for far too long. The limit for this game is {deepest}."
                )
        return super().misfit(game)

    @cached_property
    def is_exact(self) -> bool:
        return self.depth is None and self.game.players == 2 and solution_of(self.game) is not None

    @cached_property
    def haste(self) -> float:
        """Against a player who can err, a loss is best put off. So a score counts a trace less for each move ahead."""
        return 2.0**-30 if self.game.players == 2 and not self.is_exact else 0.0

    @cached_property
    def reach(self) -> int:
        game = self.game
        if self.depth or self.is_exact:
            return int(min(self.depth or math.inf, game.max_steps))
        if model := model_of(game):
            return int(max(1, min(game.max_steps, 200, (2_000_000 if is_fast(game) else 20_000) // model.positions)))
        branching = max(game.move_count * _breadth(game)[1], 2)
        return max(1, int(math.log(USUAL_LEAVES[game.players, is_fast(game)], branching)))

    @property
    def search_steps(self) -> float:
        in_model = model.choices * (1 if self.is_exact else self.reach) if (model := model_of(self.game)) else math.inf
        legal, fan = _breadth(self.game)
        later = legal**PRUNED if self.game.players == 2 and fan == 1 else legal * fan
        return float(2 * min(in_model, legal * fan * later ** (min(self.reach, 30) - 1)))

    def new_memory(self, rng: Random) -> Stack:
        model = model_of(self.game)
        entries = (
            3 * model.positions * (1 if self.is_exact else self.reach)
            if model
            else int(min(200_000, 16 * self.search_steps))
        )
        return Stack(self.game, self.reach + 1, min(entries, 8_000_000))

    def values(self, stack: Stack, view: View, out: Array) -> None:
        for place in range(len(out)):
            out[place] = self._value(stack, view.state, view.moves[place])

    def _value(self, stack: Stack, state: Any, move: int) -> float:
        """Depth first with a stack of its own, since Numba compiles no recursive methods."""
        self._push(stack, 0, state, -math.inf, math.inf)
        stack._moves[0, 0], stack._counts[0, MOVES] = move, 1
        level = 0
        while True:
            if self._goes_deeper(stack, level):
                level += 1
            elif self._is_done(stack, level):
                best: float = stack._numbers[level, BEST]
                if level == 0:
                    return best
                level -= 1
                stack._numbers[level, WORTH] += stack._numbers[level, WEIGHT] * best

    def _push(self, stack: Stack, level: int, state: Any, alpha: float, beta: float) -> None:
        put(stack._states, level, state, self.game.example)
        numbers, counts = stack._numbers[level], stack._counts[level]
        numbers[ALPHA], numbers[BETA], numbers[FIRST_ALPHA], numbers[BEST] = alpha, beta, alpha, -math.inf
        numbers[WORTH], counts[MOVE], counts[OUTCOME], counts[OUTCOMES] = 0.0, 0, 0, 1

    def _goes_deeper(self, stack: Stack, level: int) -> bool:
        """Add up the outcomes of a level's move, until one has to be searched and is pushed."""
        counts, in_turn = stack._counts[level], False
        while counts[OUTCOME] < counts[OUTCOMES]:
            state, move = take(stack._states, level, self.game.example), int(stack._moves[level, counts[MOVE]])
            chance, after, score, over = stack._outcomes.get(self.game, state, move, counts[OUTCOME], in_turn)
            counts[OUTCOMES], in_turn = stack._outcomes.count, True
            if self._follow(stack, level, state, chance, after, score, over):
                return True
        return False

    def estimate(self, stack: Stack, state: Any) -> float:
        return float(self.game.estimate(state))

    def _follow(
        self, stack: Stack, level: int, state: Any, chance: float, after: Any, score: float, over: bool
    ) -> bool:
        """Count in one outcome. True if the position that it leads to is pushed, to be counted later."""
        game, numbers, counts = self.game, stack._numbers[level], stack._counts[level]
        counts[OUTCOME] += 1
        score *= 1 - level * self.haste
        numbers[WORTH] += chance * score
        if over or chance == 0:
            return False
        factor = self.gamma if game.players == 1 else 1.0 if game.player(after) == game.player(state) else -1.0
        numbers[WEIGHT] = chance * factor
        if level + 1 == self.reach:
            numbers[WORTH] += numbers[WEIGHT] * self.estimate(stack, after)
            return False

        alpha, beta = -math.inf, math.inf  # a mean needs each of its parts in full
        if game.players == 2 and counts[OUTCOMES] == 1:
            one, other = factor * (numbers[ALPHA] - score), factor * (numbers[BETA] - score)
            alpha, beta = min(one, other), max(one, other)
        key = combine(combine(0, game.position(after)), 0 if self.is_exact else level)
        entry = stack.entry(key)
        if stack._keys[entry] == key:
            least, most = stack._bounds[entry, 0], stack._bounds[entry, 1]
            if least == most or least >= beta or most <= alpha:
                numbers[WORTH] += numbers[WEIGHT] * (least if least >= beta else most)
                return False
        self._push(stack, level + 1, after, alpha, beta)
        stack._counts[level + 1, KEY] = key
        self._list_moves(stack, level + 1, after)
        return True

    def _list_moves(self, stack: Stack, level: int, state: Any) -> None:
        """The move that last cut this level short comes first, since it often does so again."""
        moves, counts = stack._moves[level], stack._counts[level]
        counts[MOVES] = self.game.legal_moves(state, moves)
        for place in range(1, counts[MOVES]):
            if moves[place] == counts[KILLER]:
                moves[0], moves[place] = moves[place], moves[0]

    def _is_done(self, stack: Stack, level: int) -> bool:
        """Weigh the move that is fully added up. True if no further move of this level matters."""
        numbers, counts = stack._numbers[level], stack._counts[level]
        if math.isnan(numbers[WORTH]):
            raise ValueError("the game gave NaN as a score or an estimate")
        best = max(numbers[BEST], numbers[WORTH])
        numbers[BEST], numbers[ALPHA], numbers[WORTH] = best, max(numbers[ALPHA], best), 0.0
        counts[MOVE], counts[OUTCOME], counts[OUTCOMES] = counts[MOVE] + 1, 0, 1
        if counts[MOVE] < counts[MOVES] and best < numbers[BETA]:
            return False
        if best >= numbers[BETA]:
            counts[KILLER] = stack._moves[level, counts[MOVE] - 1]
        if level > 0:
            entry = stack.entry(counts[KEY])
            known = stack._keys[entry] == counts[KEY]
            least, most = (stack._bounds[entry, 0], stack._bounds[entry, 1]) if known else (-math.inf, math.inf)
            stack._keys[entry] = counts[KEY]
            stack._bounds[entry, 0] = best if best > numbers[FIRST_ALPHA] else least
            stack._bounds[entry, 1] = best if best < numbers[BETA] else most
        return True


@compiled
@dataclass(frozen=True)
class GuidedMinimax(Search, Minimax):
    """Alpha-beta search to a fixed depth, where a position is worth the agent's highest value."""

    name = "minimax"
    depth: int = setting(low=1)

    def estimate(self, stack: Any, state: Any) -> float:
        return highest(stack.guide.values_in(state))
