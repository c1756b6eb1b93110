"""What the policy gradients share: a preference θ for each move, the softmax of those, and a value V for each state."""

from dataclasses import dataclass
from typing import Any

from rlkit import Array, Learner, Random, Table, View, fade, formula, setting, softmax


class Preferences(Table):
    def __init__(self, learner: "SoftmaxPolicy") -> None:
        super().__init__(learner.game.move_count)
        self.critic = Table(1)


@dataclass(frozen=True)
class SoftmaxPolicy(Learner[Any]):
    bootstraps = False  # its `values` are preferences
    alpha: float = setting(low=0, high=1e6, suggested=True, label="learning rate α")
    final_alpha: float | None = setting(low=0, high=1e6, suggested=True, goes_with=("alpha",))
    beta: float = setting(low=0, high=1, suggested=True, label="rate of the values β")
    lean: float = setting(low=-100, high=100)

    def new_memory(self, rng: Random) -> Preferences:
        return Preferences(self)

    def values(self, theta: Preferences, view: Any, out: Array) -> None:
        theta.read(view, out)
        if view.columns[0] == 0:
            out[0] += self.lean

    def chances(self, theta: Preferences, view: View, values: Array, out: Array) -> None:
        softmax(values, out)

    def state_value(self, theta: Preferences, view: Any, values: Array) -> float:
        return theta.critic.value(view.rows, 0)

    def criticise(self, theta: Preferences, rows: Any, error: float) -> None:
        """V stops fading just short of 0, since denormal numbers are slow."""
        theta.critic.add(rows, 0, self.beta * error * (abs(error) > 1e-100))

    @formula("θ ← θ + α × δ × ∇ ln π, with α = {alpha:g} and δ = {error:g}")
    def reinforce(
        self, theta: Preferences, view: Any, chances: Array, column: int, error: float, progress: float
    ) -> None:
        """For a softmax, ∇ ln π is 1 − π for the move that was played, and −π for each other."""
        alpha = fade(self.alpha, self.final_alpha, progress)
        theta.add_to_all(view, -alpha * error, chances)
        theta.add(view.rows, column, alpha * error)
