"""Random play as plain Python, the same each time. It shows whether a game keeps to its contract."""

import numbers
import pickle
import random
import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from rlkit.basics.random import Random
from rlkit.compiler.marks import is_compiled
from rlkit.compiler.primitives import conformed
from rlkit.contracts.game import Game
from rlkit.errors import BadInput

STEPS = 200


class Played(NamedTuple):
    before: Any
    move: int
    after: Any
    score: float
    over: bool
    cut_off: bool
    luck: int  # the state of `rng` before the step
    looks: tuple[Any, ...]  # of `before`, before the step


def looks_of(game: Game[Any], state: Any) -> tuple[int, list[int], list[Any]]:
    """What shows of a state: the player to move, the legal moves and the observation."""
    observed = game.observe(state)
    if isinstance(observed, numbers.Number) and type(game).key is Game.key:
        raise BadInput(f"The state is observed as {observed}. Write an `observe` that returns a tuple: ({observed},)")
    parts = observed.tolist() if isinstance(observed, np.ndarray) else observed
    return int(game.player(state)), game.moves(state), list(parts) if isinstance(parts, tuple | list) else []


def random_play(game: Game[Any], steps: int, longest: int) -> Iterator[Played]:
    """Episodes of up to `longest` moves, until `steps` are played. Each step is handed out before the next."""
    rng, picks = Random(0), Random(0, 1)
    while steps > 0:
        state = game.start(rng)
        for length in range(1, min(game.max_steps, longest) + 1):
            looks, luck = looks_of(game, state), rng.state
            if not (moves := looks[1]):
                raise BadInput(f"No move is legal in {state}. Return over=True from the `step` that leads there.")
            move = moves[picks.below(len(moves))]
            result = game.step(state, move, rng)
            if not (isinstance(result, tuple | list) and len(result) == 3):
                raise BadInput(f"`step` returned {result!r}. Return three things: the next state, the score, and over.")
            after, score, over = result
            if not isinstance(score, numbers.Real | np.bool_ | np.ndarray):
                raise BadInput(f"{type(game).__name__}.step gave the score {score!r}. Return a finite number.")
            cut_off = not over and (length == game.max_steps or game.cut_off(after))
            yield Played(state, move, after, score, over, cut_off, luck, looks)
            state, steps = after, steps - 1
            if over or cut_off:
                break


def outside_generators(game: Game[Any]) -> dict[str, Any]:
    """The state of each generator that the game could draw from: the global ones, its own, and its module's."""
    _, words, *place = np.random.get_state()
    found: dict[str, Any] = {
        "Python's `random` module": random.getstate(),
        "np.random": (np.asarray(words).tobytes(), *place),
    }
    owners = game, *type(game).__mro__, sys.modules.get(type(game).__module__, game)
    for name, value in (pair for owner in owners for pair in vars(owner).items()):
        if isinstance(value, random.Random | np.random.Generator | np.random.RandomState):
            found[f"the generator `{name}`"] = pickle.dumps(value)
    return found


def require_untouched(game: Game[Any], before: dict[str, Any], play: Callable[[], object]) -> None:
    """`play` has run once since `before`. A game that seeds a generator from `rng` leaves it the same each time."""
    if (touched := outside_generators(game)) != before:
        play()
        for source in (source for source, state in outside_generators(game).items() if state != touched.get(source)):
            raise BadInput(
                f"{type(game).__name__} draws chance from {source}, which the seed does not reach and grading "
                "cannot see.\nUse the `rng` that is passed in, as in rng.random() or rng.below(6)."
            )


def _result(game: Game[Any], after: Any, score: float, over: bool) -> str:
    return repr([float(score), bool(over), None if over else looks_of(game, after)])  # as text, NaN equals NaN


def require_pure(game: Game[Any]) -> None:
    """Refuse a game whose steps are not functions of the state and `rng`: seeds, search and saving rest on that."""
    name, generators, steps = type(game).__name__, outside_generators(game), []
    start = repr(looks_of(game, game.start(Random(0))))
    for played in random_play(game, STEPS, STEPS):
        if is_compiled(game) and not played.over:
            conformed(played.after, game.example)
        if repr(looks_of(game, played.before)) != repr(played.looks):
            raise BadInput(
                f"{name}.step changed the state that it was given, or something outside it that the game reads.\n"
                "Build a new state that holds all that changes, and copy any list or array; or set `copyable = False`."
            )
        steps.append((played, _result(game, played.after, played.score, played.over)))
    require_untouched(game, generators, lambda: list(random_play(game, STEPS, STEPS)))
    rng, changed = Random(0), "start" if repr(looks_of(game, game.start(Random(0)))) != start else None
    for played, result in reversed(steps):
        rng.state = played.luck
        changed = changed or ("step" if _result(game, *game.step(played.before, played.move, rng)) != result else None)
    if changed:
        raise BadInput(
            f"{name}.{changed} gave two different results when it was asked the same twice.\n"
            "Draw all chance from `rng`, keep all that changes in the state, and change no state in place; "
            "or set `copyable = False`."
        )
