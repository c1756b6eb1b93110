"""Describes a Gymnasium environment's spaces in plain data that can be saved, and reads values from them."""

import itertools
import math
import zlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from rlkit import BadInput, Misfit, Number

MOST_NUMBERS = MOST_MOVES = 10_000
MOST_TEXTS = 64
PROBE_STEPS = 2000
HUGE = 1e15  # many environments write the largest number for "no bound"


class Action(int):
    """An int that also answers as the NumPy integer that Gymnasium samples, as in `action.item()`."""


for _name in {name for name in dir(np.int64) if not name.startswith("_")} - {*dir(int)}:
    setattr(Action, _name, property(lambda self, name=_name: getattr(np.int64(self), name)))  # type: ignore[misc]


def _parts(space: Any) -> dict[Any, Any]:
    """Of a Tuple or a Dict."""
    from gymnasium import spaces

    if isinstance(space, spaces.Dict):
        return dict(space.spaces)
    return dict(enumerate(space.spaces)) if isinstance(space, spaces.Tuple) else {}


def actions_of(space: Any) -> list[Any]:
    try:
        sizes = [high - low + 1 if kind in ("whole", "label") else math.inf for low, high, kind in _numbers(space)]
    except Misfit:
        sizes = [math.inf]
    if math.prod(min(size, MOST_MOVES + 1) for size in sizes) > MOST_MOVES:
        raise Misfit(
            f"game=gym needs discrete actions, up to {MOST_MOVES:,}, and this environment has {_short(space)}."
        )
    outline, ranges = outline_of(space), (range(low, high + 1) for low, high, _ in _numbers(space))
    return [built_as(outline, iter(chosen)) for chosen in itertools.product(*ranges)]


def _short(thing: Any) -> str:
    text = " ".join(repr(thing).split())
    return text if len(text) < 100 else f"{text[:100]}…"


def _numbers(space: Any) -> Iterator[tuple[Any, Any, str]]:
    from gymnasium import spaces

    if isinstance(space, spaces.Discrete):
        yield int(space.start), int(space.start) + int(space.n) - 1, "label"
    elif isinstance(space, spaces.MultiDiscrete):
        yield from ((int(low), int(low) + int(n) - 1, "label") for low, n in zip(space.start.flat, space.nvec.flat))
    elif isinstance(space, spaces.MultiBinary):
        yield from [(0, 1, "whole")] * math.prod(space.shape)
    elif isinstance(space, spaces.Box):
        cast, kind = (float, "real") if space.dtype.kind == "f" else (int, "whole")
        yield from ((cast(low), cast(high), kind) for low, high in zip(space.low.flat, space.high.flat))
    elif parts := _parts(space):
        for part in parts.values():
            yield from _numbers(part)
    elif _holds_text(space):
        yield 0, 0, "text"
    else:
        raise Misfit(f"game=gym cannot read observations from {_short(space)}. Flatten them with a wrapper.")


def _holds_text(space: Any) -> bool:
    """MiniGrid's missions have a space of their own."""
    try:
        return isinstance(space.sample(), str)
    except (NotImplementedError, AttributeError):
        return False


def outline_of(space: Any) -> dict[str, Any]:
    """How a space's values are built, as plain data."""
    from gymnasium import spaces

    if parts := _parts(space):
        inner = [[key, outline_of(part)] for key, part in parts.items()]
        return {"dict" if isinstance(space, spaces.Dict) else "tuple": inner}
    if isinstance(space, spaces.Discrete) or space.shape is None:
        return {}
    return {"shape": [int(size) for size in space.shape], "type": space.dtype.name}


def outlines_of(environment: Any) -> dict[str, Any]:
    return {"observation": outline_of(environment.observation_space), "action": outline_of(environment.action_space)}


def reader_of(outline: dict[str, Any], exactly: bool = False) -> Callable[[Any], list[Any]]:
    """A function that lists the numbers and texts of an observation or an action, in the order of `_numbers`.

    `exactly` first turns real numbers into the space's own type, for values that were not made by the environment.
    """
    if readers := [(key, reader_of(part, exactly)) for key, part in outline.get("dict") or outline.get("tuple", [])]:
        return lambda value: [leaf for key, read in readers for leaf in read(value[key])]
    if exactly and outline.get("type", "").startswith("float"):
        return lambda value: list(np.asarray(value, outline["type"]).ravel().tolist())
    return lambda value: [value] if isinstance(value, (int, str)) else np.ravel(value).tolist()


def built_as(outline: dict[str, Any], numbers: Iterator[int]) -> Any:
    """The other way, for an action."""
    if parts := {key: built_as(part, numbers) for key, part in outline.get("dict") or outline.get("tuple", [])}:
        return parts if "dict" in outline else tuple(parts.values())
    if not outline:
        return Action(next(numbers))
    return np.fromiter(numbers, outline["type"], math.prod(outline["shape"])).reshape(outline["shape"])


