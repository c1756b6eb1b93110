import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rlkit import (
    Array,
    BadInput,
    Box,
    Colour,
    Disc,
    Game,
    Line,
    Number,
    Random,
    Scene,
    Share,
    compiled,
    did_you_mean,
    setting,
)

SIZE = 100.0
BRIGHT_AT = 20.0  # the distance at which a plant's light is 1
GREEN, RED, BROWN = range(3)  # brown is both at once
COLOURS: tuple[Colour, ...] = ("green", "red", "brown")
NOTHING = -1


class Whereabouts(NamedTuple):
    x: float
    y: float  # upwards
    dx: float  # the heading, of length 1
    dy: float
    age: int
    touched: int  # the colour of the plant that it has just bounced off


@compiled
@dataclass(frozen=True)
class Mouse(Game[Whereabouts]):
    """The 1991 mouse: two eyes, a tasty green plant and a foul red one."""

    name = "mouse"
    move_count = 2
    continuing = True
    steered = True
    score_meaning = "each touch of a plant scores its taste"
    metric_meanings = {
        "green_share": Share("of all its touches of plants, those of a green one"),
        "brown_share": Share("of all its touches of plants, those of a brown one"),
        "green_rate": "touches of a green plant in 1,000 steps",
        "red_rate": "touches of a red plant in 1,000 steps",
    }
    plants: list[dict[str, Any]] = setting()
    radius: float = setting(low=1, high=25)
    colour_period: int = setting(low=1)
    green_taste: float = setting(low=-1000, high=1000)
    red_taste: float = setting(low=-1000, high=1000)
    brown_taste: float = setting(low=-1000, high=1000)
    speed: float = setting(above=0, high=10)
    gain: float = setting(low=0, high=100)

    def validate(self) -> None:
        if not 1 <= len(self.plants) <= 50:
            raise BadInput("game.plants needs from 1 to 50 plants, such as [{x:30,y:50,colour:green}].")
        margin = self.radius + self.speed
        for number, plant in enumerate(self.plants, 1):
            if plant.keys() != {"x", "y", "colour"}:
                raise BadInput(
                    f"game.plants: plant {number} needs x, y and colour, and has {', '.join(map(str, plant))}."
                )
            if not all(type(plant[axis]) in (int, float) and margin <= plant[axis] <= SIZE - margin for axis in "xy"):
                raise BadInput(
                    f"game.plants: the x and y of plant {number} must be from {margin:g} to {SIZE - margin:g}."
                )
            for colour in _colours(plant) or ["none"]:
                if colour not in COLOURS:
                    raise BadInput(
                        f"game.plants: plant {number} cannot be {colour}. {did_you_mean(str(colour), COLOURS)}"
                    )
            for other in range(number - 1):
                if math.dist(*((each["x"], each["y"]) for each in (plant, self.plants[other]))) < self.radius + margin:
                    raise BadInput(f"game.plants: plants {other + 1} and {number} leave no room to pass between them.")

    @cached_property
    def places(self) -> Array:
        return np.array([(plant["x"], plant["y"]) for plant in self.plants], float)

    @cached_property
    def cycles(self) -> Array:
        """For each plant: how many colours it goes through, and then those colours."""
        cycles = [[len(_colours(plant)), *map(COLOURS.index, _colours(plant))] for plant in self.plants]
        return np.array([cycle + [0] * (max(map(len, cycles)) - len(cycle)) for cycle in cycles])

    def colour(self, plant: int, age: int) -> int:
        count = self.cycles[plant, 0]
        return int(self.cycles[plant, 1 + (age // self.colour_period % count if count > 1 else 0)])

    def _plant_at(self, x: float, y: float) -> int:
        for plant in range(len(self.places)):
            east, north = x - self.places[plant, 0], y - self.places[plant, 1]
            if east * east + north * north < self.radius * self.radius:
                return plant
        return NOTHING

    def start(self, rng: Random) -> Whereabouts:
        while True:
            x, y, heading = rng.uniform(0, SIZE), rng.uniform(0, SIZE), rng.uniform(0, math.tau)
            if self._plant_at(x, y) == NOTHING:
                return Whereabouts(x, y, math.cos(heading), math.sin(heading), 0, NOTHING)

    def step(self, state: Whereabouts, move: int, rng: Random) -> tuple[Whereabouts, float, bool]:
        return self._run(state, 1.0 - 2 * move)

    def steer(self, state: Whereabouts, move: int, activities: Array, rng: Random) -> tuple[Whereabouts, float, bool]:
        return self._run(state, float(activities[0] - activities[1]))

    def _run(self, state: Whereabouts, leftward: float) -> tuple[Whereabouts, float, bool]:
        cos, sin = math.cos(self.gain * leftward), math.sin(self.gain * leftward)
        dx, dy = state.dx * cos - state.dy * sin, state.dx * sin + state.dy * cos
        x, dx = _between_walls(state.x + self.speed * dx, dx)
        y, dy = _between_walls(state.y + self.speed * dy, dy)
        plant = self._plant_at(x, y)
        if plant == NOTHING:
            return Whereabouts(x, y, dx, dy, state.age + 1, NOTHING), 0.0, False
        east, north = x - float(self.places[plant, 0]), y - float(self.places[plant, 1])
        distance = math.sqrt(east * east + north * north)
        east, north = (east / distance, north / distance) if distance > 0 else (-dx, -dy)
        depth, outward = self.radius - distance, min(dx * east + dy * north, 0.0)
        x, y = min(max(x + 2 * depth * east, 0.0), SIZE), min(max(y + 2 * depth * north, 0.0), SIZE)
        colour = self.colour(plant, state.age)
        after = Whereabouts(x, y, dx - 2 * outward * east, dy - 2 * outward * north, state.age + 1, colour)
        return after, (self.green_taste, self.red_taste, self.brown_taste)[colour], False

    @property
    def observation(self) -> list[Number]:
        names = ("green left", "green right", "red left", "red right")
        return [Number(name, 0, 1, "open") for name in names]

    def observe(self, state: Whereabouts) -> tuple[float, float, float, float]:
        return self.light(state)

    def light(self, state: Whereabouts) -> tuple[float, float, float, float]:
        """What falls on the green and the red cell of each eye."""
        green_left = green_right = red_left = red_right = 0.0
        for plant in range(len(self.places)):
            east, north = self.places[plant, 0] - state.x, self.places[plant, 1] - state.y
            ahead, aside = east * state.dx + north * state.dy, north * state.dx - east * state.dy
            # An eye at 45° with sensitivity cos(2a) sees sin(2 × bearing) = 2 × ahead × aside / distance².
            squared = max(east * east + north * north, 1e-9)
            light = 2 * max(ahead, 0.0) * aside * BRIGHT_AT * BRIGHT_AT / (squared * squared)
            left, right, colour = max(light, 0.0), max(-light, 0.0), self.colour(plant, state.age)
            if colour != RED:
                green_left, green_right = green_left + left, green_right + right
            if colour != GREEN:
                red_left, red_right = red_left + left, red_right + right
        return green_left, green_right, red_left, red_right

    @property
    def goal(self) -> dict[str, float]:
        return {"green_rate": 15, "green_share": 0.95}

    def tally(self, before: Whereabouts, after: Whereabouts, score: float) -> tuple[float, ...]:
        return 1.0 * (after.touched == GREEN), 1.0 * (after.touched == RED), 1.0 * (after.touched == BROWN)

    def metrics(self, tallies: Sequence[float]) -> dict[str, float]:
        green, red, brown = tallies
        contacts = sum(tallies) or 1.0
        metrics = {"green_share": green / contacts, "green_rate": green, "red_rate": red}
        return metrics | ({"brown_share": brown / contacts} if (self.cycles[:, 1:] == BROWN).any() else {})

    def move_name(self, move: int) -> str:
        return ("left", "right")[move]

    def parse(self, text: str) -> Whereabouts:
        try:
            x, y, degrees = map(float, text.split(","))
            if 0 <= x <= SIZE and 0 <= y <= SIZE and math.isfinite(degrees) and self._plant_at(x, y) == NOTHING:
                return Whereabouts(x, y, math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), 0, NOTHING)
        except ValueError:
            pass
        raise BadInput(
            f"'{text}' is no free place. Type x and y (0-100, y upwards) and the heading in degrees: 20,20,45"
        )

    def picture(self, state: Whereabouts) -> Scene:
        x, y = state.x, SIZE - state.y
        plants = [
            Disc(east, SIZE - north, self.radius, COLOURS[self.colour(plant, state.age)])
            for plant, (east, north) in enumerate(self.places.tolist())
        ]
        tail = Line([(x - 7 * state.dx, y + 7 * state.dy), (x, y)], 1.2, "ink")
        return Scene(SIZE, SIZE, [Box(0, 0, SIZE, SIZE, "faint"), *plants, tail, Disc(x, y, 2.5, "blue")], "", (x, y))


def _colours(plant: dict[str, Any]) -> list[Any]:
    return plant["colour"] if isinstance(plant["colour"], list) else [plant["colour"]]


def _between_walls(place: float, way: float) -> tuple[float, float]:
    if 0 <= place <= SIZE:
        return place, way
    return (-place if place < 0 else 2 * SIZE - place), -way
