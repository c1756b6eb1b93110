import numpy as np

from rlkit import Array, Random, Step, Trajectory, compiled
from rlkit_plugins.learners.qtable import QTable, Values


class LastMoves(Values):
    def __init__(self, learner: QTable) -> None:
        super().__init__(learner)
        self.last = Trajectory(learner, 2)  # one for each seat
        self.has_moved: Array = np.zeros(2, bool)


@compiled
class OneShot(QTable):
    """Rates only the last move before a win or a loss: Q += α × (r − Q)."""

    name = "oneshot"
    bootstraps = False

    def new_memory(self, rng: Random) -> LastMoves:
        return LastMoves(self)

    def learn(self, q: LastMoves, step: Step) -> None:  # type: ignore[override]
        mover, other = step.before.player, 1 - step.before.player
        if step.score != 0:
            self.update(q, step.before.rows, step.column, step.reward, step.progress)
            if q.has_moved[other]:
                self.update(q, q.last.rows[other], q.last.columns[other], -step.reward, step.progress)
        q.last.keep(mover, step)
        q.has_moved[mover] = True
        if step.last:
            q.has_moved[0] = q.has_moved[1] = False
