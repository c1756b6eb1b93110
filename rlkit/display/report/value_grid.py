"""The agent's values and best moves at every place of a small game's picture."""

import collections
import statistics
import time
from typing import NamedTuple

from rlkit.contracts.picture import Box, Disc, Grid, Line, Scene
from rlkit.display.move_values import is_unseen, move_values
from rlkit.grading.model import states_of
from rlkit.grading.solver import model_of
from rlkit.play.agent import Agent

MOST_POSITIONS = 100_000
PATIENCE = 10  # seconds; a game's pictures can be slow to make
SIGNS = {
    "up": "↑", "right": "→", "down": "↓", "left": "←", "stay": "•",
    "up-right": "↗", "down-right": "↘", "down-left": "↙", "up-left": "↖",
}  # fmt: skip
Place = tuple[float, float]


class ValueGrid(NamedTuple):
    """Where several states share a place, it has their mean value and their most usual move."""

    values: dict[Place, float]
    signs: dict[Place, str]
    scenery: list[Box | Disc | Line]  # of a scene: all but the agent


def _scenery(picture: Grid | Scene) -> list[Box | Disc | Line]:
    shapes = picture.shapes if isinstance(picture, Scene) else []
    return [shape for shape in shapes if isinstance(shape, Line) or (shape.x, shape.y) != picture.focus]


def _sign(names: list[str]) -> str:
    return "·" if len(names) > 2 else "".join(SIGNS.get(name, name[:3]) for name in names)


def value_grid(agent: Agent) -> ValueGrid | None:
    """None if the game is too large. If the scenery moves too, this takes the middle one of its arrangements."""
    game, deadline = agent.learner.game, time.monotonic() + PATIENCE
    model = model_of(game)
    if not model or model.positions > MOST_POSITIONS:
        return None
    arrangements: dict[str, tuple[list[Box | Disc | Line], dict[Place, list[tuple[float, str]]]]] = {}
    for state in states_of(model, game):
        view, picture = agent.look(state, 0, False), game.picture(state)
        if not isinstance(picture, str) and picture.focus and not is_unseen(agent, view):
            values, scenery = agent.values(view), _scenery(picture)
            best = [option.name for option in move_values(agent, view, values).options if option.is_best]
            _, found = arrangements.setdefault(repr(scenery), (scenery, collections.defaultdict(list)))
            found[picture.focus].append((agent.learner.state_value(agent.memory, view, values), _sign(best)))
        if time.monotonic() > deadline:
            return None
    if not arrangements:
        return None
    scenery, found = list(arrangements.values())[len(arrangements) // 2]
    return ValueGrid(
        {place: statistics.fmean(value for value, _ in states) for place, states in found.items()},
        {place: statistics.mode(sign for _, sign in states) for place, states in found.items()},
        scenery,
    )
