import math
import re
import string
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rlkit import Array, BadInput, Cell, Game, Grid, Number, Random, compiled, setting

MOST_STICKS = 5000


class Heaps(NamedTuple):
    sticks: int  # every heap's size, each in a few bits of its own
    player: int


@compiled
@dataclass(frozen=True)
class Nim(Game[Heaps]):
    """Take sticks from one heap; whoever takes the last one wins."""

    name = "nim"
    players = 2
    score_meaning = "a win scores 1, and a loss −1"
    heaps: list[int] = setting(low=0, high=MOST_STICKS)
    misere: bool = setting()
    max_take: int | None = setting(low=1)

    def validate(self) -> None:
        if not any(self.heaps):
            raise BadInput(f"game.heaps={self.heaps} has no sticks to take. Try game.heaps=[3,4,5].")
        if sum(self.heaps) > MOST_STICKS or len(self.heaps) > 26 or sum(map(int.bit_length, self.heaps)) > 62:
            raise BadInput(
                f"game.heaps is too large: the limits are 26 heaps, {MOST_STICKS:,} sticks and 62 bits in all."
            )

    @cached_property
    def shifts(self) -> list[int]:
        return [sum(map(int.bit_length, self.heaps[:heap])) for heap in range(len(self.heaps) + 1)]

    @cached_property
    def most_taken(self) -> list[int]:
        return [min(size, self.max_take or size) for size in self.heaps]

    @cached_property
    def first_move(self) -> list[int]:
        return [sum(self.most_taken[:heap]) for heap in range(len(self.heaps))]

    @cached_property
    def heap_of(self) -> list[int]:
        return [heap for heap, most in enumerate(self.most_taken) for _ in range(most)]

    @cached_property
    def move_count(self) -> int:  # type: ignore[override]
        return len(self.heap_of)

    @cached_property
    def max_steps(self) -> int:  # type: ignore[override]
        return sum(self.heaps)

    def size(self, state: Heaps, heap: int) -> int:
        return (state.sticks & ((1 << self.shifts[heap + 1]) - 1)) >> self.shifts[heap]

    def taken(self, move: int) -> int:
        return move - self.first_move[self.heap_of[move]] + 1

    def holding(self, sizes: Sequence[int]) -> Heaps:
        sticks = 0
        for heap in range(len(sizes)):
            sticks |= sizes[heap] << self.shifts[heap]
        return Heaps(sticks, 0)

    def start(self, rng: Random) -> Heaps:
        return self.holding(self.heaps)

    def player(self, state: Heaps) -> int:
        return state.player

    def legal_moves(self, state: Heaps, out: Array) -> int:
        count = 0
        for heap in range(len(self.heaps)):
            first = self.first_move[heap]
            for move in range(first, first + min(self.size(state, heap), self.most_taken[heap])):
                out[count] = move
                count += 1
        return count

    def step(self, state: Heaps, move: int, rng: Random) -> tuple[Heaps, float, bool]:
        sticks = state.sticks - (self.taken(move) << self.shifts[self.heap_of[move]])
        score = 0.0 if sticks else -1.0 if self.misere else 1.0
        return Heaps(sticks, 1 - state.player), score, sticks == 0

    @property
    def observation(self) -> list[Number]:
        return [Number(f"heap {letter}", 0, size) for letter, size in zip(string.ascii_lowercase, self.heaps)]

    def observe(self, state: Heaps) -> Array:
        sizes = np.empty(len(self.heaps), np.int64)
        for heap in range(len(sizes)):
            sizes[heap] = self.size(state, heap)
        return sizes

    def key(self, state: Heaps) -> int:
        return state.sticks

    def position(self, state: Heaps) -> int:
        return state.sticks  # it is the same game for whoever is to move

    @cached_property
    def by_capacity(self) -> list[int]:
        return sorted(range(len(self.heaps)), key=self.heaps.__getitem__)

    def _sorted_place(self, state: Heaps, heap: int) -> int:
        smaller = 0
        for other in range(len(self.heaps)):
            smaller += int((self.size(state, other), other) < (self.size(state, heap), heap))
        return self.by_capacity[smaller]

    def canonical(self, state: Heaps) -> tuple[Heaps, Heaps]:
        """The heaps in order of size."""
        sticks = 0
        for heap in range(len(self.heaps)):
            sticks |= self.size(state, heap) << self.shifts[self._sorted_place(state, heap)]
        return Heaps(sticks, state.player), state

    def canonical_move(self, state: Heaps, move: int) -> int:
        return self.first_move[self._sorted_place(state, self.heap_of[move])] + self.taken(move) - 1

    def suggest(self) -> dict[str, Any]:
        positions = math.prod(size + 1 for size in self.heaps)
        pairs = positions * sum(min(size / 2, most) for size, most in zip(self.heaps, self.most_taken))
        steps = min(max(30_000, 10 * pairs), 2e8 / self.move_count, 5_000_000)
        suggested: dict[str, Any] = {"steps": int(float(f"{steps:.0e}"))}
        if positions <= 100_000:
            overtime = min(1000 * pairs + 2000 * self.max_steps**2, 4e9)
            suggested["learner=qtable opponent=self"] = {"overtime": int(overtime)}
        if pairs > 3000:  # trying every move again for each step that a result travels back would take too long
            suggested |= {"restarts": 0.9, "exploration=least_tried": {"exploration.epsilon": 0.3}}
        return suggested

    def move_name(self, move: int) -> str:
        return f"{string.ascii_lowercase[self.heap_of[move]]}{self.taken(move)}"

    def parse(self, text: str) -> Heaps:
        parts = re.split(r"[,\s]+", text.strip("[]() "))
        sizes = [int(part) for part in parts if part.isdecimal()]
        fits = len(parts) == len(sizes) == len(self.heaps) and all(map(int.__le__, sizes, self.heaps))
        if not (fits and any(sizes)):
            raise BadInput(
                f"'{text}' is no unfinished position here. Give heaps up to {','.join(map(str, self.heaps))}."
            )
        return self.holding(sizes)

    def picture(self, state: Heaps) -> Grid:
        rows, widest = [], min(max(self.heaps), 15)
        for heap, letter in zip(range(len(self.heaps)), string.ascii_lowercase):
            size = self.size(state, heap)
            # A stick stands for the move that takes it and all to its right.
            moves = {size - 1 - more: self.first_move[heap] + more for more in range(min(size, self.most_taken[heap]))}
            sticks = [Cell("┃" if stick < size else "", "orange", move=moves.get(stick)) for stick in range(widest)]
            rows.append([Cell(letter, background="faint"), Cell(str(size), background="faint"), *sticks])
        return Grid(rows, "the last stick loses" if self.misere else "the last stick wins")
