"""Tables that fit the terminal's width, without breaking a word or a number."""

import re
from collections.abc import Container, Iterator

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

GAP = 2
Column = list[list[str]]  # the lines of each cell, with the heading first


def _width(column: Column) -> int:
    return max(cell_len(line) for cell in column for line in cell)


def _narrowed(column: Column) -> Column:
    """An interval goes beneath its figure, and the heading is wrapped between its words."""
    cells = [re.split(r" (?=\(.*\)$)", cell[0], maxsplit=1) for cell in column[1:]]
    words = re.findall(r"[^ ._]+[ ._]*|[ ._]+", column[0][0])
    room, heading = _width([[word.strip() for word in words] or [""], *cells]), [""]
    for word in words:
        heading[-1:] = [heading[-1] + word] if cell_len((heading[-1] + word).strip()) <= room else [heading[-1], word]
    return [[line.strip() for line in heading], *cells]


def _total(columns: list[Column]) -> int:
    return sum(map(_width, columns)) + GAP * (len(columns) - 1)


def _parts(columns: list[Column], naming: int, width: int) -> Iterator[list[int]]:
    """Columns that do not fit go into a further table, which repeats the one that names the rows."""
    part: list[int] = []
    for place in range(len(columns)):
        if place > naming and part != [naming] and _total([columns[each] for each in (*part, place)]) > width:
            yield part
            part = [naming]
        part.append(place)
    yield part


def _lines(cells: list[list[str]], widths: list[int], is_text: list[bool], from_below: bool) -> Iterator[str]:
    height = max(map(len, cells))
    cells = [[""] * (height - len(cell)) + cell if from_below else cell + [""] * (height - len(cell)) for cell in cells]
    for texts in zip(*cells):
        gaps = [" " * (width - cell_len(text)) for text, width in zip(texts, widths)]
        yield (
            (" " * GAP)
            .join(text + gap if left else gap + text for text, gap, left in zip(texts, gaps, is_text))
            .rstrip()
        )


def print_table(
    out: Console, headings: list[str], rows: list[list[str]], texts: Container[int], naming: int = 1
) -> None:
    """The columns in `texts` are set flush left, and the one at `naming` tells the rows apart."""
    columns = [[[" ".join(text.split())] for text in column] for column in zip(headings, *rows)]
    if _total(columns) > out.width:
        columns = list(map(_narrowed, columns))
    for number, part in enumerate(_parts(columns, naming, out.width)):
        terms = [_width(columns[place]) for place in part], [place in texts for place in part]
        heading, *body = (list(cells) for cells in zip(*(columns[place] for place in part)))
        lines = [Text()] * bool(number) + [Text(line, "bold") for line in _lines(heading, *terms, True)]
        lines.append(Text("─" * min(_total([columns[place] for place in part]), out.width), "dim"))
        lines += [Text(line) for cells in body for line in _lines(cells, *terms, False)]
        out.print(Text("\n").join(lines))
