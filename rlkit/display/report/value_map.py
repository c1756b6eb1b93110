"""A small game's values, laid over the places where the agent can be."""

import itertools
from typing import Any

import numpy as np
from matplotlib import colors, patheffects
from matplotlib.axes import Axes

from rlkit.compiler.primitives import Array
from rlkit.contracts.picture import Grid, Scene
from rlkit.display.figures import amount
from rlkit.display.pictures.drawing import Drawing, Label
from rlkit.display.pictures.palette import COLOURS, of_text
from rlkit.display.pictures.window import size_of
from rlkit.display.report.charts import Chart, as_svg, styled
from rlkit.display.report.svg import Still, as_picture
from rlkit.display.report.value_grid import Place, ValueGrid

MOST_LABELLED, MOST_NUMBERED = 30, 18  # cells across
NUMBERED = 13  # points: a cell with room for a sign of this size gets its value too
CENTRED: dict[str, Any] = {"ha": "center", "va": "center", "zorder": 4}


def _brief(value: float) -> str:
    return (
        f"{value:.0f}"
        if abs(value) >= 9.95
        else amount(value, 1 if abs(value) >= 1 else 2).replace("0.", ".", int(abs(value) < 1))
    )


def _shade(axes: Axes, values: Array, extent: Any = None) -> None:
    image = axes.imshow(values, "viridis", interpolation="none", extent=extent)
    assert axes.figure
    axes.figure.colorbar(image, ax=axes, location="bottom", shrink=0.7, aspect=30, label="value of the place")
    axes.set(xticks=[], yticks=[])


def _over_grid(axes: Axes, grid: Grid, value_grid: ValueGrid, path: list[Place]) -> str:
    height, width = size_of(grid)
    ground, values = np.ones((height, width, 3)), np.full((height, width), np.nan)
    shades = {name: colors.to_rgb(colour) for name, colour in COLOURS.items()}
    size = min(18, 230 / max(width, 1.2 * height))
    outline = [patheffects.withStroke(linewidth=size / 9, foreground=COLOURS["ink"])]
    for row, cells in enumerate(grid.rows):
        for column, cell in enumerate(cells):
            ground[row, column] = shades[cell.background]
            values[row, column] = value_grid.values.get((row, column), np.nan)
            if max(height, width) <= MOST_LABELLED:
                sign = value_grid.signs.get((row, column))
                style: Any = {"color": "white", "path_effects": outline} if sign else {"color": of_text(cell.colour)}
                has_number = bool(sign) and size >= NUMBERED
                axes.text(
                    column,
                    row - 0.18 * has_number,
                    sign or cell.text,
                    size=size * (0.7 if has_number else 1),
                    **CENTRED,
                    **style,
                )
                if has_number:
                    axes.text(column, row + 0.27, _brief(values[row, column]), size=0.55 * size, **CENTRED, **style)
    axes.imshow(ground, interpolation="none")
    _shade(axes, values)
    rows, columns = zip(*(place for place, _ in itertools.groupby(path)))
    axes.plot(columns, rows, color=COLOURS["orange"], lw=max(size / 4, 1), solid_capstyle="round")
    badge = {"boxstyle": "square,pad=0.15", "facecolor": COLOURS["paper"], "linewidth": 0.8}
    axes.text(columns[0] - 0.34, rows[0] - 0.34, "S", size=max(0.6 * size, 8), weight="bold", bbox=badge, **CENTRED)
    shown = f"Each cell shows the move that it prefers{', and its value' * (size >= NUMBERED)}. "
    gaps = " It never stood on a white cell." * bool((np.isnan(values) & (ground == 1).all(axis=2)).any())
    return f"{shown * (max(height, width) <= MOST_LABELLED)}The line is its way, from the start S.{gaps}"


def _gaps(value_grid: ValueGrid, scene: Scene) -> list[float]:
    """Between neighbouring places: downwards, and across."""
    x, y = np.array(list(value_grid.values)).T
    return [np.diff(np.unique(axis)).min(initial=size) for axis, size in ((y, scene.height), (x, scene.width))]


def _over_scene(axes: Axes, scene: Scene, value_grid: ValueGrid) -> str:
    x, y = np.array(list(value_grid.values)).T
    extent = 0, scene.width, scene.height, 0
    bins = [min(100, round(size / gap)) for size, gap in zip((scene.height, scene.width), _gaps(value_grid, scene))]
    sums, counts = (
        np.histogram2d(y, x, bins, [(0, scene.height), (0, scene.width)], weights=weights)[0]
        for weights in (list(value_grid.values.values()), None)
    )
    _shade(axes, means := sums / np.where(counts, counts, np.nan), extent)
    middle = (np.nanmin(means) + np.nanmax(means)) / 2
    for row, column in np.argwhere(counts) if max(bins) <= MOST_NUMBERED else ():
        place, mean = ((column + 0.5) * scene.width / bins[1], (row + 0.5) * scene.height / bins[0]), means[row, column]
        axes.text(
            *place, _brief(mean), size=min(10, 110 / max(bins)), color="black" if mean > middle else "white", **CENTRED
        )
    return "For the same places as the best moves, as a mean over the states seen at each."


def value_map(value_grid: ValueGrid, picture: Grid | Scene, path: list[Place]) -> Chart:
    height, width = size_of(picture) if isinstance(picture, Grid) else (picture.height, picture.width)
    with styled(5.2, 0.9 + min(5 * height / width, 4.2 if isinstance(picture, Grid) else 3)) as axes:
        if isinstance(picture, Grid):
            note = _over_grid(axes, picture, value_grid, path)
        else:
            note = _over_scene(axes, picture, value_grid)
        return Chart("Values", as_svg(axes), note)


def policy_map(value_grid: ValueGrid, scene: Scene) -> Still:
    size = min(*_gaps(value_grid, scene), scene.width / 12)
    labels = [Label(x, y, size / len(sign), sign, COLOURS["ink"]) for (x, y), sign in value_grid.signs.items() if sign]
    drawn = Drawing(scene.width, scene.height, [*value_grid.scenery, *labels], "")
    return Still("Best moves", as_picture(drawn), "Its usual move for each place, with all else as drawn.")
