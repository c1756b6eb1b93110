"""A plain function as a reward or an encoder."""

import functools
import inspect
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rlkit.compiler.fingerprint import is_foreign
from rlkit.compiler.marks import compiled, is_compiled, is_marked
from rlkit.compiler.primitives import Array, as_floats, as_key
from rlkit.contracts.encoder import Encoder, key_text
from rlkit.contracts.reward import Reward
from rlkit.errors import BadInput

PYTHONS = {int, float, bool}
PARAMETERS = {"reward": ("before", "move", "after", "score"), "encoder": ("state",)}


def _name(function: Any) -> str:
    """With brackets, so that it is never taken for an installed plugin's."""
    return f"{getattr(function, '__name__', type(function).__name__).strip('<>')}()"


def _mistake(function: Any, problem: str, result: Any = ...) -> BadInput:
    code = getattr(function, "__code__", None)
    place = f"{code.co_filename}, line {code.co_firstlineno}: " if code else ""
    return BadInput(f"{place}{_name(function)} {problem}{' Is a `return` missing?' * (result is None)}")


def _in_pythons_numbers(state: Any) -> Any:
    if isinstance(state, tuple) and not PYTHONS.issuperset(map(type, state)):
        return tuple.__new__(type(state), map(_in_pythons_numbers, state))
    return state.item() if isinstance(state, np.generic) else state


def _as_shown(plugin: Any) -> Callable[[Any], Any] | None:
    """A compiled game of the user's may hold NumPy's numbers as Python, and holds Python's as machine code."""
    game = plugin.game
    return getattr(game, "for_functions", _in_pythons_numbers if is_compiled(game) and is_foreign(type(game)) else None)


def _reward(function: Callable[..., Any]) -> dict[str, Any]:
    def checked(self: Any, before: Any, move: int, after: Any, score: float) -> Any:
        if self.shown:
            before, after = self.shown(before), self.shown(after)
        result = function(before, move, after, score)
        try:
            if math.isfinite(result):
                return result
        except TypeError:
            pass
        raise _mistake(function, f"gave {result!r} on the way to {after}. A reward must be a finite number.", result)

    def bare(self: Any, before: Any, move: int, after: Any, score: float) -> Any:
        return function(before, move, after, score)

    return {"reward": bare if is_marked(function) else checked}


def _encoder(function: Callable[..., Any]) -> dict[str, Any]:
    def key_of(self: Any, state: Any) -> Any:
        return function(self.shown(state) if not is_marked(function) and self.shown else state)

    def checked(self: Any, state: Any) -> Any:
        key = function(self.shown(state) if self.shown else state)
        try:
            return as_key(key)
        except BadInput:
            problem = f"gave {key!r} for {state}. A key must be a number, a text, or a tuple of those."
            raise _mistake(function, problem, key) from None

    def bare(self: Any, state: Any) -> Any:
        return function(state)

    def features(self: Any, state: Any, out: Array) -> None:
        key = key_of(self, state)
        try:
            found = np.ravel(key)
        except ValueError:
            found = np.array([None])
        if found.dtype.kind not in "biuf":
            raise _mistake(function, f"gave {key!r}, and a net needs a flat tuple of numbers as its inputs.")
        out[:] = found

    def bare_features(self: Any, state: Any, out: Array) -> None:
        out[:] = np.asarray(as_floats(function(state)))

    def count(self: Any) -> int:
        key = key_of(self, self.game.example)
        return len(key) if isinstance(key, tuple | list | np.ndarray) else 1

    return {
        "key": bare if is_marked(function) else checked,
        "features": bare_features if is_marked(function) else features,
        "feature_count": functools.cached_property(count),
        "describe": lambda self, state: key_text(key_of(self, state)),
        "lossless": False,
        "is_function": True,
    }


@functools.lru_cache(64)
def plugin_class(kind: str, function: Callable[..., Any]) -> type:
    try:
        inspect.signature(function).bind(*PARAMETERS[kind])
    except TypeError:
        raise _mistake(function, f"must take ({', '.join(PARAMETERS[kind])}).") from None
    base, members = (Reward, _reward(function)) if kind == "reward" else (Encoder, _encoder(function))
    module = getattr(function, "__module__", None) or "__main__"
    for method in filter(inspect.isfunction, members.values()):
        method.__module__ = module  # it counts as the user's code
    members |= {} if is_marked(function) else {"shown": functools.cached_property(_as_shown)}
    cls = type(_name(function)[:-2], (base,), members | {"name": _name(function), "__module__": module})
    return compiled(cls) if is_marked(function) else cls
