from rlkit import Step, Table, compiled, formula
from rlkit_plugins.learners.qtable import QTable


@compiled
class ExpectedSarsa(QTable):
    """Like SARSA, but with the mean over the moves that exploration might play next."""

    name = "expected_sarsa"

    @formula("target = r + γ × E[Q(s′,a′)] = {step.reward:g} + {step.discount:g} × {mean:g} = {target:g}")
    def learn(self, q: Table, step: Step) -> None:
        mean = step.policy.expected(self, q, step.after)
        target = step.reward + step.discount * mean
        self.update(q, step.before.rows, step.column, target, step.progress)
