from dataclasses import dataclass

import numpy as np

from rlkit import Array, BadInput, Random, Step, Table, Trajectory, compiled, fade, formula, setting
from rlkit_plugins.learners.qtable import QTable, Values


class Episode(Values):
    def __init__(self, learner: "MonteCarlo") -> None:
        super().__init__(learner)
        moves = learner.game.move_count
        self.steps, self.number = Trajectory(learner), 1
        self.counts: Array = np.zeros(len(self.steps.columns), bool)  # whether each step's return is to count
        self.returns = Table(moves * (learner.alpha is None))  # how many each value is the mean of
        self.met_in = Table(moves * learner.first_visit)  # the number of the latest episode with this move


@compiled
@dataclass(frozen=True)
class MonteCarlo(QTable):
    """When an episode ends: Q(s,a) += α × (G − Q(s,a)), where G is the return that followed."""

    name = "monte_carlo"
    alpha: float | None = setting(low=0, high=1, suggested=True, label="learning rate α")  # type: ignore[assignment]
    first_visit: bool = setting(suggested=True)

    def validate(self) -> None:
        if self.alpha is None and self.final_alpha is not None:
            raise BadInput(
                "learner.final_alpha needs a learner.alpha to start from. With alpha=null, all returns count alike."
            )

    def new_memory(self, rng: Random) -> Episode:
        return Episode(self)

    @formula("kept until the episode ends: the reward {step.reward:g}")
    def learn(self, q: Episode, step: Step) -> None:  # type: ignore[override]
        q.counts[q.steps.length] = not self.first_visit or self.is_first(q, step)
        q.steps.add(step)
        if step.last or q.steps.is_full():
            later = step.policy.expected(self, q, step.after)  # for the rest of an episode that is cut off
            for place in range(q.steps.length - 1, -1, -1):
                later = q.steps.rewards[place] + q.steps.discounts[place] * later
                if q.counts[place]:
                    self.average(q, q.steps.rows[place], q.steps.columns[place], later, step.progress)
            q.steps.length, q.number = 0, q.number + 1

    def is_first(self, q: Episode, step: Step) -> bool:
        is_new = False
        for row in step.before.rows:
            is_new |= q.met_in.cells[row, step.column] != q.number
            q.met_in.cells[row, step.column] = q.number
        return bool(is_new)

    @formula("Q ← Q + α × (G − Q) = {old:g} + {alpha:g} × ({target:g} − {old:g}) = {new:g}")
    def average(self, q: Episode, rows: Array, column: int, target: float, progress: float) -> float:
        if self.alpha is None:
            q.returns.add(rows, column, 1.0)
            alpha = 1 / q.returns.value(rows, column)
        else:
            alpha = fade(self.alpha + 0.0, self.final_alpha, progress)
        old = q.value(rows, column)
        q.add(rows, column, alpha * (target - old))
        new = q.value(rows, column)
        return new  # noqa: RET504
