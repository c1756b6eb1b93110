"""What is true of a game whoever plays it: its model, its values, and what counts as success."""

import functools
import logging
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

from rlkit.basics.headroom import require_room_to_solve
from rlkit.compiler.fingerprint import is_foreign
from rlkit.contracts.game import Game
from rlkit.grading.duel import Solution
from rlkit.grading.model import Model, listed
from rlkit.grading.proof import doubt_in
from rlkit.grading.solo import Optimum
from rlkit.play.playout import outside_generators, require_pure, require_untouched

WORKING_BYTES = {False: 50, True: 100}  # for each outcome, to test and solve a model; by whether it has chance
log = logging.getLogger("rlkit")
_working = threading.Lock()
_borne_out: set[str] = set()  # built-in games that are drawn for each seed: one draw tests their rules


class Solved(NamedTuple):
    model: Model | None = None
    solution: Solution | Optimum | None = None
    obstacle: str = ""  # why there is no solution
    is_flawed: bool = False  # the game did not play as it had listed itself


def _solve(game: Game[Any], require_room: Callable[[float], None]) -> Solved:
    is_known = repr(game) in _borne_out and not is_foreign(type(game))
    generators, model = {} if is_known else outside_generators(game), listed(game, require_room)
    if game.copyable and not is_known:
        require_untouched(game, generators, lambda: listed(game, require_room))
    if isinstance(model, str):
        return Solved(obstacle=model)
    require_room(len(model.target) * WORKING_BYTES[len(model.target) > model.choices])
    solution = Optimum(model) if game.players == 1 else Solution(model)
    if not is_known and (doubt := doubt_in(game, model, solution.worths)):
        log.warning(f"{type(game).__name__} cannot be graded exactly. {doubt}.")
        return Solved(obstacle=doubt, is_flawed=True)
    if type(game).draw_once is not Game.draw_once and not is_foreign(type(game)):
        _borne_out.add(repr(game))
    if isinstance(solution, Optimum) or solution.exists:
        return Solved(model, solution)
    return Solved(model, obstacle="In this game a position can recur, or play can pass `max_steps`")


def solved(game: Game[Any], require_room: Callable[[float], None] = lambda _: None) -> Solved:
    """It is worked out once. `require_room` is told how many more bytes that is about to take."""
    with _working:
        if "__solved__" not in vars(game):
            vars(game)["__solved__"] = _solve(game, require_room)
    truth: Solved = vars(game)["__solved__"]
    return truth


def tested(game: Game[Any], limit_in_gb: float | None) -> Solved:
    """The same for a run that is about to begin: the game must keep its contract, and the process its limit."""
    if game.copyable and "__pure__" not in vars(game):
        require_pure(game)
        vars(game)["__pure__"] = True
    return solved(game, functools.partial(require_room_to_solve, limit_in_gb))


def model_of(game: Game[Any]) -> Model | None:
    """The game's model, if it can be listed and real play bears it out."""
    return solved(game).model


def solution_of(game: Game[Any]) -> Solution | Optimum | None:
    """The true values of the game's positions and choices, if they can be had."""
    return solved(game).solution


def meets(goal: dict[str, float], metrics: dict[str, Any]) -> bool | None:
    """None if there is no goal, or these metrics do not tell."""
    if not goal or any(metrics.get(name) is None for name in goal):
        return None
    return all(metrics[name] >= least - 1e-9 for name, least in goal.items())


def goal_of(game: Game[Any]) -> dict[str, float]:
    """The game's own goal; or else perfect play, or a return within 3% of the best."""
    if game.goal:
        return dict(game.goal)
    match solution_of(game) if game.move_count > 1 else None:
        case Solution():
            return {"optimal_moves": 1.0}
        case Optimum(best_return=best):
            return {"return": best - 0.03 * abs(best)}
    return {}
