"""An environment that is given from Python. Training and grading each need one of their own."""

import copy
import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any

from rlkit import BadInput
from rlkit_plugins.games.gym_calls import globals_seeded, name_of


def _is_environment(thing: Any) -> bool:
    return "gymnasium" in sys.modules and isinstance(thing, sys.modules["gymnasium"].Env)


def _copied(environment: Any, **keywords: Any) -> Any:
    if keywords:
        raise BadInput("game.kwargs cannot change an environment that is made already. Give a function that makes it.")
    inner = environment.unwrapped
    try:
        memo = {id(inner): (twin := object.__new__(type(inner)))}
        vars(twin).update(copy.deepcopy(vars(inner), memo))  # some copy themselves by starting anew, and lose changes
        return copy.deepcopy(environment, memo)
    except Exception as error:
        raise BadInput(
            f"{name_of(environment)} cannot be copied ({error}), and training and grading each need one.\n"
            "Give a function that makes it, as in game=lambda: gymnasium.make(…)."
        ) from None


def _is_needed(parameter: inspect.Parameter) -> bool:
    return parameter.default is parameter.empty and not str(parameter).startswith("*")


def source_of(thing: Any) -> tuple[str, Callable[..., Any]] | None:
    """The name of an environment or of what a function makes, and a way to make more of them."""
    if not _is_environment(thing) and callable(thing):
        if needed := [name for name, each in inspect.signature(thing).parameters.items() if _is_needed(each)]:
            raise BadInput(f"A function or class that makes the game gets no arguments. Give `{needed[0]}` a default.")
        with globals_seeded():
            one, other = thing(), thing()
        if not _is_environment(one):
            raise BadInput(f"As a game, a function must make one Gymnasium environment, and this one gave {one!r}.")
        if one.unwrapped is not other.unwrapped:
            one.close()
            other.close()
            return name_of(one), thing
        thing = one
    return (name_of(thing), functools.partial(_copied, _copied(thing))) if _is_environment(thing) else None


def made_by(source: Callable[..., Any], keywords: dict[str, Any], step_limit: int | None) -> Any:
    from gymnasium import wrappers

    with globals_seeded():
        environment = source(**keywords)
    if step_limit and type(environment) is wrappers.TimeLimit:
        environment = environment.env
    return wrappers.TimeLimit(environment, step_limit) if step_limit else environment
