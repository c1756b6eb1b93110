from dataclasses import dataclass
from typing import Any

from rlkit import Array, Learner, Random, Step, Table, View, compiled, fade, formula, setting


@compiled
@dataclass(frozen=True)
class QTable(Learner[Any]):
    """Q-learning: Q(s,a) += α × (r + γ × max Q(s′,·) − Q(s,a))."""

    name = "qtable"
    alpha: float = setting(low=0, high=1, suggested=True, label="learning rate α")
    final_alpha: float | None = setting(low=0, high=1, suggested=True, goes_with=("alpha",))
    initial: float = setting(low=-1e12, high=1e12)

    @formula("target = r + γ × max Q(s′) = {step.reward:g} + {step.discount:g} × {best:g} = {target:g}")
    def learn(self, q: Table, step: Step) -> None:
        best = q.best(step.after)
        target = step.reward + step.discount * best
        self.update(q, step.before.rows, step.column, target, step.progress)

    @formula("Q ← Q + α × (target − Q) = {old:g} + {alpha:g} × ({target:g} − {old:g}) = {new:g}")
    def update(self, q: Table, rows: Any, column: int, target: float, progress: float) -> float:
        alpha = fade(self.alpha, self.final_alpha, progress)
        old = q.value(rows, column)
        q.add(rows, column, alpha * (target - old))
        new = q.value(rows, column)
        return new  # noqa: RET504

    def values(self, q: Table, view: View, out: Array) -> None:
        q.read(view, out)

    def new_memory(self, rng: Random) -> Table:
        return Values(self)


class Values(Table):
    """A Q-table. Learners that remember more add it in a subclass."""

    def __init__(self, learner: QTable) -> None:
        super().__init__(learner.game.move_count, initial=learner.initial / learner.encoder.key_count)
