"""How a game describes what it looks like. The terminal, the report and GIFs all draw from this."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Colour = Literal["paper", "faint", "ink", "blue", "orange", "green", "red", "brown"]


class Cell(NamedTuple):
    text: str = ""
    colour: Colour = "ink"
    background: Colour = "paper"
    move: int | None = None  # the move that plays here, if there is one


class Grid(NamedTuple):
    """A board: rows of cells, from the top."""

    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    focus: tuple[int, int] | None = None  # row and column of the agent, if it stands on a cell


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: Colour


class Disc(NamedTuple):
    x: float
    y: float
    radius: float
    colour: Colour


class Line(NamedTuple):
    points: Sequence[tuple[float, float]]
    width: float
    colour: Colour


class Scene(NamedTuple):
    """Shapes on a plane, drawn in order. x runs to the right and y downwards."""

    width: float
    height: float
    shapes: Sequence[Box | Disc | Line]
    caption: str = ""
    focus: tuple[float, float] | None = None  # x and y of the agent, to draw its path


Picture = Grid | Scene | str
