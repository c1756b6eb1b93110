from dataclasses import dataclass

import numpy as np

from rlkit import Random, Remembered, Step, Table, compiled, formula, setting
from rlkit_plugins.learners.qtable import QTable, Values


class Model(Values):
    """What each move did the last time, and a list of the moves that have been tried."""

    def __init__(self, learner: QTable) -> None:
        super().__init__(learner)
        moves, keys = learner.game.move_count, learner.encoder.key_count
        self.results = Table(moves, 2)  # reward and discount
        self.rows = Table(moves, 2, keys, dtype=np.uint32)  # before and after
        self.legal = Table(1 + moves, dtype=np.uint32)  # how many columns, and which
        self.tried, self.tried_count = Table(moves, 2, dtype=np.uint32), 0  # row and column

    def remember(self, step: Step) -> None:
        row, column, moves = step.before.rows[0], step.column, self.cells.shape[1]
        if self.rows.cells[row, column, 0, 0] == 0:
            entry = self.tried.cells[self.tried_count // moves, self.tried_count % moves]
            entry[0], entry[1] = row, column
            self.tried_count += 1
        self.results.cells[row, column, 0], self.results.cells[row, column, 1] = step.reward, step.discount
        for key in range(len(step.before.rows)):
            self.rows.cells[row, column, 0, key] = step.before.rows[key]
            self.rows.cells[row, column, 1, key] = step.after.rows[key]
        if not step.over:
            legal = self.legal.cells[step.after.rows[0]]
            legal[0] = len(step.after.columns)
            for place in range(len(step.after.columns)):
                legal[1 + place] = step.after.columns[place]


@compiled
@dataclass(frozen=True)
class DynaQ(QTable):
    """Q-learning that also replays remembered moves after each real one."""

    name = "dyna_q"
    planning: int = setting(low=0, high=100_000, label="planning steps")

    def new_memory(self, rng: Random) -> Model:
        return Model(self)

    def learn(self, q: Model, step: Step) -> None:  # type: ignore[override]
        q.remember(step)
        self.replay(q, step.before.rows[0], step.column, step.progress)
        for _ in range(self.planning):
            number, moves = step.rng.below(q.tried_count), q.cells.shape[1]
            entry = q.tried.cells[number // moves, number % moves]
            self.replay(q, entry[0], entry[1], step.progress)

    @formula("from memory: target = r + γ × max Q(s′) = {reward:g} + {discount:g} × {best:g} = {target:g}")
    def replay(self, q: Model, row: int, column: int, progress: float) -> None:
        reward, discount = q.results.cells[row, column, 0], q.results.cells[row, column, 1]
        before, after = q.rows.cells[row, column, 0], q.rows.cells[row, column, 1]
        legal = q.legal.cells[after[0]]
        best = q.best(Remembered(after, legal[1 : 1 + legal[0]])) if discount else 0.0
        target = reward + discount * best
        self.update(q, before, column, target, progress)
