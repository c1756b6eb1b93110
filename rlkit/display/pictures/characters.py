"""Pictures as lines of text for a terminal."""

import functools
import itertools

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.text import Text

from rlkit.compiler.primitives import Array
from rlkit.contracts.picture import Box, Cell, Colour, Disc, Grid, Line, Picture, Scene
from rlkit.display.move_values import MoveValues
from rlkit.display.pictures.palette import COLOURS, MUTED, of_text
from rlkit.display.pictures.window import size_of, window

SIGNS: dict[Colour, str] = {
    "paper": " ", "faint": "·", "ink": "#", "blue": "@", "orange": "o", "green": "G", "red": "R", "brown": "B",
}  # fmt: skip
AGENT = Cell("@", "paper", "blue")
BEST = f"bold {COLOURS['green']}"


def _cell(cell: Cell, width: int, blank: str = "") -> Text:
    """Paper and ink are the terminal's own, so that a board suits a dark screen as well as a light one."""
    if cell.background == "ink" and not cell.text:
        return Text("█" * width, MUTED)
    if cell.background != "paper":
        style = f"{of_text(cell.colour)} on {COLOURS[cell.background]}"
    else:
        style = "" if cell.colour == "ink" else of_text(cell.colour)
    text = set_cell_size((cell.text or blank).center(width), width)
    return Text(text, f"bold {style}" if cell.text and cell.colour != "faint" else style)


def _with_agent(grid: Grid) -> list[list[Cell]]:
    width = size_of(grid)[1]
    rows = [[*cells, *[Cell()] * (width - len(cells))] for cells in grid.rows]
    if grid.focus:
        rows[grid.focus[0]][grid.focus[1]] = AGENT
    return rows


def _ruled(grid: Grid, values: dict[int | None, tuple[str, bool]], width: int, height: int) -> list[Text]:
    """Cells of this width between lines, with the values beneath their moves."""
    rows = _with_agent(grid)
    all_tall = 3 * len(rows) < height and any(cell.move in values for cells in rows for cell in cells)

    def rule(left: str, middle: str, right: str) -> Text:
        return Text(left + middle.join(["─" * width] * len(rows[0])) + right, MUTED)

    def between_bars(parts: list[Text]) -> Text:
        return Text.assemble(("│", MUTED)).join([Text(), *parts, Text()])

    def value(cell: Cell) -> Text:
        if cell.move not in values:
            return _cell(cell._replace(text=""), width)
        text, is_best = values[cell.move]
        return Text(text.center(width), BEST if is_best else "")

    lines = []
    for number, cells in enumerate(rows):
        lines += [rule(*("├┼┤" if number else "┌┬┐")), between_bars([_cell(cell, width) for cell in cells])]
        if all_tall or any(cell.move in values for cell in cells):
            lines.append(between_bars([value(cell) for cell in cells]))
    return [*lines, rule(*"└┴┘")]


def _grid(grid: Grid, rated: MoveValues, width: int, height: int) -> tuple[list[Text], str]:
    rows, columns = size_of(grid)
    seen = window(grid, height, width // 2)
    longest = max((cell_len(cell.text) for cells in seen.rows for cell in cells), default=0)
    values = rated.on_board()
    roomy = max([5, longest, *(len(text) for text, _ in values.values())])
    for cell_width, shown in ((roomy, values), (max(3, longest), {})):
        if columns and columns * (cell_width + 1) < width and 2 * rows < height:
            lines = _ruled(grid, shown, cell_width, height)
            if len(lines) <= height:
                return lines, grid.caption
    cell_width = max(2, longest)
    seen = window(grid, height, max(1, width // cell_width))
    lines = [Text.assemble(*(_cell(cell, cell_width, "·") for cell in cells)) for cells in _with_agent(seen)]
    return lines, seen.caption


@functools.lru_cache(maxsize=256)  # most shapes stay where they are from frame to frame
def _covered(shape: Box | Disc | Line, rows: int, columns: int, pixel: float) -> Array:
    """The pixels whose centres lie in the shape. Even the thinnest one gets some."""
    y, x = (np.indices((rows, columns)) + 0.5) * pixel
    if isinstance(shape, Box):
        across = abs(x - shape.x - shape.width / 2) <= max(shape.width, pixel) / 2
        return np.asarray(across & (abs(y - shape.y - shape.height / 2) <= max(shape.height, pixel) / 2))
    if isinstance(shape, Disc):
        return np.asarray(np.hypot(x - shape.x, y - shape.y) <= max(shape.radius, 0.71 * pixel))
    covered = np.zeros((rows, columns), bool)
    for (x0, y0), (x1, y1) in itertools.pairwise(shape.points):
        dx, dy = x1 - x0, y1 - y0
        along = np.clip(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy or 1), 0, 1)
        covered |= np.hypot(x - x0 - along * dx, y - y0 - along * dy) <= max(shape.width, pixel) / 2
    return covered


def _scene(scene: Scene, width: int, height: int, coloured: bool) -> list[Text]:
    """A character is two pixels, one above the other."""
    scale = min(width / scene.width, 2 * height / scene.height)
    scale = int(scale) if scale >= 2 else scale  # a world of cells keeps its cells alike
    rows, columns = 2 * max(1, round(scene.height * scale / 2)), max(1, round(scene.width * scale))
    pixels = np.full((rows, columns), "paper", object)
    for shape in scene.shapes:
        fixed = shape._replace(points=tuple((x, y) for x, y in shape.points)) if isinstance(shape, Line) else shape
        pixels[_covered(fixed, rows, columns, 1 / scale)] = shape.colour

    def character(upper: Colour, lower: Colour) -> tuple[str, str]:
        if coloured:
            return "▀", f"{COLOURS[upper]} on {COLOURS[lower]}"
        return SIGNS[max(upper, lower, key=list(SIGNS).index)], ""

    return [Text.assemble(*map(character, pixels[row], pixels[row + 1])) for row in range(0, rows, 2)]


def characters(picture: Picture, rated: MoveValues, width: int, height: int, coloured: bool) -> tuple[list[Text], str]:
    """The lines and their caption. Boards and scenes fit the given size; plain text stays as it is."""
    if isinstance(picture, Grid):
        return _grid(picture, rated, width, height)
    if isinstance(picture, Scene):
        return _scene(picture, width, height, coloured), picture.caption
    return [Text(line) for line in picture.expandtabs().splitlines()], ""
