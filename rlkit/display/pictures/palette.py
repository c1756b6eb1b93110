"""Colours that colour-blind readers can tell apart, after Okabe and Ito."""

from rlkit.contracts.picture import Colour

COLOURS: dict[Colour, str] = {
    "paper": "#ffffff", "faint": "#d5d9de", "ink": "#22262b", "blue": "#0072b2",
    "orange": "#e69f00", "green": "#009e73", "red": "#d03c00", "brown": "#5e3c14",
}  # fmt: skip
MUTED = "#6b7280"
CURVES = (COLOURS["blue"], COLOURS["orange"], COLOURS["green"], "#cc79a7", "#56b4e9", COLOURS["red"])


def of_text(colour: Colour) -> str:
    """Letters need more contrast than areas do."""
    return MUTED if colour == "faint" else COLOURS[colour]
