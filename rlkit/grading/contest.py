"""The exact chances of a win and a loss between two policies, in a solved game for two."""

from typing import Any, NamedTuple

import numpy as np

from rlkit.basics.random import Random
from rlkit.compiler.marks import compiled
from rlkit.compiler.primitives import Array
from rlkit.contracts.game import Game
from rlkit.contracts.game_tools import is_fast
from rlkit.grading.duel import LOSSES, WINS, Solution, judge_call
from rlkit.grading.model import OVER, Model, listed

NOISY = "This game's scores are noisy, so its positions do not tell who wins"
TOO_MANY = "This game scores on the way, and has too many running scores to list"


class Standing(NamedTuple):
    position: int
    player: int
    lead: float  # of the first player


@compiled
class _WithRunningScore(Game[Standing]):
    """A listed game in which all scores are kept until the end, so that the last one tells who wins."""

    players, observation = 2, ()
    model: Model

    def start(self, rng: Random) -> Standing:
        return Standing(1, 0, 0.0)

    def starts(self, rng: Random) -> list[tuple[float, Standing]]:
        model = self.model
        return [
            (float(model.chance[each]), Standing(int(model.target[each]), int(model.turn_passes[each]), 0.0))
            for each in model.outcomes_of(model.start_choice)
        ]

    def player(self, state: Standing) -> int:
        return state.player

    def is_legal(self, state: Standing, move: int) -> bool:
        return move < len(self.model.choices_of(state.position))

    def outcomes(self, state: Standing, move: int, rng: Random) -> list[tuple[float, Standing, float, bool]]:
        model, sign, found = self.model, 1 - 2 * state.player, []
        for each in model.outcomes_of(int(model.first_choice[state.position]) + move):
            lead, over = state.lead + sign * float(model.score[each]) + 0.0, int(model.target[each]) == OVER
            after = Standing(int(model.target[each]), state.player ^ int(model.turn_passes[each]), lead)
            found.append((float(model.chance[each]), after, sign * lead * over, over))
        return found


class Contest(NamedTuple):
    model: Model
    solution: Solution
    origins: Array | slice  # for each choice here, the game's own

    def results(self, own: Array, other: Array) -> Array:
        """Rows for wins and losses, and a column for each seat. The two hold the chance of each choice."""
        figures = np.array([(WINS, 0.0, 0.0), (LOSSES, 0.0, 0.0)])
        judge_call(self.model, self.solution, own[self.origins], other[self.origins], figures)()
        return figures[:, 1:]


def _unfolded(game: Game[Any], model: Model) -> Contest | str:
    terms = {"move_count": game.move_count, "max_steps": game.max_steps, "calls_python": not is_fast(game)}
    if isinstance(found := listed(_WithRunningScore().bind(model=model, **terms), lambda _: None), str):
        return TOO_MANY
    shifts = model.first_choice[found.states[:, 0]].astype(np.int64) - found.first_choice[:-1]
    return Contest(found, Solution(found), np.repeat(shifts, np.diff(found.first_choice)) + np.arange(found.choices))


def contest_in(game: Game[Any], model: Model, solution: Solution) -> Contest | str:
    """Or else a sentence on why there is none."""
    if game.noisy_scores:
        return NOISY
    if "__contest__" not in vars(model):
        scores_at_end = not model.score[model.target != OVER].any()
        vars(model)["__contest__"] = Contest(model, solution, slice(None)) if scores_at_end else _unfolded(game, model)
    found: Contest | str = vars(model)["__contest__"]
    return found
