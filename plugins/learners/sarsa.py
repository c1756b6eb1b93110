from rlkit import Random, Step, Trajectory, compiled, formula
from rlkit_plugins.learners.qtable import QTable, Values


class Waiting(Values):
    """A step's update has to wait until the next move is known."""

    def __init__(self, learner: QTable) -> None:
        super().__init__(learner)
        self.move = Trajectory(learner, 1)

    def from_older_save(self) -> None:
        move, old = self.move, vars(self)
        move.length, move.rewards[0], move.discounts[0] = (
            int(old.pop("is_waiting")),
            old.pop("reward"),
            old.pop("discount"),
        )


@compiled
class Sarsa(QTable):
    """On-policy: Q(s,a) += α × (r + γ × Q(s′,a′) − Q(s,a)), with the move a′ that is really played."""

    name = "sarsa"

    def new_memory(self, rng: Random) -> Waiting:
        return Waiting(self)

    def learn(self, q: Waiting, step: Step) -> None:  # type: ignore[override]
        if q.move.length:
            self.complete(q, q.value(step.before.rows, step.column), step.progress)
        q.move.keep(0, step)
        q.move.length = int(not step.last)
        if step.last:  # no next move is played, so take what could be expected of it
            self.complete(q, step.policy.expected(self, q, step.after), step.progress)

    @formula("target of the move before = r + γ × Q(s′,a′) = {reward:g} + {discount:g} × {next_value:g} = {target:g}")
    def complete(self, q: Waiting, next_value: float, progress: float) -> None:
        reward, discount = q.move.rewards[0], q.move.discounts[0]
        target = reward + discount * next_value
        self.update(q, q.move.rows[0], q.move.columns[0], target, progress)
