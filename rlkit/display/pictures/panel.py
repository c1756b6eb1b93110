"""A frame in the terminal: the picture, with the moves' values beside it."""

import itertools

from rich.console import Console
from rich.text import Text

from rlkit.display.move_values import MoveValues
from rlkit.display.pictures.bars import bars
from rlkit.display.pictures.characters import BEST, characters
from rlkit.display.pictures.palette import COLOURS
from rlkit.display.playback import Frame

BAR = 7
GAP = 2
SPARE_LINES = 6  # for a title, a caption, a status and a prompt


def _table(rated: MoveValues, move: int | None, most: int) -> list[Text]:
    if not rated.options:
        return []
    options, values = rated.leading(most, move), [option.value for option in rated.options]
    names, differ = max(4, *(len(option.name) for option in options)), min(values) < max(values)
    lines = [Text(f"  {'move':{names}} {rated.noun:>8} {'':{BAR + 1}}{'   true' * rated.has_truth}".rstrip(), "dim")]
    for option, bar in zip(options, bars([option.value for option in options], BAR)):
        stands_out = option.is_best and differ
        lines.append(
            Text.assemble(
                ("▶ " if option.move == move else "  ", "bold"),
                (
                    f"{option.name:{names}} {rated.text(option):>8}{'★' if stands_out else ' '} ",
                    BEST if stands_out else "",
                ),
                (
                    " " * BAR if rated.unseen else bar,
                    COLOURS["green" if stands_out else "orange" if option.value < 0 else "blue"],
                ),
                option.truth and f" {option.truth:>6}",
            )
        )
    hidden = len(values) - len(options)
    return lines + [Text(f"  and {hidden:,} more", "dim")] * bool(hidden)


def panel(frame: Frame, console: Console, spare_lines: int = SPARE_LINES, all_moves: bool = False) -> Text:
    """It fits the console's screen but for the spare lines."""
    width, height = (
        (console.width, max(console.height - spare_lines, 6)) if console.is_terminal else (min(console.width, 100), 20)
    )
    table = _table(frame.values, frame.move, len(frame.values.options) if all_moves else height - 2)
    # The same room is left without a table, so that the last frame of an episode keeps its size.
    room = max(width - GAP - max([32, *map(len, table)]), 12)
    coloured = console.color_system is not None and not console.no_color
    lines, caption = characters(frame.picture, frame.values, room, height, coloured)
    widest = max((line.cell_len for line in lines), default=0)
    if widest > room:
        rows = [*lines, *table]
    else:
        pairs = itertools.zip_longest(lines, table, fillvalue=Text())
        rows = [Text.assemble(left, " " * (widest + GAP - left.cell_len) * bool(right), right) for left, right in pairs]
    return Text("\n").join([*rows, *[Text(caption, "dim")] * bool(caption), *[Text(frame.status)] * bool(frame.status)])
