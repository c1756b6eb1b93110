"""Frames as an animated GIF."""

import functools
import importlib.util
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageColor, ImageDraw, ImageFont

from rlkit.contracts.picture import Box, Disc, Line
from rlkit.display.pictures.drawing import LETTER, Drawing, Shape, drawing
from rlkit.display.pictures.palette import COLOURS, MUTED
from rlkit.display.playback import Frame
from rlkit.storage.files import replacing

WIDTH, HEIGHT, FOOT = 480, 360, 28  # pixels
FINE = 2  # Pillow does not smooth edges, so frames are drawn larger and then reduced
PAUSE = 1500  # milliseconds at the end of an episode


@functools.cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    """Matplotlib's, because Pillow's own has few signs beyond ASCII."""
    spec = importlib.util.find_spec("matplotlib")
    assert spec and spec.origin
    return ImageFont.truetype(Path(spec.origin).parent / "mpl-data/fonts/ttf/DejaVuSansMono.ttf", max(size, 1))


def _palette() -> Image.Image:
    """The same for all frames, so that each needs to hold only what has changed."""
    colours = [ImageColor.getrgb(colour) for colour in (*COLOURS.values(), MUTED)]
    blends = [
        round(part + (ground_part - part) * share / 4)
        for ground in colours[:2]
        for colour in colours
        for share in range(4)
        for part, ground_part in zip(colour, ground)
    ]
    palette = Image.new("P", (1, 1))
    palette.putpalette(blends)
    return palette


def _paint(pen: ImageDraw.ImageDraw, shape: Shape, scale: float) -> None:
    if isinstance(shape, Line):
        pen.line(
            [(x * scale, y * scale) for x, y in shape.points], COLOURS[shape.colour], round(shape.width * scale) or 1
        )
        for x, y in shape.points:
            _paint(pen, Disc(x, y, shape.width / 2, shape.colour), scale)
        return
    x, y = shape.x * scale, shape.y * scale
    if isinstance(shape, Box):
        pen.rectangle((x, y, x + shape.width * scale, y + shape.height * scale), COLOURS[shape.colour])
    elif isinstance(shape, Disc):
        radius = shape.radius * scale
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), COLOURS[shape.colour])
    else:
        pen.text((x, y), shape.text, shape.colour, _font(round(shape.size * scale)), "mm" if shape.centred else "lm")


def _image(drawn: Drawing, height: int) -> Image.Image:
    scale = FINE * min(WIDTH / drawn.width, height / drawn.height)
    picture = Image.new("RGB", (round(drawn.width * scale), round(drawn.height * scale)), COLOURS["paper"])
    pen = ImageDraw.Draw(picture)
    for shape in drawn.shapes:
        _paint(pen, shape, scale)
    image = Image.new("RGB", (WIDTH, height + FOOT), COLOURS["paper"])
    image.paste(picture.reduce(FINE), ((WIDTH - picture.width // FINE) // 2, 0))
    font = _font(min(14, int(WIDTH / LETTER / len(drawn.note))))
    ImageDraw.Draw(image).text((WIDTH / 2, height + FOOT / 2), drawn.note, COLOURS["ink"], font, "mm")
    return image


def write_gif(path: Path, frames: Sequence[Frame], pace: float) -> None:
    sample, palette = drawing(frames[0]), _palette()
    height = max(1, min(HEIGHT, round(WIDTH * sample.height / sample.width)))
    first, *rest = (
        _image(drawing(frame), height).quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames
    )
    step = min(max(20, round(1000 / pace)), 60_000)  # browsers slow down anything faster
    durations = [PAUSE if frame.move is None else step for frame in frames]
    with replacing(path) as file:
        first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
