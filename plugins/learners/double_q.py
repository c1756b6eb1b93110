from rlkit import Array, Random, Step, Table, compiled, formula, pick_highest
from rlkit_plugins.learners.qtable import QTable, Values


class Pair(Values):
    """`both` holds the two tables in alternate columns. The agent plays by their mean, in the usual cells."""

    def __init__(self, learner: QTable) -> None:
        super().__init__(learner)
        self.both = Table(2 * learner.game.move_count, initial=self.cells[0, 0])
        self._values: Array = self.cells[0].copy()


@compiled
class DoubleQ(QTable):
    """Two tables: one picks the best next move and the other values it, so that luck is not taken for merit."""

    name = "double_q"

    def new_memory(self, rng: Random) -> Pair:
        return Pair(self)

    @formula("target = r + γ × Q₂(s′, argmax Q₁) = {step.reward:g} + {step.discount:g} × {judged:g} = {target:g}")
    def learn(self, q: Pair, step: Step) -> None:  # type: ignore[override]
        learning = step.rng.bits(1)
        after, judged = step.after, 0.0
        if not step.over:
            values = q._values[: len(after.columns)]
            for place in range(len(values)):
                values[place] = q.both.value(after.rows, 2 * after.columns[place] + learning)
            judged = q.both.value(after.rows, 2 * after.columns[pick_highest(values, step.rng)] + 1 - learning)
        target = step.reward + step.discount * judged
        self.update(q.both, step.before.rows, 2 * step.column + learning, target, step.progress)
        for row in step.before.rows:
            q.cells[row, step.column] = (
                q.both.cells[row, 2 * step.column] + q.both.cells[row, 2 * step.column + 1]
            ) / 2
