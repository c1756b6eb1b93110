from rlkit import Random, Step, compiled, formula
from rlkit_plugins.learners.moves import Moves
from rlkit_plugins.learners.qtable import QTable, Values


class Waiting(Values):
    """A step's update has to wait until the next move is known."""

    def __init__(self, learner: QTable) -> None:
        super().__init__(learner)
        self.is_waiting, self.move, self.reward, self.discount = False, Moves(learner, 1), 0.0, 0.0


@compiled
class Sarsa(QTable):
    """On-policy: Q(s,a) += α × (r + γ × Q(s′,a′) − Q(s,a)), with the move a′ that is really played."""

    name = "sarsa"

    def new_memory(self, rng: Random) -> Waiting:
        return Waiting(self)

    def learn(self, q: Waiting, step: Step) -> None:  # type: ignore[override]
        if q.is_waiting:
            self.complete(q, q.value(step.before.rows, step.column), step.progress)
        q.move.keep(0, step)
        q.is_waiting, q.reward, q.discount = not step.last, step.reward, step.discount
        if step.last:  # no next move is played, so take what could be expected of it
            self.complete(q, step.policy.expected(self, q, step.after), step.progress)

    @formula(
        "target of the waiting move = r + γ × Q(s′,a′) = {q.reward:g} + {q.discount:g} × {next_value:g} = {target:g}"
    )
    def complete(self, q: Waiting, next_value: float, progress: float) -> None:
        target = q.reward + q.discount * next_value
        self.update(q, q.move.rows[0], q.move.columns[0], target, progress)
