"""Numbers as a table of coloured cells."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib import colormaps, colors

from rlkit.compiler.primitives import Array
from rlkit.display.pictures.palette import COLOURS


class Patch(NamedTuple):
    text: str
    colour: str
    background: str


class Heat(NamedTuple):
    title: str
    note: str
    down: str  # what the rows stand for
    across: str
    columns: Sequence[str]
    rows: list[tuple[str, list[Patch]]]
    is_map: bool = False  # it has many small cells


def patches(numbers: Array, text: Callable[[float], str], signed: bool = False) -> list[list[Patch]]:
    """From light to dark, or else from orange through white at 0 to purple. NaN is a gap."""
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    reach = max(-low, high) or 1.0
    norm, shades = (
        colors.Normalize(*((-reach, reach) if signed else (low, high))),
        colormaps["PuOr" if signed else "Blues"],
    )

    def patch(number: float) -> Patch:
        if np.isnan(number):
            return Patch("–", COLOURS["ink"], COLOURS["paper"])
        shade = shades(0.1 + 0.8 * float(norm(number)))
        is_light = np.dot(shade[:3], (0.3, 0.59, 0.11)) > 0.52
        return Patch(text(number), COLOURS["ink" if is_light else "paper"], colors.to_hex(shade))

    return [[patch(number) for number in row] for row in numbers.tolist()]
