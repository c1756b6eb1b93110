from dataclasses import dataclass

from rlkit import Array, Exploration, Random, View, compiled, fade, highest, pick_highest, setting


@compiled
@dataclass(frozen=True)
class EpsilonGreedy(Exploration[None]):
    """With chance epsilon any move, and otherwise a best one."""

    name = "epsilon_greedy"
    epsilon: float = setting(low=0, high=1, suggested=True, label="chance of a random move ε")
    final_epsilon: float | None = setting(low=0, high=1, suggested=True, goes_with=("epsilon",))
    decay: float = setting(above=0, high=1, suggested=True)

    def chance(self, progress: float) -> float:
        return fade(self.epsilon, self.final_epsilon, progress / self.decay)

    def choose(self, memory: None, view: View, values: Array, progress: float, rng: Random) -> int:
        if rng.random() < self.chance(progress):
            return rng.below(len(values))
        return pick_highest(values, rng)

    def expected(self, memory: None, view: View, values: Array, progress: float, rng: Random) -> float:
        total, epsilon = 0.0, self.chance(progress)
        for place in range(len(values)):
            total += values[place]
        return epsilon * total / len(values) + (1 - epsilon) * highest(values)
