import contextlib
import functools
import math
import weakref
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self, cast

import numpy as np

from rlkit import Array, BadInput, Cell, Game, Grid, Picture, Random, call_python, combine, compiled, setting
from rlkit_plugins.games import gym_calls
from rlkit_plugins.games.gym_calls import LOST_BITS, REWARD, TERMINATED, TRUNCATED
from rlkit_plugins.games.gym_described import Described
from rlkit_plugins.games.gym_given import made_by, source_of
from rlkit_plugins.games.gym_spaces import describe, fits, lost_bits, time_limit_of

TILES = {"H": Cell("H", "paper", "blue"), "G": Cell("G", "paper", "green"), "S": Cell("S"), "F": Cell()}


@dataclass(frozen=True)
class Gym(Described):
    """Any Gymnasium environment with discrete actions, by game.id."""

    name = "gym"
    id: str = setting()
    kwargs: dict[str, Any] = setting()
    step_limit: int | None = setting(low=1, high=10_000_000)
    spaces: dict[str, Any] | None = setting()

    __source__: ClassVar[Any] = None  # makes the environment, if that was given from Python

    @classmethod
    def adopt(cls, thing: Any) -> "Gym | None":
        if not (found := source_of(thing)):
            return None
        given = type(cls.__name__, (cls,), {"name": cls.name, "__source__": staticmethod(found[1])})
        return cast(Gym, given(id=f"<{found[0]}>"))

    def bind(self, **others: Any) -> Self:
        return super().bind(__source__=self.__source__, **others)

    def make(self) -> Any:
        if self.__source__:
            return made_by(self.__source__, self.kwargs, self.step_limit)
        limit = {"max_episode_steps": self.step_limit} if self.step_limit else {}
        return gym_calls.make_environment(self.id, self.kwargs | limit)

    def names_code(self) -> str | None:
        return "id" if ":" in self.id or self.id.startswith("<") else None

    def pinned(self) -> dict[str, Any]:
        if self.spaces:
            return {}
        with contextlib.closing(self.make()) as environment:
            pinned = {"spaces": describe(environment, functools.partial(gym_calls.random_observations, environment))}
            if self.kwargs.get("map_name", "") is None and not self.kwargs.get("desc"):
                from gymnasium.envs.toy_text.frozen_lake import generate_random_map

                pinned["kwargs"] = self.kwargs | {"desc": generate_random_map(seed=0)}  # else each make has its own
        return pinned

    def built(self, trusted: bool) -> Game[Any]:
        if not self.__source__ and self.names_code() and (not trusted or (self.id.startswith("<") and self.spaces)):
            return Sealed(**asdict(self))
        with contextlib.closing(self.make()) as environment:
            settings = asdict(self) | self.pinned()
            if not ({"numbers", "moves"} <= settings["spaces"].keys() and fits(environment, settings["spaces"])):
                raise BadInput(
                    f"{self.id} has other spaces than the run was trained on. (game.spaces is filled in by rlkit.)"
                )
            settings["spaces"] |= {"time_limit": time_limit_of(environment)}  # grade_on may bring another
            game = (Tabled if gym_calls.table_is_whole_truth(environment) else Live)(**settings)
        return Game.bind(game, __source__=self.__source__)


class Entry(NamedTuple):
    number: int


class _Number(int):
    """An `Entry` as a plain function sees it."""

    number = property(int)


@compiled
class Tabled(Gym):
    """Plays an environment's transition table, without calling it."""

    @cached_property
    def original(self) -> Any:
        with contextlib.closing(self.make()) as environment:
            return environment.unwrapped

    @cached_property
    def table(self) -> Array:
        """For each state, move and outcome: its chance, the next state, the score, and whether it ends."""
        lists = [[moves[move] for move in range(self.move_count)] for _, moves in sorted(self.original.P.items())]
        table = np.zeros((len(lists), self.move_count, max(len(each) for moves in lists for each in moves), 4))
        for state, move in np.ndindex(table.shape[:2]):
            table[state, move, : len(lists[state][move])] = lists[state][move]
        return table

    @cached_property
    def start_chances(self) -> Array:
        return np.array(self.original.initial_state_distrib, float)

    @cached_property
    def start_sums(self) -> Array:
        return np.cumsum(self.start_chances)

    @cached_property
    def outcome_sums(self) -> Array:
        return np.cumsum(self.table[..., 0], axis=2)

    def start(self, rng: Random) -> Entry:
        return Entry(int(np.searchsorted(self.start_sums, rng.random() * self.start_sums[-1], "right")))

    def starts(self, rng: Random) -> list[tuple[float, Entry]]:
        return [(chance, Entry(number)) for number, chance in enumerate(self.start_chances) if chance > 0]

    def _outcome(self, state: Entry, move: int, outcome: int) -> tuple[float, Entry, float, bool]:
        row = self.table[state.number, move, outcome]
        return row[0], Entry(int(row[1])), row[2], row[3] != 0

    def step(self, state: Entry, move: int, rng: Random) -> tuple[Entry, float, bool]:
        sums, outcome = self.outcome_sums[state.number, move], 0
        if len(sums) > 1:
            luck = rng.random() * sums[len(sums) - 1]
            for each in range(len(sums) - 1):
                outcome += int(sums[each] <= luck)
        return self._outcome(state, move, outcome)[1:]

    def outcomes(self, state: Entry, move: int, rng: Random) -> list[tuple[float, Entry, float, bool]]:
        chances = self.table[state.number, move, :, 0]
        return [self._outcome(state, move, outcome) for outcome in range(len(chances)) if chances[outcome] > 0]

    def key(self, state: Entry) -> int:
        return state.number

    def suggest(self) -> dict[str, Any]:
        return {"steps": 5_000_000, "gamma": 0.997}

    def for_functions(self, state: Entry) -> int:
        return _Number(state.number)

    def with_numbers(self, numbers: list[Any]) -> Entry:
        return Entry(range(len(self.table)).index(numbers[0]))

    def picture(self, state: Entry) -> Picture:
        original = self.original
        if hasattr(original, "ncol"):
            rows = [[TILES[tile.decode()] for tile in row] for row in original.desc]
        elif hasattr(original, "_cliff"):
            rows = [[Cell("~", "paper", "red") if drop else Cell() for drop in row] for row in original._cliff]
            rows[-1][-1] = TILES["G"]
        else:
            row, column, passenger, destination = original.decode(state.number)
            lines = [b"".join(line).decode() for line in original.desc]
            lines[row + 1] = lines[row + 1][: 2 * column + 1] + "T" + lines[row + 1][2 * column + 2 :]
            return "\n".join([*lines, f"passenger {'RGYBT'[passenger]}, bound for {'RGYB'[destination]}"])
        return Grid(rows, f"observation {state.number}", divmod(state.number, len(rows[0])))


