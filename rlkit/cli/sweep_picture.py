"""The picture at the end of a sweep in the terminal: the jobs' scores as bars, and their ways on a small map."""

from rich.cells import cell_len
from rich.columns import Columns
from rich.console import Console
from rich.text import Text

from rlkit.contracts.picture import Cell, Grid
from rlkit.display.comparison import Bars, Typical, bars_of, typical_episodes
from rlkit.display.figures import counted
from rlkit.display.move_values import MoveValues
from rlkit.display.pictures.bars import bars
from rlkit.display.pictures.characters import characters
from rlkit.display.pictures.palette import COLOURS
from rlkit.display.pictures.window import size_of
from rlkit.sweeps.summary import Row, Summary

MOST_WAYS, MOST_ROWS, MOST_COLUMNS = 3, 10, 18
SHORTEST_BAR, LONGEST_BAR = 8, 40


def _way(typical: Typical) -> Text | None:
    grids = [frame.picture for frame in typical.frames if isinstance(frame.picture, Grid) and frame.picture.focus]
    if not grids or not (1 < size_of(grids[0])[0] <= MOST_ROWS and size_of(grids[0])[1] <= MOST_COLUMNS):
        return None
    path = {grid.focus for grid in grids}
    rows = [
        [Cell("o", "blue") if (y, x) in path and not cell.text else cell for x, cell in enumerate(cells)]
        for y, cells in enumerate(grids[0].rows)
    ]
    lines, _ = characters(Grid(rows), MoveValues([]), 2 * size_of(grids[0])[1], MOST_ROWS, True)
    steps = counted(len(grids) - 1, "step") if typical.frames[-1].status.startswith("Over") else "it does not arrive"
    return Text("\n").join([Text(typical.label), *lines, Text(steps)])


def _print_bars(out: Console, game: str, shown: Bars) -> None:
    labels, texts = (max(map(cell_len, each)) for each in (shown.labels, shown.texts))
    width = min(max(out.width - labels - texts - 4, SHORTEST_BAR), LONGEST_BAR)
    out.print(f"\n{shown.metric.name}{f' on {game}' * bool(game)}", style="dim")
    for label, text, bar in zip(shown.labels, shown.texts, bars(shown.numbers, width, shown.reach)):
        out.print(
            Text.assemble(
                f"{label}{' ' * (labels - cell_len(label))}  {text:>{texts}} ", (bar.rstrip(), COLOURS["blue"])
            )
        )


def print_picture(out: Console, summary: Summary, game: str, rows: list[Row]) -> None:
    """Only an experiment's ways are shown, since its agents have to be opened for that."""
    if shown := next(bars_of(summary, rows), None):
        _print_bars(out, game, shown)
    ways = []
    for typical in typical_episodes(summary, rows) if summary.plan.question and 1 < len(rows) <= MOST_WAYS else ():
        if not (way := _way(typical)):
            break
        ways.append(way)
    if len(ways) == len(rows):
        out.print("\nThe way that a typical seed takes after training", style="dim")
        out.print(Columns(ways, padding=(0, 4)))
