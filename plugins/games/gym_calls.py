"""Makes and calls Gymnasium environments, as people write them."""

import copy
import inspect
import random
import re
import traceback
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

import numpy as np

from rlkit import Array, BadInput, combine
from rlkit_plugins.games.gym_spaces import (
    Action,
    actions_of,
    has_wide_numbers,
    legal_actions,
    lost_bits,
    outline_of,
    reader_of,
    text_number,
)

REWARD, TERMINATED, TRUNCATED, LOST_BITS = range(4)
OUTDATED = {
    "to unpack (expected 5": ("step", "`step` must return observation, reward, terminated, truncated and info."),
    "reset() got an unexpected": ("reset", "Write it as reset(self, seed=None, options=None)."),
}
GLOBAL_DRAW = re.compile(r"(?<![\w.])(np\.|numpy\.)?random\.(?!default_rng|Generator|RandomState|Random)\w+\(")


def _seed_globals(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed % 2**32)


def _globals() -> Any:
    _, words, *place = np.random.get_state()
    return random.getstate(), np.asarray(words).tobytes(), place


@contextmanager
def globals_seeded() -> Iterator[None]:
    """Many environments draw from `random` or `np.random`, which `reset(seed=…)` does not reach."""
    earlier = random.getstate(), np.random.get_state()
    _seed_globals(0)
    try:
        yield
    finally:
        random.setstate(earlier[0])
        np.random.set_state(earlier[1])


def name_of(environment: Any) -> str:
    return str(getattr(environment.unwrapped.spec, "id", type(environment.unwrapped).__name__))


def _axes(environment: Any) -> Any:
    return getattr(environment.action_space, "nvec", -1)


def make_environment(name: str, keywords: dict[str, Any]) -> Any:
    try:
        import gymnasium
    except ImportError:
        raise BadInput('game=gym needs Gymnasium. In rlkit\'s folder: pip install ".[gym]"') from None
    try:
        with warnings.catch_warnings(), globals_seeded():
            warnings.simplefilter("ignore", DeprecationWarning)  # an outdated version is an error as well
            return gymnasium.make(name, **keywords)
    except Exception as error:
        cause = str(error).partition("\n")[0].partition(" was raised from")[0] or type(error).__name__
        given = f" with game.kwargs={keywords}" if keywords else ""
        is_unknown = isinstance(error, gymnasium.error.NameNotFound) and ":" not in name
        advice = f"\nIf a module registers it, name that too: game.id=MODULE:{name}" * is_unknown
        raise BadInput(f"Gymnasium cannot make game.id={name}{given}: {cause}{advice}") from error


def table_is_whole_truth(environment: Any) -> bool:
    """Only for environments whose `step` and `reset` are known to do nothing but draw from `P`, left unwrapped."""
    from gymnasium import Wrapper, wrappers
    from gymnasium.envs import toy_text

    while isinstance(environment, Wrapper):
        if type(environment) not in (wrappers.TimeLimit, wrappers.OrderEnforcing, wrappers.PassiveEnvChecker):
            return False
        environment = environment.env
        if isinstance(environment, wrappers.TimeLimit):  # a second limit, which the spec does not tell
            return False
    methods = [getattr(getattr(environment, name), "__func__", None) for name in ("step", "reset")]
    known = (toy_text.FrozenLakeEnv, toy_text.CliffWalkingEnv, toy_text.TaxiEnv)
    is_known = any(methods == [cls.step, cls.reset] for cls in known)
    return is_known and not getattr(environment, "fickle_passenger", False)


def _reset(environment: Any, seed: int | None) -> tuple[Any, Any]:
    result = environment.reset(seed=seed)
    if not (isinstance(result, tuple | list) and len(result) == 2 and isinstance(result[1], dict)):
        raise BadInput(f"{name_of(environment)}: `reset` must return two things, the observation and an info dict.")
    return result[0], result[1]


@contextmanager
def _first_contact(environment: Any) -> Iterator[None]:
    """The first calls show what does not keep to Gymnasium's interface, or lacks a package."""
    try:
        with globals_seeded():
            yield
    except BadInput:
        raise
    except Exception as error:
        frame, cause = traceback.extract_tb(error.__traceback__)[-1], str(error).strip().partition("\n")[0]
        place, advice = f"{frame.filename}, line {frame.lineno}", ""
        for sign, (method, fix) in OUTDATED.items():
            if sign in cause and (code := getattr(getattr(environment.unwrapped, method), "__code__", None)):
                place, advice = f"{code.co_filename}, line {code.co_firstlineno}", f"\n{fix}"
        raise BadInput(f"{name_of(environment)} fails in {place}:\n{type(error).__name__}: {cause}{advice}") from error


