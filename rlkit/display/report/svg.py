"""Frames as SVG: stills, and replays for the report's scrubber."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from rlkit.contracts.picture import Box, Disc, Line
from rlkit.display.pictures.drawing import Drawing, Shape, drawing
from rlkit.display.pictures.palette import COLOURS
from rlkit.display.playback import Frame

MOST_OPTIONS = 12


class Still(NamedTuple):
    title: str
    svg: Markup
    note: str
    options: Sequence[tuple[str, ...]] = ()


def element(shape: Shape) -> str:
    if isinstance(shape, Line):
        points = " ".join(f"{x:.4g},{y:.4g}" for x, y in shape.points)
        return f'<polyline points="{points}" stroke="{COLOURS[shape.colour]}" stroke-width="{shape.width:.4g}"/>'
    x, y = f"{shape.x:.4g}", f"{shape.y:.4g}"
    if isinstance(shape, Box):
        size = f'width="{shape.width:.4g}" height="{shape.height:.4g}"'
        return f'<rect x="{x}" y="{y}" {size} fill="{COLOURS[shape.colour]}"/>'
    if isinstance(shape, Disc):
        return f'<circle cx="{x}" cy="{y}" r="{shape.radius:.4g}" fill="{COLOURS[shape.colour]}"/>'
    # Scaled down from a usual size, because browsers lay out tiny fonts badly.
    text = Markup('<text transform="translate({} {}) scale({:.3g})" fill="{}" text-anchor="{}">{}</text>')
    return text.format(x, y, shape.size / 16, shape.colour, "middle" if shape.centred else "start", shape.text)


def _box(drawn: Drawing) -> str:
    return f"0 0 {drawn.width:.4g} {drawn.height:.4g}"


def as_picture(drawn: Drawing) -> Markup:
    return Markup(
        f'<svg class="picture" role="img" viewBox="{_box(drawn)}">{"".join(map(element, drawn.shapes))}</svg>'
    )


def _options(frame: Frame) -> list[tuple[str, ...]]:
    """Each move's name, its value, its true value, and its classes in the style sheet."""
    values = frame.values
    return [
        (
            option.name,
            values.text(option),
            option.truth and f"true {option.truth}",
            "played" * (option.move == frame.move) + " best" * (option.is_best and not values.unseen),
        )
        for option in values.leading(MOST_OPTIONS, frame.move)
    ]


def still(frame: Frame) -> Still:
    drawn = drawing(frame)
    return Still("", as_picture(drawn), drawn.note, _options(frame))


def reel(frames: Iterable[Frame], pace: float) -> dict[str, Any]:
    """JSON for replay.js. Each distinct shape is stored once, and frames refer to it by number."""
    shapes: dict[str, int] = {}
    stored = []
    for frame in frames:
        drawn = drawing(frame)
        numbers = [shapes.setdefault(element(shape), len(shapes)) for shape in drawn.shapes]
        stored.append({"box": _box(drawn), "shapes": numbers, "note": drawn.note, "options": _options(frame)})
    return {"shapes": list(shapes), "frames": stored, "pace": pace}
