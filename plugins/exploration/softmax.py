import math
from dataclasses import dataclass

from rlkit import Array, Exploration, Random, View, compiled, fade, highest, setting


@compiled
@dataclass(frozen=True)
class Softmax(Exploration[None]):
    """Each move with a chance that grows with exp(value / temperature)."""

    name = "softmax"
    temperature: float = setting(above=0, label="temperature")
    final_temperature: float | None = setting(above=0)

    def weight(self, value: float, best: float, progress: float) -> float:
        temperature = max(fade(self.temperature, self.final_temperature, progress), 1e-300)
        return math.exp(max(value - best, -700 * temperature) / temperature)  # relative to the best: no overflow

    def choose(self, memory: None, view: View, values: Array, progress: float, rng: Random) -> int:
        best, total, choice = highest(values), 0.0, 0
        for place in range(len(values)):
            weight = self.weight(values[place], best, progress)
            total += weight
            if rng.random() * total < weight:
                choice = place
        return choice

    def expected(self, memory: None, view: View, values: Array, progress: float, rng: Random) -> float:
        best, total, weighted = highest(values), 0.0, 0.0
        for place in range(len(values)):
            weight = self.weight(values[place], best, progress)
            total, weighted = total + weight, weighted + weight * values[place]
        return weighted / total
