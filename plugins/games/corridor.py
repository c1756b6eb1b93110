from typing import NamedTuple

from rlkit import Cell, Game, Grid, Number, Random, compiled

REVERSED, GOAL = 1, 3


class Room(NamedTuple):
    room: int


@compiled
class Corridor(Game[Room]):
    """Three rooms that look alike. In the second, left and right are swapped, so only chance gets through."""

    name = "corridor"
    move_count = 2
    score_meaning = "each step scores −1"
    observation = (Number("nothing", 0, 0),)

    def start(self, rng: Random) -> Room:
        return Room(0)

    def step(self, state: Room, move: int, rng: Random) -> tuple[Room, float, bool]:
        room = max(state.room + (1 if (move == 1) != (state.room == REVERSED) else -1), 0)
        return Room(room), -1.0, room == GOAL

    def observe(self, state: Room) -> tuple[int]:
        return (0,)

    @property
    def goal(self) -> dict[str, float]:
        """The best chance of going right gets −11.66, and a fair coin −12."""
        return {"return": -11.8}

    def why_over(self, state: Room, score: float) -> str:
        return "the goal is reached"

    def move_name(self, move: int) -> str:
        return ("left", "right")[move]

    def describe(self, state: Room) -> str:
        return "any room"

    def picture(self, state: Room) -> Grid:
        return Grid([[Cell("S"), Cell("⇄"), Cell(), Cell("G", "paper", "green")]], "", (0, state.room))
