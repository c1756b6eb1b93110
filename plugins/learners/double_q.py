import numpy as np

from rlkit import Array, Memory, Random, Step, View, compiled, formula, pick_highest
from rlkit_plugins.learners.qtable import QTable, Values


class Pair(Memory):
    def __init__(self, learner: QTable) -> None:
        self.one, self.two = Values(learner), Values(learner)
        self._values: Array = np.zeros(learner.game.move_count)


@compiled
class DoubleQ(QTable):
    """Two tables: one picks the best next move and the other values it, so that luck is not taken for merit."""

    name = "double_q"

    def new_memory(self, rng: Random) -> Pair:  # type: ignore[override]
        return Pair(self)

    def values(self, q: Pair, view: View, out: Array) -> None:  # type: ignore[override]
        for place in range(len(out)):
            out[place] = (q.one.value(view.rows, view.columns[place]) + q.two.value(view.rows, view.columns[place])) / 2

    @formula("target = r + γ × Q₂(s′, argmax Q₁) = {step.reward:g} + {step.discount:g} × {judged:g} = {target:g}")
    def learn(self, q: Pair, step: Step) -> None:  # type: ignore[override]
        learning, judging = (q.one, q.two) if step.rng.bits(1) else (q.two, q.one)
        after, judged = step.after, 0.0
        if not step.over:
            values = q._values[: len(after.columns)]
            for place in range(len(values)):
                values[place] = learning.value(after.rows, after.columns[place])
            judged = judging.value(after.rows, after.columns[pick_highest(values, step.rng)])
        target = step.reward + step.discount * judged
        self.update(learning, step.before.rows, step.column, target, step.progress)
