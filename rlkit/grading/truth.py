"""What is true of a game whoever plays it: its values, and what counts as success."""

import threading
from typing import Any

from rlkit.contracts.game import Game
from rlkit.grading.duel import Solution
from rlkit.grading.model import model_of
from rlkit.grading.solo import Optimum

_solving = threading.Lock()


def solution_of(game: Game[Any]) -> Solution | Optimum | None:
    """The true values of the game's positions and choices, if they can be had. Worked out once."""
    model = model_of(game)
    with _solving:
        if "__solution__" not in vars(game):
            found = model and (Solution if game.players == 2 else Optimum)(model)
            vars(game)["__solution__"] = found if getattr(found, "exists", True) else None
    solution: Solution | Optimum | None = vars(game)["__solution__"]
    return solution


def goal_of(game: Game[Any]) -> dict[str, float]:
    """The game's own goal; or else perfect play, or a return within 3% of the best."""
    if game.goal:
        return dict(game.goal)
    match solution_of(game):
        case Solution():
            return {"optimal_moves": 1.0}
        case Optimum(best_return=best):
            return {"return": best - 0.03 * abs(best)}
    return {}
