"""Whether an agent can tell apart the states that best play passes through."""

import functools
from collections.abc import Callable
from typing import Any

from rlkit.basics.table import Index
from rlkit.grading.duel import TOLERANCE
from rlkit.grading.model import OVER
from rlkit.grading.solo import Optimum
from rlkit.grading.solver import solved
from rlkit.play.agent import Agent

MOST_LOOKS = 20_000


def confuses_best_play(learner: Any) -> bool:
    """In a game for one: no best way can be followed by playing the same move in all states that look alike."""
    game, (model, solution, _, _) = learner.game, solved(learner.game)
    if not (model and isinstance(solution, Optimum) and learner.trains):
        return False
    agent = Agent(learner, None, Index(min(model.positions, MOST_LOOKS) * learner.encoder.key_count + 2))

    def targets(choice: int) -> list[int]:
        return [int(model.target[each]) for each in model.outcomes_of(choice) if model.chance[each]]

    @functools.cache
    def options(position: int) -> tuple[Any, dict[int, list[int]]]:
        """How the position looks, and where each best move leads."""
        view = agent.look(model.state(position, game.example, False), 0, learner.uses_rows)
        choices = model.choices_of(position)
        least = solution.worths[choices].max() - TOLERANCE
        best = {
            int(column): targets(each) for column, each in zip(view.columns, choices) if solution.worths[each] >= least
        }
        return tuple(view.rows) if learner.uses_rows else game.key(view.state), best

    return not _has_way(targets(model.start_choice), options)


def _has_way(starts: list[int], options: Callable[[int], tuple[Any, dict[int, list[int]]]]) -> bool:
    """Pick a best move for each look, and take picks back after a clash. A long search without one counts as a way."""
    reached, at, has_clashed = list(dict.fromkeys([OVER, *starts])), 1, False
    met, untried = set(reached), dict[Any, tuple[int, int, list[int]]]()  # a look's pick is the last of its list
    for _ in range(MOST_LOOKS):
        if at == len(reached):
            return True
        looks, best = options(reached[at])
        if (pick := untried.setdefault(looks, (at, len(reached), list(best)))[2][-1]) in best:
            reached += [target for target in dict.fromkeys(best[pick]) if target not in met]
            met.update(best[pick])
            at += 1
            continue
        while untried and len(next(reversed(untried.values()))[2]) == 1:
            untried.popitem()
        if not untried:
            return False
        (at, size, picks), has_clashed = next(reversed(untried.values())), True
        picks.pop()
        met -= {*reached[size:]}
        del reached[size:]
    return not has_clashed
