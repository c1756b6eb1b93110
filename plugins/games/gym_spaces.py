"""Makes Gymnasium environments, and describes their spaces in plain data that can be saved."""

import itertools
import math
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from rlkit import Array, BadInput, Misfit, Number

MOST_NUMBERS = MOST_MOVES = 10_000
PROBE_STEPS = 2000


def make_environment(name: str, keywords: dict[str, Any]) -> Any:
    try:
        import gymnasium
    except ImportError:
        raise BadInput('game=gym needs Gymnasium. In rlkit\'s folder: pip install ".[gym]"') from None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # an outdated version is an error as well
            return gymnasium.make(name, **keywords)
    except (gymnasium.error.Error, ModuleNotFoundError, TypeError, LookupError, ValueError, AssertionError) as error:
        cause = str(error).partition("\n")[0].partition(" was raised from")[0]
        given = f" with game.kwargs={keywords}" if keywords else ""
        raise BadInput(f"Gymnasium cannot make game.id={name}{given}: {cause}") from error


def actions_of(space: Any) -> list[Any]:
    from gymnasium import spaces

    if isinstance(space, spaces.Discrete) and space.n <= MOST_MOVES:
        return list(range(space.start, space.start + space.n))
    if isinstance(space, spaces.MultiDiscrete) and math.prod(space.nvec.ravel().tolist()) <= MOST_MOVES:
        offsets = itertools.product(*map(range, space.nvec.ravel()))
        return [space.start + np.reshape(offset, space.shape).astype(space.dtype) for offset in offsets]
    raise Misfit(f"game=gym needs discrete actions, up to {MOST_MOVES:,}, and this environment has {space}.")


def _numbers(space: Any) -> Iterator[tuple[float, float, str]]:
    from gymnasium import spaces

    if isinstance(space, spaces.Discrete):
        yield int(space.start), int(space.start + space.n - 1), "label"
    elif isinstance(space, spaces.MultiDiscrete):
        yield from ((int(low), int(low + n - 1), "label") for low, n in zip(space.start.flat, space.nvec.flat))
    elif isinstance(space, spaces.MultiBinary):
        yield from [(0, 1, "whole")] * math.prod(space.shape)
    elif isinstance(space, spaces.Box):
        kind = "real" if space.dtype.kind == "f" else "whole"
        yield from ((float(low), float(high), kind) for low, high in zip(space.low.flat, space.high.flat))
    elif isinstance(space, spaces.Tuple | spaces.Dict):
        for part in space.values() if isinstance(space, spaces.Dict) else space:
            yield from _numbers(part)
    else:
        raise Misfit(f"game=gym cannot read observations from {space}.")


def flattened(observation: Any, space: Any) -> Array:
    if not hasattr(space, "spaces"):
        return np.ravel(observation)
    keys = space.spaces if isinstance(space.spaces, dict) else range(len(space))
    return np.concatenate([flattened(observation[key], space[key]) for key in keys])


def _usual_range(environment: Any, actions: list[Any]) -> tuple[Array, Array]:
    """The least and the most of each number in random play."""
    space, picks = environment.observation_space, np.random.default_rng(0).integers(len(actions), size=PROBE_STEPS)
    seen = [flattened(environment.reset(seed=0)[0], space).copy()]
    for pick in picks:
        observation, _, terminated, truncated, _ = environment.step(actions[pick])
        seen.append(flattened(observation, space).copy())
        if terminated or truncated:
            environment.reset()
    return np.min(seen, axis=0), np.max(seen, axis=0)


def describe(environment: Any) -> dict[str, Any]:
    """The observation's numbers, the moves' names and the time limit. An unbounded number gets its usual range."""
    actions = actions_of(environment.action_space)
    found = list(itertools.islice(_numbers(environment.observation_space), MOST_NUMBERS + 1))
    if len(found) > MOST_NUMBERS:
        raise Misfit(f"game=gym reads up to {MOST_NUMBERS:,} numbers in an observation, and this one has more.")
    numbers, usual = [], None
    for place, (low, high, kind) in enumerate(found):
        if high - low > 1e15:  # many environments write the largest float for "no bound"
            usual = usual or _usual_range(environment, actions)
            reach = float(f"{max(abs(usual[0][place]), abs(usual[1][place]), 1e-9):.2g}")
            low, high, kind = low if low > -1e14 else -reach, high if high < 1e14 else reach, "open"
        numbers.append(list(Number(f"observation {place}", low, high, kind)))  # type: ignore[arg-type]
    names = [",".join(map(str, np.ravel(action))) for action in actions]
    return {"numbers": numbers, "moves": names, "time_limit": environment.spec.max_episode_steps}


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
