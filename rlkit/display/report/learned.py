"""Pictures of what an agent has learned. Which ones there are follows from the game's picture."""

from typing import Any, NamedTuple

from rlkit.contracts.picture import Line, Scene
from rlkit.display.figures import amount
from rlkit.display.move_values import noun_of, weights_of
from rlkit.display.pictures.drawing import drawing
from rlkit.display.playback import Frame
from rlkit.display.report.charts import Chart
from rlkit.display.report.heat import Heat, patches
from rlkit.display.report.svg import Still, as_picture, still
from rlkit.display.report.value_grid import value_grid
from rlkit.display.report.value_map import policy_map, value_map
from rlkit.play.agent import Agent

MOST_STILLS = 6
LEGEND = "Beneath each move is its {}; the highest are green."


class Learned(NamedTuple):
    charts: list[Chart]
    stills: list[Still]
    note: str = ""


def _first_episode(frames: list[Frame]) -> list[Frame]:
    return frames[: 1 + next(place for place, frame in enumerate(frames) if frame.move is None)]


def _path(frames: list[Frame]) -> list[Any]:
    return [place for frame in frames if (place := getattr(frame.picture, "focus", None))]


def _trail(title: str, frames: list[Frame]) -> Still:
    drawn = drawing(frames[-1])
    line = Line(_path(frames), max(drawn.width, drawn.height) / 250, "blue")
    return Still(f"Its path {title}", as_picture(drawn._replace(shapes=[*drawn.shapes, line])), frames[-1].status)


def learned(agent: Agent, replays: dict[str, list[Frame]]) -> Learned:
    """The last replay is the trained agent's."""
    frames = list(replays.values())[-1]
    picture, path = frames[0].picture, _path(_first_episode(frames))
    if path and not isinstance(picture, str):
        if (
            agent.learner.trains
            and (agent.learner.has_values or not agent.learner.has_policy)
            and (found := value_grid(agent))
        ):
            moves = [policy_map(found, picture)] if isinstance(picture, Scene) else []
            return Learned([value_map(found, picture, path)], moves)
        if isinstance(picture, Scene):
            return Learned([], [_trail(title, _first_episode(each)) for title, each in replays.items()])
    distinct = {tuple(frame.values.options): frame for frame in frames if frame.own_turn and frame.move is not None}
    telling = sorted(distinct.values(), key=lambda frame: all(option.is_best for option in frame.values.options))
    stills = [still(frame._replace(status="")) for frame in telling[:MOST_STILLS]]
    return Learned([], stills, f"Positions from the replay. {LEGEND.format(noun_of(agent.learner))}")


def weight_table(agent: Agent) -> Heat | None:
    if not (weights := weights_of(agent)):
        return None
    note = f"How strongly each input drives each move: purple for, orange against. {weights.note}"
    rows = list(zip(weights.inputs, patches(weights.numbers, amount, signed=True)))
    return Heat("Weights", note, "input", "move", weights.moves, rows)
