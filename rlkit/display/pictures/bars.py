"""Numbers as bars of text, which start at a line for 0."""

from rlkit.display.figures import bar_spans

EIGHTHS = " ▏▎▍▌▋▊▉"


def _rightwards(cells: float) -> str:
    whole, eighths = divmod(max(round(8 * cells), 4), 8)
    return "█" * whole + EIGHTHS[eighths].strip()


def _leftwards(cells: float) -> str:
    whole, half = divmod(max(round(2 * cells), 1), 2)
    return "▐" * half + "█" * whole


def bars(values: list[float], width: int, reach: float = 0) -> list[str]:
    """However small a number is, its bar shows on which side of 0 it lies."""
    (zero, lengths), room = bar_spans(values, reach), width - 1
    left = min(max(round(zero * room), int(min(lengths) < 0)), room - int(max(lengths) > 0))
    sides = (left, zero), (room - left, 1 - zero)
    unit = min((cells / share for cells, share in sides if cells and share), default=0)
    return [
        (_leftwards(-length * unit) * (length < 0)).rjust(left)
        + "│"
        + (_rightwards(length * unit) * (length > 0)).ljust(room - left)
        for length in lengths
    ]
