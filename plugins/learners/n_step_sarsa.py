from dataclasses import dataclass

from rlkit import Random, Step, Trajectory, compiled, formula, setting
from rlkit_plugins.learners.qtable import QTable, Values


class Waiting(Values):
    def __init__(self, learner: "NStepSarsa") -> None:
        super().__init__(learner)
        self.moves = Trajectory(learner, learner.n)


@compiled
@dataclass(frozen=True)
class NStepSarsa(QTable):
    """SARSA with the next n rewards: the target is r₁ + γ r₂ + … + γⁿ × Q(s′,a′), n moves later."""

    name = "n_step_sarsa"
    n: int = setting(low=1, high=10_000, suggested=True, label="n")

    def new_memory(self, rng: Random) -> Waiting:
        return Waiting(self)

    def learn(self, q: Waiting, step: Step) -> None:  # type: ignore[override]
        if q.moves.length >= self.n:
            self.complete(q, self.n, q.value(step.before.rows, step.column), step.progress)
        q.moves.add(step)
        if step.last:  # no next move is played, so take what could be expected of it
            expected = step.policy.expected(self, q, step.after)
            for count in range(min(q.moves.length, self.n), 0, -1):
                self.complete(q, count, expected, step.progress)
            q.moves.length = 0

    @formula("target of the move {count} back = its rewards since + the discounted Q(s′,a′) of {later:g} = {target:g}")
    def complete(self, q: Waiting, count: int, later: float, progress: float) -> None:
        target, place = later, q.moves.place(0)
        for back in range(count):
            place = place if back == 0 else place - 1 if place else self.n - 1
            target = q.moves.rewards[place] + q.moves.discounts[place] * target
        self.update(q, q.moves.rows[place], q.moves.columns[place], target, progress)