def random_observations(environment: Any, actions: list[Any], steps: int) -> Iterator[list[Any]]:
    """The numbers and texts of each observation in random play."""
    read, ended = reader_of(outline_of(environment.observation_space)), False
    picks = np.random.default_rng(0).integers(len(actions), size=steps)
    with _first_contact(environment):
        observation, info = _reset(environment, 0)
        yield read(observation)
        for pick in picks:
            if ended:
                observation, info = _reset(environment, None)
            if (mask := info.get("action_mask")) is not None:
                legal = np.flatnonzero(legal_actions(mask, _axes(environment), len(actions)))
                pick = legal[pick % len(legal)] if len(legal) else pick
            observation, _, terminated, truncated, info = environment.step(copy.deepcopy(actions[pick]))
            ended = terminated or truncated
            yield read(observation)


def draws_globally(environment: Any) -> bool:
    """In its first steps; or by the look of its source, since it may do so only later."""
    with suppress(OSError, TypeError):
        if GLOBAL_DRAW.search(inspect.getsource(type(environment.unwrapped))):
            environment.close()
            return True
    with closing(environment), globals_seeded():
        before, used = _globals(), False
        for _ in random_observations(environment, actions_of(environment.action_space), 50):
            used = used or _globals() != before
        return used


class Caller:
    """Steps an environment for the compiled loop, and leaves its answers in arrays."""

    def __init__(self, environment: Any, described: dict[str, Any], seeds_globals: bool) -> None:
        self.environment, self.seeds_globals, self.luck = environment, seeds_globals, 0
        self.actions, space = actions_of(environment.action_space), environment.observation_space
        self.read, self.is_wide = reader_of(outline_of(space)), has_wide_numbers(space)
        self.numbers: Array = np.zeros(len(described["numbers"]))
        self.legal: Array = np.ones(len(self.actions), bool)
        self.signals: Array = np.zeros(4)
        self.texts = {int(place): known for place, known in described.get("texts", {}).items()}
        self.masks, self.is_masked = described.get("masks", False), False
        self.flat_shape = self.numbers.shape if space.shape is not None and not self.is_wide else None
        self.slots: Any = self.signals.data  # a number is written there in half the time

    def _take(self, observation: Any, info: Any) -> None:
        if getattr(observation, "shape", ()) == self.flat_shape:
            self.numbers[...] = observation
        else:
            found = self.read(observation)
            if len(found) != len(self.numbers):
                name = name_of(self.environment)
                raise BadInput(
                    f"{name} gave an observation of {len(found)} numbers, and its space has {len(self.numbers)}."
                )
            for place, known in self.texts.items():
                found[place] = text_number(found[place], known)
            self.numbers[...], self.slots[LOST_BITS] = found, self.is_wide and lost_bits(found)
        if self.masks and (self.is_masked or "action_mask" in info):
            self.is_masked, mask = True, info.get("action_mask")
            self.legal[:] = True if mask is None else legal_actions(mask, _axes(self.environment), len(self.legal))

    def reset(self, seed: int) -> None:
        self.luck, self.signals[:] = seed, 0
        if self.seeds_globals:
            _seed_globals(seed)
        self._take(*_reset(self.environment, seed))

    def step(self, move: int) -> None:
        if self.seeds_globals:  # at each step, since grading draws from them in between
            self.luck = combine(self.luck, 1)
            _seed_globals(self.luck)
        action = self.actions[move]
        observation, reward, terminated, truncated, info = self.environment.step(
            action if type(action) is Action else copy.deepcopy(action)
        )
        self.slots[REWARD] = reward if type(reward) is float else self._number(reward)
        if terminated or truncated:
            self.slots[TERMINATED], self.slots[TRUNCATED] = bool(terminated), bool(truncated)
        self._take(observation, {} if terminated else info)

    def _number(self, reward: Any) -> float:
        try:
            return float(reward if isinstance(reward, int | np.generic) else np.asarray(reward).item())
        except (TypeError, ValueError):
            raise BadInput(f"{name_of(self.environment)} gave the reward {reward!r}. Return one number.") from None
