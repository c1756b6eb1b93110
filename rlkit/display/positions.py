"""The state that a person or a program means: by a text, a state, its fields, or a real observation."""

import ast
import dataclasses
from contextlib import suppress
from typing import Any, cast

import numpy as np

from rlkit.contracts.encoder import key_text
from rlkit.contracts.game import Game
from rlkit.errors import BadInput
from rlkit.grading.model import states_of
from rlkit.grading.solver import model_of


def _shaped(value: Any, like: Any) -> Any:
    """`value` in the build of the state `like`. Raises ValueError or TypeError if it does not fit."""
    if dataclasses.is_dataclass(like) and not isinstance(value, type(like)):
        fields = {each.name: getattr(like, each.name) for each in dataclasses.fields(like)}
        return cast(Any, type(like))(*_shaped(value, tuple(fields.values())))
    if isinstance(like, np.ndarray):
        return np.array(value, like.dtype).reshape(like.shape)
    if isinstance(like, tuple):
        value = value if isinstance(value, tuple | list | np.ndarray) else [value]
        parts = [_shaped(*pair) for pair in zip(value, like, strict=True)]
        return type(like)(*parts) if hasattr(like, "_fields") else tuple(parts)
    if isinstance(like, int | float | np.number):
        return type(like)(value) if type(like)(value) == value else float(value + 0)
    if like is not None and not isinstance(value, type(like)):
        raise TypeError
    return value


def _observed_as(game: Game[Any], text: str) -> list[Any]:
    """A listed state that has this row in the table."""
    states = states_of(model, game) if (model := model_of(game)) else ()
    return next(([state] for state in states if game.describe(state).replace(" ", "") == text.replace(" ", "")), [])


def _without_parse(game: Game[Any], said: Any) -> Any:
    example, is_text = game.example, isinstance(said, str)
    if type(said) is type(example) and type(said) is not tuple:
        return said
    if is_text and (found := _observed_as(game, said)):
        return found[0]
    with suppress(ValueError, TypeError, SyntaxError):
        return _shaped(ast.literal_eval(said.strip()) if is_text else said, example)
    if not is_text and (found := _observed_as(game, key_text(said))):
        return found[0]
    if type(said) is type(example):
        return said
    fields = f", whose fields are {', '.join(example._fields)}" if hasattr(example, "_fields") else ""
    raise BadInput(f"{said!r} is no position of {type(game).__name__}. The first state is {example!r}{fields}.")


def state_from(game: Game[Any], said: Any) -> Any:
    if hasattr(game, "from_observation"):
        return game.from_observation(said)
    if type(game).parse is Game.parse:
        return _without_parse(game, said)
    if type(said) is type(game.example) and type(said).__module__ not in ("builtins", "numpy"):
        return said
    try:
        return game.parse(str(said.tolist() if isinstance(said, np.ndarray | np.generic) else said))
    except BadInput:
        if type(said) is type(game.example) and not isinstance(said, str):
            return said
        if isinstance(said, tuple | list | np.ndarray):
            return game.parse(key_text(said))
        raise
