"""Any picture as flat shapes and labels, which is all that SVG and GIF have to know."""

from typing import NamedTuple

from rlkit.contracts.picture import Box, Disc, Grid, Line, Scene
from rlkit.display.pictures.palette import COLOURS, of_text
from rlkit.display.pictures.window import size_of, window
from rlkit.display.playback import Frame

MOST_ROWS, MOST_COLUMNS = 16, 24
LETTER = 0.61  # the width of a monospaced letter, over its size


class Label(NamedTuple):
    """Monospaced text, centred on y, and on x unless it starts there."""

    x: float
    y: float
    size: float
    text: str
    colour: str
    centred: bool = True


Shape = Box | Disc | Line | Label


class Drawing(NamedTuple):
    width: float
    height: float
    shapes: list[Shape]
    note: str  # what stands beneath it


def _fitted(x: float, y: float, size: float, text: str, colour: str) -> Label:
    return Label(x, y, min(size, 0.86 / (LETTER * len(text))), text, colour)


def _board(grid: Grid, values: dict[int | None, tuple[str, bool]]) -> Drawing:
    height, width = size_of(grid)
    shapes: list[Shape] = []
    for y, cells in enumerate(grid.rows):
        for x, cell in enumerate(cells):
            value, is_best = values.get(cell.move, ("", False))
            if cell.background != "paper":
                shapes.append(Box(x, y, 1, 1, cell.background))
            if value and is_best:
                shapes.append(Box(x, y + 0.64, 1, 0.36, "green"))
            if (y, x) == grid.focus:
                shapes.append(Disc(x + 0.5, y + 0.5, 0.42, "blue"))
            if cell.text:
                middle, size = (0.33, 0.42) if value else (0.5, 0.6)
                colour = of_text("paper" if (y, x) == grid.focus else cell.colour)
                shapes.append(_fitted(x + 0.5, y + middle, size, cell.text, colour))
            if value:
                shapes.append(_fitted(x + 0.5, y + 0.82, 0.26, value, COLOURS["paper" if is_best else "ink"]))
    shapes += [Line([(0, y), (width, y)], 0.04, "faint") for y in range(height + 1)]
    shapes += [Line([(x, 0), (x, height)], 0.04, "faint") for x in range(width + 1)]
    return Drawing(max(width, 1), max(height, 1), shapes, grid.caption)


def _flattened(frame: Frame) -> Drawing:
    picture = frame.picture
    if isinstance(picture, Scene):
        return Drawing(picture.width, picture.height, list(picture.shapes), picture.caption)
    if isinstance(picture, Grid):
        return _board(window(picture, MOST_ROWS, MOST_COLUMNS), frame.values.on_board())
    lines = picture.expandtabs().splitlines() or [""]
    labels = [Label(0.5, 1.3 * row + 1, 1, line, COLOURS["ink"], False) for row, line in enumerate(lines)]
    return Drawing(1 + LETTER * max(24, *map(len, lines)), 1.3 * len(lines) + 0.7, [*labels], "")


def drawing(frame: Frame) -> Drawing:
    drawn = _flattened(frame)
    return drawn._replace(note=" · ".join(filter(None, (frame.status, drawn.note))))
