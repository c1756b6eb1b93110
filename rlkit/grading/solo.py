"""Exact grades for one player."""

from typing import Any

import numpy as np

from rlkit.compiler.calls import Call, kernel
from rlkit.compiler.marks import Record, compiled
from rlkit.compiler.primitives import Array, pace
from rlkit.contracts.game import Game
from rlkit.grading.model import OVER, Model

WORK_LIMITS = {False: 10_000_000, True: 200_000_000}  # positions to follow: on the curve, and in the end


@compiled
class Optimum(Record):
    """The best play within the step cap."""

    def __init__(self, model: Model) -> None:
        self.values: Array = np.zeros(model.positions + 1)
        self.worths: Array = np.zeros(model.choices)
        owners = np.repeat(np.arange(model.positions + 1, dtype=np.uint32), np.diff(model.first_choice))
        sources = np.repeat(owners, np.diff(model.first_outcome))[np.argsort(model.target, kind="stable")]
        first_source = np.append(0, np.cumsum(np.bincount(model.target, minlength=model.positions + 1)))
        _look_ahead(model, sources, first_source, self.values, self.worths)
        self.best_return = float(self.worths[0])


@kernel
def _look_ahead(model: Model, sources: Array, first_source: Array, values: Array, worths: Array) -> None:
    """One round for each step that is left, redoing only positions that lead to one whose value changed."""
    size = model.positions + 1
    due, fresh, due_in = np.arange(1, size), np.zeros(size), np.zeros(size, np.int64)
    changed, count = np.zeros(size, np.int64), size - 1
    values[:] = 0.0
    for left in range(1, model.horizon + 1):
        changes = 0
        for position in due[:count]:
            pace(1.0)  # nothing tells how many rounds it will take
            fresh[position] = -np.inf
            for choice in model.choices_of(position):
                worths[choice] = model.worth(choice, values, 1.0)
                fresh[position] = max(fresh[position], worths[choice])
            changed[changes] = position
            changes += int(fresh[position] != values[position])
        count = 0
        for position in changed[:changes]:
            values[position] = fresh[position]
            for source in sources[first_source[position] : first_source[position + 1]]:
                if source != OVER and due_in[source] != left:
                    due[count], due_in[source] = source, left
                    count += 1
        if count == 0:
            break
    worths[0] = model.worth(model.start_choice, values, 1.0)


def _follow(model: Model, chances: Array, presence: Array, places: Array, totals: Array, limit: Array) -> bool:
    """Push the chance of being in each position forward, step by step, adding up score and tallies."""
    totals[:], presence[:] = 0.0, 0.0
    count, work = 1, 0
    places[0, 0], presence[0, OVER] = OVER, 1.0  # OVER's one choice leads to the start positions
    for step in range(model.horizon + 1):
        now, reached = step & 1, 0
        for position in places[now, :count]:
            pace(max(step / (model.horizon + 1), work / limit[0]))
            here, presence[now, position] = presence[now, position], 0.0
            for choice in model.choices_of(position):
                for outcome in model.outcomes_of(choice):
                    flow, target = here * chances[choice] * model.chance[outcome], model.target[outcome]
                    if flow > 1e-30:  # smaller flows change no digit, and denormal numbers are slow
                        totals[0] += flow * model.score[outcome]
                        for column in range(model.tallies.shape[1]):
                            totals[1 + column] += flow * model.tallies[outcome, column]
                        if target != OVER:
                            places[1 - now, reached] = target
                            reached += int(presence[1 - now, target] == 0)
                            presence[1 - now, target] += flow
        count, work = reached, work + reached
        if count == 0 or work > limit[0]:
            break
    return bool(work <= limit[0])


class SoloGrade:
    def __init__(self, game: Game[Any], model: Model, chances: Array) -> None:
        self.game, self.totals, self.limit = game, np.zeros(1 + model.tallies.shape[1]), np.zeros(1, int)
        size = 2, model.positions + 1
        self.follow = Call(_follow, model, chances, np.zeros(size), np.zeros(size, np.uint32), self.totals, self.limit)

    def metrics(self, full: bool) -> dict[str, float] | None:
        """None if the agent wanders so widely, for so long, that sampling is the better way."""
        self.limit[0] = WORK_LIMITS[full]
        if not self.follow():
            return None
        score, *tallies = self.totals.round(12).tolist()
        return {"return": score, **(self.game.metrics(tallies) if tallies else {})}
