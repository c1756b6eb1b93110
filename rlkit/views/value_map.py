"""A small game's values, laid over the places where the agent can be."""

import collections
import itertools
import time
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colors, patheffects
from matplotlib.axes import Axes

from rlkit.contracts.picture import Grid, Scene
from rlkit.grading.model import model_of
from rlkit.machine.primitives import Array, take
from rlkit.play.agent import Agent
from rlkit.views.appraisal import is_unseen
from rlkit.views.charts import Chart, as_svg, styled
from rlkit.views.palette import COLOURS, of_text
from rlkit.views.window import size_of

MOST_POSITIONS = 100_000
PATIENCE = 10  # seconds; a game's pictures can be slow to make
MOST_LABELLED = 30  # cells across
ARROWS = {
    "up": "↑", "right": "→", "down": "↓", "left": "←",
    "up-right": "↗", "down-right": "↘", "down-left": "↙", "up-left": "↖",
}  # fmt: skip
Place = tuple[float, float]


class Survey(NamedTuple):
    values: dict[Place, float]  # of the best move, as a mean over the states seen at each place
    signs: dict[Place, str]  # the best moves, where a place has just one state


def _survey(agent: Agent) -> Survey | None:
    game, deadline = agent.learner.game, time.monotonic() + PATIENCE
    model = model_of(game)
    if not model or model.positions > MOST_POSITIONS:
        return None
    found: dict[Place, list[tuple[float, list[int]]]] = collections.defaultdict(list)
    for position in range(1, model.positions + 1):
        state = take(model.states, position, game.example)
        view, place = agent.look(state, 0, False), getattr(game.picture(state), "focus", None)
        if place and not is_unseen(agent, view):
            values = agent.values(view)
            found[place].append((values.max(), view.moves[values == values.max()].tolist()))
        if time.monotonic() > deadline:
            return None

    def sign(moves: list[int]) -> str:
        return "·" if len(moves) > 2 else "".join(ARROWS.get(name, name[:3]) for name in map(game.move_name, moves))

    means = {place: sum(value for value, _ in states) / len(states) for place, states in found.items()}
    signs = {place: sign(states[0][1]) for place, states in found.items() if len(states) == 1}
    return Survey(means, signs) if found else None


def _shade(axes: Axes, values: Array, extent: Any = None) -> None:
    image = axes.imshow(values, "viridis", interpolation="none", extent=extent)
    assert axes.figure
    axes.figure.colorbar(image, ax=axes, location="bottom", shrink=0.7, aspect=30, label="value of the best move")
    axes.set(xticks=[], yticks=[])


def _over_grid(axes: Axes, grid: Grid, survey: Survey, path: list[Place]) -> str:
    height, width = size_of(grid)
    ground, values = np.ones((height, width, 3)), np.full((height, width), np.nan)
    shades = {name: colors.to_rgb(colour) for name, colour in COLOURS.items()}
    size = min(18, 230 / max(width, 1.2 * height))
    outline = [patheffects.withStroke(linewidth=size / 7, foreground=COLOURS["ink"])]
    for row, cells in enumerate(grid.rows):
        for column, cell in enumerate(cells):
            ground[row, column] = shades[cell.background]
            values[row, column] = survey.values.get((row, column), np.nan)
            if max(height, width) <= MOST_LABELLED:
                sign = survey.signs.get((row, column))
                style: Any = {"color": "white", "path_effects": outline} if sign else {"color": of_text(cell.colour)}
                axes.text(column, row, sign or cell.text, size=size, ha="center", va="center", **style)
    axes.imshow(ground, interpolation="none")
    _shade(axes, values)
    rows, columns = zip(*(place for place, _ in itertools.groupby(path)))
    axes.plot(columns, rows, color=COLOURS["orange"], lw=max(size / 4, 1), solid_capstyle="round")
    arrows = "Each cell shows its best move. " * (max(height, width) <= MOST_LABELLED)
    return f"{arrows}The line is the trained agent's way. White cells were never seen."


def _over_scene(axes: Axes, scene: Scene, survey: Survey) -> str:
    x, y = np.array(list(survey.values)).T
    extent = 0, scene.width, scene.height, 0
    gaps = [np.diff(np.unique(axis)).min(initial=size) for axis, size in ((y, scene.height), (x, scene.width))]
    bins = [min(100, round(size / gap)) for size, gap in zip((scene.height, scene.width), gaps)]
    sums, counts = (
        np.histogram2d(y, x, bins, [(0, scene.height), (0, scene.width)], weights=weights)[0]
        for weights in (list(survey.values.values()), None)
    )
    _shade(axes, sums / np.where(counts, counts, np.nan), extent)
    return "The mean over all the states that it has seen at each place of the picture."


def value_map(agent: Agent, picture: Grid | Scene, path: list[Place]) -> Chart | None:
    """None if the game is too large to list."""
    if not (survey := _survey(agent)):
        return None
    height, width = size_of(picture) if isinstance(picture, Grid) else (picture.height, picture.width)
    with styled(5.2, 0.9 + min(5 * height / width, 4.2)) as axes:
        note = (
            _over_grid(axes, picture, survey, path) if isinstance(picture, Grid) else _over_scene(axes, picture, survey)
        )
        return Chart("Values", as_svg(axes), note)
