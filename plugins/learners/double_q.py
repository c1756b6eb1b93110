from rlkit import Array, Random, Step, Table, compiled, formula, pick_highest
from rlkit_plugins.learners.qtable import QTable, Values


class Pair(Values):
    """`both` holds the two tables side by side. The agent plays by their mean, in the usual cells."""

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
        moves = self.game.move_count
        learning = moves * step.rng.bits(1)  # where that table's columns begin
        after, judged = step.after, 0.0
        if not step.over:
            values = q._values[: len(after.columns)]
            q.both.read(after, values, learning)
            judged = q.both.value(after.rows, moves - learning + after.columns[pick_highest(values, step.rng)])
        target = step.reward + step.discount * judged
        self.update(q.both, step.before.rows, learning + step.column, target, step.progress)
        for row in step.before.rows:
            q.cells[row, step.column] = (q.both.cells[row, step.column] + q.both.cells[row, moves + step.column]) / 2
