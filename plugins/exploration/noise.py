from dataclasses import dataclass

from rlkit import Array, Exploration, Random, View, compiled, pick_highest, setting


@compiled
@dataclass(frozen=True)
class Noise(Exploration[None]):
    """Uniform noise on every value, as on the mouse's outputs."""

    name = "noise"
    analog = True
    amplitude: float = setting(low=0, high=1e9, suggested=True, label="amplitude")

    def perturb(self, values: Array, progress: float, rng: Random) -> None:
        for place in range(len(values)):
            values[place] += rng.uniform(-self.amplitude, self.amplitude)

    def choose(self, memory: None, view: View, values: Array, progress: float, rng: Random) -> int:
        return pick_highest(values, rng)
