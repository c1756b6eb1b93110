"""What compiled code may ask of a plugin that is plain Python, so that such a plugin slows only itself."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from rlkit.basics.table import Index
from rlkit.compiler.fingerprint import is_foreign
from rlkit.compiler.marks import Crossing, Opaque, crossing_of, is_compiled
from rlkit.compiler.primitives import as_key
from rlkit.contracts.encoder import Encoder
from rlkit.contracts.exploration import Exploration
from rlkit.contracts.game import Game
from rlkit.contracts.learner import Learner, Step, View
from rlkit.contracts.plugin import Plugin
from rlkit.contracts.reward import Reward

KEY, STATE, PLACES, NUMBERS = np.int64(0), Opaque(None), np.zeros(0, np.uint32), np.zeros(0)
MOVED = STATE, 0.0, False
FACTS = {
    Game: ("move_count", "players", "max_steps", "continuing", "steered", "bounds", "copyable", "noisy_scores"),
    Encoder: ("game", "key_count", "feature_count"),
    Reward: ("game",),
    Learner: ("game", "encoder", "gamma", "analog", "has_policy"),
    Exploration: ("game", "analog", "on_policy"),
}
RESULTS: dict[type, dict[str, Any]] = {
    Game: {
        "start": STATE, "step": MOVED, "steer": MOVED, "player": 0, "is_legal": False, "legal_moves": 0,
        "cut_off": False, "observe": NUMBERS, "key": KEY, "position": KEY, "estimate": 0.0, "tally": NUMBERS,
        "shelve_outcomes": 0, "cells": NUMBERS,
    },
    Encoder: {"key": KEY, "rows": PLACES, "columns": PLACES, "features": None},
    Reward: {"reward": 0.0},
    Learner: {"values": None, "chances": None, "state_value": 0.0, "learn": None, "activity": 0.0},
    Exploration: {"perturb": None, "choose": 0, "record": None, "expected": 0.0},
}  # fmt: skip
OF_THE_STATE = ("observe", "key", "position", "shelve_outcomes")  # a game's defaults for these look into a state


def stays_in_python(plugin: Any) -> bool:
    """It is not marked as compiled, or it may look into the states of a game that is not."""
    if not is_compiled(plugin) or is_compiled(vars(plugin).get("game", plugin)):
        return not is_compiled(plugin)
    if is_foreign(type(plugin)):
        return bool(plugin.needs) or isinstance(plugin, Encoder | Reward)
    return bool(plugin.needs.keys() - {*FACTS[Game], "board_shape"})


def _giving(method: Callable[..., Any], result: Any) -> Callable[..., Any]:
    if result is KEY:
        return lambda *terms: as_key(method(*terms))
    if isinstance(result, np.ndarray):
        return lambda *terms: np.array(method(*terms), result.dtype)
    return (lambda *terms: tuple(method(*terms))) if type(result) is tuple else method


def _tuples_in(state: Any) -> Iterator[type]:
    if isinstance(state, tuple):
        yield type(state)
        for part in state:
            yield from _tuples_in(part)


@crossing_of.register
def _(plugin: Plugin) -> Crossing | None:
    if not stays_in_python(plugin):
        return None
    contract: Any = next(each for each in FACTS if isinstance(plugin, each))
    facts = {name: getattr(plugin, name) for name in FACTS[contract]}
    facts |= {"example": Opaque(plugin.example)} if isinstance(plugin, Game) else {}
    results = dict(RESULTS[contract])
    if isinstance(plugin, Encoder) and type(plugin).rows is not Encoder.rows:
        rows = plugin.rows(plugin.game.example, Index(1), False)
        results["rows"] = (0,) * len(rows) if isinstance(rows, tuple) else PLACES  # a tuple can key a dict
    methods = {
        name: (_giving(method, result), result)
        for name, result in results.items()
        if getattr(method := getattr(plugin, name), "__func__", None) is not getattr(contract, name)
        or (contract is Game and name in OF_THE_STATE)
    }
    return Crossing(contract, facts, methods, [View, Step, *_tuples_in(facts.get("game", plugin).example)])
