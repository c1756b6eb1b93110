"""Whether an agent can tell apart the states that best play passes through."""

from typing import Any

from rlkit.basics.table import Index
from rlkit.grading.duel import TOLERANCE
from rlkit.grading.model import OVER
from rlkit.grading.solo import Optimum
from rlkit.grading.solver import solved
from rlkit.play.agent import Agent

MOST_POSITIONS = 20_000


def confuses_best_play(learner: Any) -> bool:
    """In a game for one: two states on the best ways look alike to the learner, and no one move is best in both."""
    game, (model, solution, _, _) = learner.game, solved(learner.game)
    if not (model and isinstance(solution, Optimum) and learner.trains):
        return False
    agent = Agent(learner, None, Index(min(model.positions, MOST_POSITIONS) * learner.encoder.key_count + 2))
    ways, met, shared = [model.start_choice], {OVER}, dict[Any, set[int]]()
    for choice in ways:
        for position in {int(model.target[each]) for each in model.outcomes_of(choice) if model.chance[each]} - met:
            if len(met) > MOST_POSITIONS:
                return False
            met.add(position)
            view, choices = (
                agent.look(model.state(position, game.example, False), 0, learner.uses_rows),
                model.choices_of(position),
            )
            is_best = solution.worths[choices] >= solution.worths[choices].max() - TOLERANCE
            ways += [each for each, best in zip(choices, is_best) if best]
            looks = tuple(view.rows) if learner.uses_rows else game.key(view.state)
            shared[looks] = shared.get(looks, best := {*view.columns[is_best].tolist()}) & best
            if not shared[looks]:
                return True
    return False
