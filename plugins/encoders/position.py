from dataclasses import dataclass
from typing import Any

from rlkit import Encoder, compiled, setting


@compiled
@dataclass(frozen=True)
class Position(Encoder):
    """Where the car is on the map, with its heading and speed."""

    name = "position"
    lossless = False
    needs = {"road": "a car on a road"}
    cell: int = setting(low=1, high=1000)

    def key(self, car: Any) -> int:
        key: int = (car.x // self.cell) << 24 | (car.y // self.cell) << 8 | car.heading << 4 | car.speed
        return key

    def describe(self, car: Any) -> str:
        """With the corner of its cell."""
        return str(self.game.describe(car._replace(x=car.x - car.x % self.cell, y=car.y - car.y % self.cell)))