class Reading(NamedTuple):
    numbers: Array
    legal: Array
    lost_bits: int
    truncated: bool


class _Numbers(np.ndarray[Any, Any]):
    """A `Reading` as a plain function sees it: the observation, which also has the fields."""

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("reading"), name)


@compiled
class Live(Gym):
    """Calls the environment itself from the compiled loop. Each episode is reset with a seed of its own."""

    copyable = False
    calls_python = True

    @cached_property
    def caller(self) -> gym_calls.Caller:
        environment = self.make()
        weakref.finalize(self, environment.close)
        return gym_calls.Caller(environment, self.spaces or {}, gym_calls.draws_globally(self.make()))

    @cached_property
    def calls(self) -> tuple[Callable[[int], None], Callable[[int], None]]:
        return self.caller.reset, self.caller.step

    @cached_property
    def answers(self) -> tuple[Array, Array, Array]:
        return self.caller.numbers, self.caller.legal, self.caller.signals

    @cached_property
    def example(self) -> Reading:
        return Reading(self.bounds.low.copy(), np.ones(self.move_count, bool), 0, False)

    def _reading(self) -> Reading:
        numbers, legal, signals = self.answers
        has_nan, has_move = not math.isfinite(signals[REWARD]), False
        for number in numbers:
            has_nan |= math.isnan(number) and not signals[TERMINATED]
        for is_legal in legal:
            has_move |= is_legal
        if has_nan:
            raise BadInput("The environment gave NaN in an observation, or a reward that is not finite.")
        if not (has_move or signals[TERMINATED] or signals[TRUNCATED]):
            raise BadInput('The environment\'s info["action_mask"] allows no action, but its episode has not ended.')
        return Reading(numbers.copy(), legal | (not has_move), int(signals[LOST_BITS]), signals[TRUNCATED] != 0)

    def start(self, rng: Random) -> Reading:
        call_python(self.calls[0], rng.bits(31))
        return self._reading()

    def step(self, state: Reading, move: int, rng: Random) -> tuple[Reading, float, bool]:
        call_python(self.calls[1], move)
        return self._reading(), self.answers[2][REWARD], self.answers[2][TERMINATED] != 0

    def is_legal(self, state: Reading, move: int) -> bool:
        return bool(state.legal[move])

    def key(self, state: Reading) -> int:
        key = self.bounds.key(state.numbers)
        return combine(key, state.lost_bits) if state.lost_bits else key

    def cut_off(self, state: Reading) -> bool:
        return state.truncated

    def observe(self, state: Reading) -> Array:
        return state.numbers

    def suggest(self) -> dict[str, Any]:
        suggested: dict[str, Any] = {"steps": 300_000}
        # A whole number without a bound is "open" too, but its usual range is whole.
        if any(isinstance(number.high, float) and number.kind in ("real", "open") for number in self.observation):
            suggested |= {"encoder": "tiles"} if len(self.observation) <= 6 else {"learner": "qnet"}
        return suggested

    def for_functions(self, state: Reading) -> Array:
        shown = state.numbers.copy().view(_Numbers)
        vars(shown)["reading"] = state
        return shown

    def with_numbers(self, numbers: list[Any]) -> Reading:
        return self.example._replace(numbers=np.array(numbers, float), lost_bits=lost_bits(numbers))


class Sealed(Live):
    """A saved run's environment that cannot be made without the user's code: its spaces are known, and no more."""

    def make(self) -> Any:
        if self.id.startswith("<"):
            raise BadInput(
                f"This needs the environment {self.id}, which was given from Python.\n"
                "Give it again: rlkit.load(DIR, game=…); or write a function `make` for it, and add game=FILE.py."
            )
        raise BadInput(
            f"This run's environment, {self.id}, would import a module that the saved run names.\n"
            f"If you trust it, add game.id={self.id} to the command."
        )
