from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rlkit import Array, Encoder, compiled, setting
from rlkit_plugins.games.racing import HEADINGS, SPEEDS, WAYS
from rlkit_plugins.games.track import GRASS

RAYS = 5
STRIDE = 2  # between the points at which a ray looks for grass


@compiled
@dataclass(frozen=True)
class Rays(Encoder):
    """What a driver sees: the distance to the roadside in five directions, and the speed."""

    name = "rays"
    lossless = False
    needs = {"road": "a car on a road"}
    reach: int = setting(low=STRIDE, high=250)
    bins: int = setting(low=1, high=250)

    @cached_property
    def distances(self) -> Array:
        """For every y, x and heading. Looking them up is ten times as fast as marching each ray."""
        height, width = self.game.road.shape
        on_road = np.pad(self.game.road != GRASS, self.reach)
        distances = np.zeros((HEADINGS, height, width), np.uint8)
        for heading, way in enumerate(WAYS):
            clear = np.ones((height, width), bool)
            for distance in range(STRIDE, self.reach + 1, STRIDE):
                x, y = np.round(self.reach + distance * way).astype(int)
                clear &= on_road[y : y + height, x : x + width]
                distances[heading] += clear.view(np.uint8)
        return np.ascontiguousarray(STRIDE * distances.transpose(1, 2, 0))

    def distance(self, car: Any, ray: int) -> int:
        return int(self.distances[car.y, car.x, (car.heading + ray - RAYS // 2) % HEADINGS])

    def bin(self, car: Any, ray: int) -> int:
        return min(self.distance(car, ray) * self.bins // self.reach, self.bins - 1)

    def key(self, car: Any) -> int:
        key: int = car.speed
        for ray in range(RAYS):
            key = key * self.bins + self.bin(car, ray)
        return key

    def describe(self, car: Any) -> str:
        return f"rays {','.join(str(self.bin(car, ray)) for ray in range(RAYS))} speed {5 * (car.speed + 1)}"

    @property
    def feature_count(self) -> int:
        return RAYS + 1

    def features(self, car: Any, out: Array) -> None:
        for ray in range(RAYS):
            out[ray] = self.distance(car, ray) / self.reach
        out[RAYS] = car.speed / (SPEEDS - 1)
