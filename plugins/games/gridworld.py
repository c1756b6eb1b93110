import collections
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rlkit import Array, BadInput, Cell, Game, Grid, Number, Random, Share, compiled, setting

WAYS = {
    "up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1),
    "up-right": (-1, 1), "down-right": (1, 1), "down-left": (1, -1), "up-left": (-1, -1),
}  # fmt: skip
CELLS = {
    ".": Cell(), "S": Cell("S"), "G": Cell("G", "paper", "green"), "#": Cell(background="ink"),
    "C": Cell("~", "paper", "red"),
}  # fmt: skip
MOST_CELLS = 1_000_000


class Spot(NamedTuple):
    cell: int  # row by row


@dataclass(frozen=True)
class Gridworld(Game[Spot]):
    """A map drawn as text: S start, G goal, # wall, C cliff (back to the start), . floor."""

    metric_meanings = {
        "arrival_rate": Share("walks that reach the goal"),
        "path_length": "steps in a walk; one that never arrives counts with the game's limit of steps",
    }
    map: str = setting()
    wind: list[int] = setting([], low=0, high=1000)  # for each column, how many cells it blows upwards
    king_moves: bool = setting(False)
    step_score: float = setting(-1.0, low=-1e6, high=1e6)
    goal_score: float = setting(0.0, low=-1e6, high=1e6)  # on top of the last step's
    cliff_score: float = setting(-100.0, low=-1e6, high=1e6)

    @cached_property
    def signs(self) -> Array:
        rows = [row.strip() for row in self.map.replace("/", "\n").strip().splitlines()] or [""]
        if sum(len(row) for row in rows) > MOST_CELLS:
            raise BadInput(f"game.map is too large: the limit is {MOST_CELLS:,} cells.")
        for number, row in enumerate(rows, 1):
            if unknown := [column for column, sign in enumerate(row) if sign not in CELLS]:
                place = f"row {number}, column {unknown[0] + 1}"
                raise BadInput(
                    f"game.map, {place}: {row[unknown[0]]!r} is not one of {' '.join(CELLS)}\n"
                    "In YAML, begin the map with `map: |`."
                )
            if len(row) != len(rows[0]):
                place = f"row {number}, column {min(len(row), len(rows[0])) + 1}"
                raise BadInput(f"game.map, {place}: this row has {len(row)} cells, and the first has {len(rows[0])}.")
        return np.array([list(row) for row in rows], str)

    def _place(self, cell: int) -> str:
        return f"row {cell // self.width + 1}, column {cell % self.width + 1}"

    def validate(self) -> None:
        starts, goals = np.flatnonzero(self.signs == "S"), np.flatnonzero(self.signs == "G")
        if len(starts) > 1:
            raise BadInput(f"game.map, {self._place(starts[1])}: this is a second S, and there can be only one start.")
        if not len(starts) or not len(goals):
            raise BadInput(f"game.map has no {'G for a goal' if len(starts) else 'S for the start'}.")
        if self.wind and len(self.wind) != self.width:
            raise BadInput(f"game.wind has {len(self.wind)} numbers, and the map has {self.width} columns.")
        for goal in goals[self.distances[goals] < 0]:
            raise BadInput(f"game.map, {self._place(goal)}: this goal cannot be reached from the start.")

    @cached_property
    def width(self) -> int:
        return int(self.signs.shape[1])

    @cached_property
    def move_count(self) -> int:  # type: ignore[override]
        return 8 if self.king_moves else 4

    @cached_property
    def max_steps(self) -> int:  # type: ignore[override]
        return max(5000, 4 * self.signs.size)

    @cached_property
    def first_cell(self) -> int:
        return int(np.flatnonzero(self.signs == "S")[0])

    @cached_property
    def is_goal(self) -> Array:
        return np.ravel(self.signs == "G")

    @cached_property
    def is_cliff(self) -> Array:
        return np.ravel(self.signs == "C")

    @cached_property
    def landings(self) -> Array:
        """Where each move leads from each cell: one cell its way, then with the wind of the column it left."""
        height, is_wall = len(self.signs), self.signs == "#"
        rows, columns = np.mgrid[:height, : self.width]
        wind = np.array(self.wind or [0] * self.width)[columns]
        landings = []
        row: Array
        column: Array
        for down, right in list(WAYS.values())[: self.move_count]:
            row, column = rows + down, np.clip(columns + right, 0, self.width - 1)
            blocked = is_wall[np.clip(row, 0, height - 1), column]
            row, column = np.where(blocked, rows, row), np.where(blocked, columns, column)
            for gust in range(min(wind.max(), height + 1)):
                row = np.where((gust < wind) & ~is_wall[np.clip(row - 1, 0, height - 1), column], row - 1, row)
            landings.append((np.clip(row, 0, height - 1) * self.width + column).ravel())
        return np.stack(landings, axis=1)

    @cached_property
    def distances(self) -> Array:
        """Steps from the start to each cell, or −1."""
        distances, landings = [-1] * self.signs.size, self.landings.tolist()
        distances[self.first_cell], waiting = 0, collections.deque([self.first_cell])
        while waiting:
            cell = waiting.popleft()
            for landing in () if self.is_goal[cell] or self.is_cliff[cell] else landings[cell]:
                if distances[landing] < 0:
                    distances[landing] = distances[cell] + 1
                    waiting.append(landing)
        return np.array(distances)

    def start(self, rng: Random) -> Spot:
        return Spot(self.first_cell)

    def step(self, spot: Spot, move: int, rng: Random) -> tuple[Spot, float, bool]:
        cell = int(self.landings[spot.cell, move])
        if self.is_cliff[cell]:
            return Spot(self.first_cell), self.cliff_score, False
        arrived = bool(self.is_goal[cell])
        return Spot(cell), self.step_score + (self.goal_score if arrived else 0.0), arrived

    @property
    def observation(self) -> list[Number]:
        return [Number("row", 1, len(self.signs)), Number("column", 1, self.width)]

    def observe(self, spot: Spot) -> tuple[int, int]:
        return spot.cell // self.width + 1, spot.cell % self.width + 1

    def key(self, spot: Spot) -> int:
        return spot.cell

    def tally(self, before: Spot, after: Spot, score: float) -> tuple[float, ...]:
        return 1.0 * self.is_goal[after.cell], 1.0

    def metrics(self, tallies: Any) -> dict[str, float]:
        return {"arrival_rate": tallies[0], "path_length": tallies[1]}

    def suggest(self) -> dict[str, Any]:
        work = int((self.distances >= 0).sum()) * self.move_count * int(self.distances[self.is_goal].min())
        steps = int(float(f"{min(max(200_000, 3 * work), 2e9):.0e}"))
        return {
            "steps": steps,
            "gamma": 1.0 if self.step_score < 0 else 0.95,
            "learner.alpha": 0.5,
            "learner.final_alpha": None,
            "exploration.epsilon": 0.1,
            "exploration.final_epsilon": 0.0,
            # Whole episodes give returns of thousands at first, and far fewer updates that tell anything.
            "learner=monte_carlo": {
                "steps": 25 * steps,
                "gamma": 0.99,
                "learner.alpha": 0.02,
                "learner.final_alpha": 0.0,
            }
            | {"exploration.epsilon": 0.5, "exploration.final_epsilon": 0.1},
            "learner=reinforce": {"steps": 40 * steps, "learner.alpha": 1e-5, "learner.beta": 0.3},
            "learner=actor_critic": {"steps": 10 * steps},
        }

    def why_over(self, spot: Spot, score: float) -> str:
        return "the goal is reached"

    @property
    def score_meaning(self) -> str:  # type: ignore[override]
        scores = {
            "a step": self.step_score,
            "the goal": self.goal_score,
            "a fall": self.cliff_score * self.is_cliff.any(),
        }
        return ", ".join(f"{what} scores {score:g}" for what, score in scores.items() if score)

    def move_name(self, move: int) -> str:
        return list(WAYS)[move]

    def parse(self, text: str) -> Spot:
        parts = text.replace(" ", "").split(",")
        if len(parts) == 2 and all(map(str.isdecimal, parts)):
            row, column = int(parts[0]) - 1, int(parts[1]) - 1
            if 0 <= row < len(self.signs) and 0 <= column < self.width and self.signs[row, column] in ".S":
                return Spot(row * self.width + column)
        row, column = self.observe(self.example)
        raise BadInput(f"'{text}' is no floor cell. Type its row and column, counted from 1, as in {row},{column}")

    @cached_property
    def _cells(self) -> list[list[Cell]]:
        rows = [[CELLS[sign] for sign in row] for row in self.signs.tolist()]
        return rows + ([[Cell(str(wind or ""), background="faint") for wind in self.wind]] if any(self.wind) else [])

    def picture(self, spot: Spot) -> Grid:
        caption = "the last row gives the upward wind" if any(self.wind) else ""
        return Grid(self._cells, caption, divmod(spot.cell, self.width))


@compiled
class Cliff(Gridworld):
    """Gridworld: the shortest way runs along the edge of a cliff."""

    name = "cliff"


@compiled
class Windy(Gridworld):
    """Gridworld: a crosswind blows the walker upwards."""

    name = "windy"


@compiled
class Maze(Gridworld):
    """Gridworld: find the way round the walls. Draw your own with game.map."""

    name = "maze"
