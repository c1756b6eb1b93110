import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rlkit import Array, BadInput, Disc, Game, Line, Number, Random, Scene, compiled, setting
from rlkit_plugins.games.track import GRASS, HEIGHT, ROAD, SEGMENTS, SHIPPED, WIDTH, points_of, road_of

HEADINGS, SPEEDS = 12, 3
LEFT, RIGHT, STRAIGHT, BRAKE, ACCELERATE = range(5)
ANGLES = np.arange(HEADINGS) * math.tau / HEADINGS
WAYS = np.stack([np.cos(ANGLES), np.sin(ANGLES)], axis=1)
STRIDES = np.round([5 * (speed + 1) * WAYS for speed in range(SPEEDS)]).astype(np.int64)


class Car(NamedTuple):
    x: int
    y: int
    heading: int  # in turns of 30°, clockwise from east
    speed: int  # 0, 1, 2 for 5, 10, 15


@compiled
@dataclass(frozen=True)
class Racing(Game[Car]):
    """Drive a car round a closed track without leaving the road."""

    name = "racing"
    move_count = 5
    max_steps = 400
    finite = False
    score_meaning = f"a lap scores {SEGMENTS}, and leaving the road −1"
    metric_meanings = {"laps": f"laps that it drives in {max_steps} steps, or until it leaves the road"}
    arrow_keys = {"up": "accelerate", "down": "brake"}
    track: str | list[list[float]] = setting()

    def validate(self) -> None:
        _ = self.road

    def pinned(self) -> dict[str, Any]:
        return {} if isinstance(self.track, str) and self.track in SHIPPED else {"track": self.corners.tolist()}

    @cached_property
    def corners(self) -> Array:
        return points_of(self.track)

    @cached_property
    def road(self) -> Array:
        return road_of(self.corners)

    @cached_property
    def grid_position(self) -> Car:
        (x, y), (dx, dy) = self.corners[0], self.corners[1] - self.corners[0]
        return Car(int(x), int(y), round(math.atan2(dy, dx) / math.tau * HEADINGS) % HEADINGS, 0)

    def start(self, rng: Random) -> Car:
        return self.grid_position

    def advance(self, before: Car, after: Car) -> int:
        """Segments gained; negative when driving backwards."""
        gained = int(self.road[after.y, after.x]) - int(self.road[before.y, before.x])
        return (gained + SEGMENTS // 2) % SEGMENTS - SEGMENTS // 2

    def step(self, car: Car, move: int, rng: Random) -> tuple[Car, float, bool]:
        heading = (car.heading + int(move == RIGHT) - int(move == LEFT)) % HEADINGS
        speed = min(max(car.speed + int(move == ACCELERATE) - int(move == BRAKE), 0), SPEEDS - 1)
        after = Car(car.x + int(STRIDES[speed, heading, 0]), car.y + int(STRIDES[speed, heading, 1]), heading, speed)
        on_road = 0 <= after.x < WIDTH and 0 <= after.y < HEIGHT and self.road[after.y, after.x] != GRASS
        if on_road and abs(self.advance(car, after)) <= SEGMENTS // 4:  # more would be a jump across the grass
            return after, float(self.advance(car, after)), False
        return Car(car.x, car.y, heading, speed), -1.0, True

    @property
    def observation(self) -> list[Number]:
        place = [Number("x", 0, WIDTH - 1), Number("y", 0, HEIGHT - 1)]
        return [*place, Number("heading", 0, HEADINGS - 1, "label"), Number("speed", 0, SPEEDS - 1)]

    @property
    def goal(self) -> dict[str, float]:
        return {"laps": 3}

    def tally(self, before: Car, after: Car, score: float) -> tuple[float, ...]:
        return (float(self.advance(before, after)),)

    def metrics(self, tallies: Sequence[float]) -> dict[str, float]:
        return {"laps": tallies[0] / SEGMENTS}

    def why_over(self, car: Car, score: float) -> str:
        return "the car left the road"

    def move_name(self, move: int) -> str:
        return ("left", "right", "straight", "brake", "accelerate")[move]

    def describe(self, car: Car) -> str:
        return f"{car.x},{car.y},{30 * car.heading},{5 * (car.speed + 1)}"

    def parse(self, text: str) -> Car:
        parts = text.replace(" ", "").split(",")
        if len(parts) == 4 and all(map(str.isdecimal, parts)):
            x, y, degrees, speed = map(int, parts)
            if x < WIDTH and y < HEIGHT and self.road[y, x] != GRASS and degrees % 30 == 0 and speed in (5, 10, 15):
                return Car(x, y, degrees // 30 % HEADINGS, speed // 5 - 1)
        x, y, heading, _ = self.grid_position
        raise BadInput(
            f"'{text}' is no place on the road. Type x, y, heading and speed, as in {x},{y},{30 * heading},5"
        )

    def picture(self, car: Car) -> Scene:
        centre = [(float(x), float(y)) for x, y in (*self.corners, self.corners[0])]
        dx, dy = WAYS[car.heading].tolist()
        body = Line([(car.x - 14 * dx, car.y - 14 * dy), (car.x, car.y)], 14, "blue")
        shapes = (Line(centre, ROAD, "faint"), Disc(*centre[0], 5, "ink"), body, Disc(car.x, car.y, 7, "orange"))
        return Scene(WIDTH, HEIGHT, shapes, f"speed {5 * (car.speed + 1)}", (car.x, car.y))
