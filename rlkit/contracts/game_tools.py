"""What rlkit works out from a game's rules. A game's author has nothing to write here."""

from functools import cached_property
from typing import Any, Generic, TypeVar, cast

import numpy as np

from rlkit.basics.random import Random, combine
from rlkit.compiler.marks import is_compiled
from rlkit.compiler.primitives import Array, put, shelf_width
from rlkit.contracts.observation import Bounds
from rlkit.contracts.plugin import Plugin

State = TypeVar("State")
STREAM = 7  # of random numbers; training and grading have others


class GameTools(Plugin, Generic[State]):
    _seed = 0

    @cached_property
    def drawn(self: Any) -> Any:
        return self.draw_once(Random(self._seed, STREAM))

    @cached_property
    def bounds(self: Any) -> Bounds:
        return Bounds(self.observation)

    @cached_property
    def example(self) -> State:
        """Any one state."""
        return cast(State, cast(Any, self).start(Random(0)))

    @cached_property
    def _types(self) -> Any:
        return self.example if is_compiled(self) else None

    def shelf(self, places: int) -> Array:
        """Room for states: see `put` and `take`."""
        if is_compiled(self):
            return np.zeros((places, shelf_width(self.example)), np.int64)
        return np.empty((places, 1), object)

    def moves(self: Any, state: State) -> list[int]:
        """The legal moves as a list, for plain Python."""
        out = np.zeros(self.move_count, np.uint32)
        return [int(move) for move in out[: self.legal_moves(state, out)]]

    @cached_property
    def _draws(self) -> int:
        return 2 if getattr(self, "calls_python", False) else 16

    def shelve_outcomes(
        self: Any, state: State, move: int, first: int, rng: Random, states: Array, numbers: Array
    ) -> int:
        """For `Outcomes`: keep those from `first` on, as far as there is room, and return how many there are.

        Where the game does not list them, draws stand in, which are the same whenever this move is tried.
        """
        rng.state = luck = combine(self.position(state), move)
        count, draws = 0, 1
        for draw in range(self._draws):
            outcomes = list(self.outcomes(state, move, rng))
            draws = 1 if rng.state == luck else self._draws
            for chance, after, score, over in outcomes:
                if 0 <= count - first < len(numbers):
                    place = count - first
                    numbers[place, 0], numbers[place, 1], numbers[place, 2] = chance / draws, score, over
                    if not over:
                        put(states, place, after, self.example)
                count += 1
            if draw + 1 == draws:
                break
        return count


def is_fast(game: Any) -> bool:
    """Whether it runs at machine speed. An adapter that spends its time in `call_python` sets `calls_python`."""
    return is_compiled(game) and not getattr(game, "calls_python", False)


def is_storable(game: Any) -> bool:
    """Whether a state can be saved as numbers, and played on from later."""
    return is_compiled(game) and bool(game.copyable)


def pinned_by(game: Any) -> dict[str, Any]:
    """This and the next two ask for what only an adapter has."""
    return dict(getattr(game, "pinned", dict)())


def built_from(game: Any, trusted: bool) -> Any:
    return game.built(trusted) if hasattr(game, "built") else game


def code_named_by(game: Any) -> str | None:
    return getattr(game, "names_code", lambda: None)()
