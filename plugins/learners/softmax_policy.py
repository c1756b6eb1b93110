"""What the policy gradients share: a preference θ for each move, the softmax of those, and a value V for each state."""

import math
from dataclasses import dataclass
from typing import Any

from rlkit import Array, Learner, Random, Table, View, fade, formula, highest, items, setting


class Preferences(Table):
    def __init__(self, learner: "SoftmaxPolicy") -> None:
        super().__init__(learner.game.move_count)
        self.critic = Table(1)


@dataclass(frozen=True)
class SoftmaxPolicy(Learner[Any]):
    bootstraps = False  # its `values` are preferences
    alpha: float = setting(low=0, high=1e6, suggested=True)
    final_alpha: float | None = setting(low=0, high=1e6, suggested=True, goes_with=("alpha",))
    beta: float = setting(low=0, high=1, suggested=True)
    lean: float = setting(low=-100, high=100)

    def new_memory(self, rng: Random) -> Preferences:
        return Preferences(self)

    def values(self, theta: Preferences, view: Any, out: Array) -> None:
        theta.read(view, out)
        if view.columns[0] == 0:
            out[0] += self.lean

    def chances(self, theta: Preferences, view: View, values: Array, out: Array) -> None:
        best, total, preferences = highest(values), 0.0, items(values)
        for place in range(len(out)):
            out[place] = weight = math.exp(preferences[place] - best)  # relative to the best: no overflow
            total += weight
        share = 1 / total
        for place in range(len(out)):
            out[place] *= share

    def state_value(self, theta: Preferences, view: Any, values: Array) -> float:
        return theta.critic.value(view.rows, 0)

    @formula("θ ← θ + α × δ × ∇ ln π, with α = {alpha:g} and δ = {error:g}")
    def reinforce(
        self, theta: Preferences, view: Any, chances: Array, column: int, error: float, progress: float
    ) -> None:
        """For a softmax, ∇ ln π is 1 − π for the move that was played, and −π for each other."""
        alpha = fade(self.alpha, self.final_alpha, progress)
        for place in range(len(view.columns)):
            theta.add(view.rows, view.columns[place], -alpha * error * chances[place])
        theta.add(view.rows, column, alpha * error)