def text_number(text: str, known: list[str]) -> int:
    """Texts that random play has met are labels. Any other still gets a number of its own."""
    return known.index(text) if text in known else MOST_TEXTS + zlib.crc32(text.encode(errors="replace"))


def lost_bits(numbers: list[Any]) -> int:
    """A hash of what floats drop from whole numbers beyond 53 bits, or 0."""
    rests = tuple(number - int(float(number)) if isinstance(number, int) else 0 for number in numbers)
    return hash(rests) >> 12 if any(rests) else 0


def legal_actions(mask: Any, axes: Any, count: int) -> Any:
    """`info["action_mask"]` has an entry for each action, or as for sampling a MultiDiscrete, one for each axis."""
    if isinstance(mask, tuple) and mask and np.ndim(mask[0]):
        mask = [all(chosen) for chosen in itertools.product(*mask)]
    elif np.size(mask) != count and np.size(mask) == np.sum(axes):
        return legal_actions(tuple(np.split(np.ravel(mask), np.cumsum(axes)[:-1])), axes, count)
    if np.size(mask) != count:
        raise BadInput(
            f'info["action_mask"] has {np.size(mask)} entries, and there are {count} actions. Give one for each.'
        )
    return np.ravel(mask) != 0


def _usual_range(seen: list[float], low: float, high: float) -> tuple[float, float]:
    """Around zero if random play stays near it, and else around what it has seen. A real bound still holds."""
    least, most = min(seen := [value for value in seen if math.isfinite(value)] or [0.0]), max(seen)
    if most - least >= min(abs(least), abs(most)):
        reach = float(f"{max(-least, most, 1e-9):.2g}")
        return low if low > -HUGE / 10 else -reach, high if high < HUGE / 10 else reach
    margin = float(f"{(most - least) / 2 or min(1.0, abs(most) / 2):.2g}")
    return max(low, least - margin), min(high, most + margin)


def describe(environment: Any, probe: Any) -> dict[str, Any]:
    """The observation's numbers, the moves' names and the time limit.

    `probe(actions, steps)` gives observations from random play, for numbers without a bound and for texts.
    """
    space, actions = environment.observation_space, actions_of(environment.action_space)
    found = list(itertools.islice(_numbers(space), MOST_NUMBERS + 1))
    if len(found) > MOST_NUMBERS:
        raise Misfit(f"game=gym reads up to {MOST_NUMBERS:,} numbers in an observation, and this one has more.")
    unknown = [place for place, (low, high, kind) in enumerate(found) if kind == "text" or high - low > HUGE]
    seen = [[row[place] for place in unknown] for row in probe(actions, PROBE_STEPS)] if unknown else []
    texts: dict[str, list[str]] = {}
    for place, values in zip(unknown, zip(*seen)):
        low, high, kind = found[place]
        if kind == "text":
            texts[str(place)] = sorted(list(dict.fromkeys(values))[:MOST_TEXTS])
            found[place] = 0, len(texts[str(place)]) - 1, "label"
        elif kind == "real":
            found[place] = *_usual_range(list(values), low, high), "open"
        else:
            low, high = _usual_range(list(values), low, high)
            found[place] = round(low), round(high), "open"
    numbers = [list(Number(f"observation {place}", low, high, kind)) for place, (low, high, kind) in enumerate(found)]  # type: ignore[arg-type]
    names = [",".join(map(str, numbers)) for numbers in map(reader_of(outline_of(environment.action_space)), actions)]
    described = {"numbers": numbers, "moves": names, "time_limit": time_limit_of(environment), "texts": texts}
    return described | {"masks": True, "outlines": outlines_of(environment)}


def time_limit_of(environment: Any) -> int | None:
    while hasattr(environment, "env") and environment is not environment.unwrapped:
        if limit := vars(environment).get("_max_episode_steps"):
            return int(limit)
        environment = environment.env
    return None


def fits(environment: Any, described: dict[str, Any]) -> bool:
    """Whether an environment has the spaces that were described, perhaps from another one."""
    found, numbers = list(_numbers(environment.observation_space)), described["numbers"]
    bounded = [(own, other) for own, other in zip(found, numbers) if own[2] != "text" and own[1] - own[0] <= HUGE]
    same = all(np.allclose(own[:2], other[1:3]) for own, other in bounded if own[2] != "real")
    return same and len(found) == len(numbers) and len(actions_of(environment.action_space)) == len(described["moves"])


def has_wide_numbers(space: Any) -> bool:
    return any(kind != "real" and max(-low, high) > 2**53 for low, high, kind in _numbers(space))
