"""The game contract."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from rlkit.basics.random import Random, digest
from rlkit.compiler.marks import is_compiled
from rlkit.compiler.primitives import Array, conformed, shelf_width
from rlkit.contracts.observation import Bounds, Number
from rlkit.contracts.picture import Picture
from rlkit.contracts.plugin import Plugin
from rlkit.errors import BadInput

State = TypeVar("State")


class Game(Plugin, Generic[State]):
    """The rules, as functions of a state that they never change.

    A game gives `move_count`, `observation`, `start` and `step`. All the rest is optional.
    """

    kind = "game"
    move_count: int  # moves are numbered from 0
    players = 1  # or 2, in which case one's gain is the other's loss
    max_steps = 1000  # an episode is cut off after this many moves
    continuing = False  # it never ends: max_steps count as an episode, and nothing is reset
    steered = False  # `steer` uses the learner's analog output
    copyable = True  # any earlier state can be played on from, as search and solving need
    finite = True  # False spares the attempt to list all its positions
    calls_python = False  # it is compiled, but spends its time in `call_python`

    @property
    def observation(self) -> Sequence[Number]:
        """The name and the bounds of each number that `observe` gives."""
        raise NotImplementedError(f"{type(self).__name__} needs an `observation`")

    def start(self, rng: Random) -> State:
        raise NotImplementedError(f"{type(self).__name__} needs a `start` method")

    def step(self, state: State, move: int, rng: Random) -> tuple[State, float, bool]:
        """The next state, the score of the player who moved, and whether the game is over."""
        raise NotImplementedError(f"{type(self).__name__} needs a `step` method")

    def steer(self, state: State, move: int, activities: Array, rng: Random) -> tuple[State, float, bool]:
        """`step` for a `steered` game, which also gets an activity from −1 to 1 for each move."""
        return self.step(state, move, rng)

    def player(self, state: State) -> int:
        """Whose turn it is: 0 or 1."""
        return 0

    def is_legal(self, state: State, move: int) -> bool:
        return True

    def legal_moves(self, state: State, out: Array) -> int:
        """Write the legal moves into `out` and return how many there are."""
        count = 0
        for move in range(self.move_count):
            out[count] = move
            count += int(self.is_legal(state, move))
        return count

    def cut_off(self, state: State) -> bool:
        """Whether the episode stops here although the game is not over, apart from `max_steps`."""
        return False

    def observe(self, state: State) -> Any:
        """The numbers that the player to move sees: a tuple, a list or an array."""
        return state

    def key(self, state: State) -> int:
        """The observation as one 64-bit number. Override it if the state holds such a number anyway."""
        return self.bounds.key(self.observe(state))

    # For search and exact grading.

    def position(self, state: State) -> int:
        """A 64-bit number that two states share only if the player to move has the same future in both."""
        return digest(conformed(state, self._types))

    def starts(self, rng: Random) -> list[tuple[float, State]]:
        """Every start state with its chance. A game whose `start` uses `rng` lists them to be solved."""
        return [(1.0, self.start(rng))]

    def outcomes(self, state: State, move: int, rng: Random) -> list[tuple[float, State, float, bool]]:
        """Every result of `step`, each after its chance. A game whose `step` uses `rng` may list them."""
        after, score, over = self.step(state, move, rng)
        return [(1.0, after, score, over)]

    def estimate(self, state: State) -> float:
        """A guess at the value for the player to move, where a search has to stop."""
        return 0.0

    # For the verdict.

    @property
    def goal(self) -> Mapping[str, float]:
        """The least of each metric that counts as success. The first one is the score that sweeps rank by."""
        return {}

    def tally(self, before: State, after: State, score: float) -> tuple[float, ...]:
        """Things to count in a step, for `metrics`."""
        return (0.0,)

    def metrics(self, tallies: Sequence[float]) -> dict[str, float]:
        """The game's own metrics, from the mean sum of each tally in an episode."""
        return {}

    # For people.

    def picture(self, state: State) -> Picture:
        return "\n".join(f"{number.name}: {value:g}" for number, value in zip(self.observation, self.observe(state)))

    def move_name(self, move: int) -> str:
        return str(move)

    def parse(self, text: str) -> State:
        """The state that a person means by `text`. Raise `BadInput` with an example if it is none."""
        raise BadInput(f"{type(self).__name__} has no way to type a position.")

    # For saved runs.

    def pinned(self) -> dict[str, Any]:
        """Settings to save in place of the given ones, so that a run does not depend on outside files."""
        return {}

    def names_code(self) -> str | None:
        """The setting, if any, whose value would have code imported. A saved run cannot be trusted with it."""
        return None

    def built(self, trusted: bool) -> "Game[Any]":
        """The game to play, for an adapter that chooses among several classes."""
        return self

    # Derived; there is no need to override these.

    @cached_property
    def bounds(self) -> Bounds:
        return Bounds(self.observation)

    @cached_property
    def example(self) -> State:
        """Any one state."""
        return self.start(Random(0))

    @cached_property
    def _types(self) -> State | None:
        return self.example if is_compiled(self) else None

    @property
    def is_fast(self) -> bool:
        return is_compiled(self) and not self.calls_python

    @property
    def is_storable(self) -> bool:
        """Whether a state can be saved as numbers, and played on from later."""
        return is_compiled(self) and self.copyable

    def shelf(self, places: int) -> Array:
        """Room for states: see `put` and `take`."""
        if is_compiled(self):
            return np.zeros((places, shelf_width(self.example)), np.int64)
        return np.empty((places, 1), object)

    def moves(self, state: State) -> list[int]:
        """The legal moves as a list, for plain Python."""
        out = np.zeros(self.move_count, np.uint32)
        return [int(move) for move in out[: self.legal_moves(state, out)]]
