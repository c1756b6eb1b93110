"""`rlkit table DIR`."""

import math
import sys
from typing import Any

from rich.cells import cell_len

from rlkit.cli.arguments import Parser
from rlkit.cli.saved import opened
from rlkit.config.text_files import shell_line, user_path
from rlkit.display.figures import amount
from rlkit.display.table import NAMELESS, table_of
from rlkit.runs.commands import code_words
from rlkit.storage.files import write_columns
from rlkit.storage.folder import require_exportable

MOST_ROWS = 200  # on a terminal


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return "".join(sign if sign.isprintable() else repr(sign)[1:-1] for sign in cell)
    return "" if math.isnan(cell) else amount(cell)


def _show(table: dict[str, list[Any]]) -> None:
    count = len(table["state"])
    shown = MOST_ROWS if sys.stdout.isatty() else count
    columns = []
    for heading, cells in table.items():
        texts = [_text(cell) for cell in (heading, *cells[:shown])]
        width, is_text = max(map(cell_len, texts)), heading in ("state", "best")
        gaps = [" " * (width - cell_len(text)) for text in texts]
        columns.append([text + gap if is_text else gap + text for text, gap in zip(texts, gaps)])
    print("\n".join("  ".join(line).rstrip() for line in zip(*columns)))
    if count > shown:
        print(f"… and {count - shown:,} more rows. A pipe or --csv FILE gets them all.")


def run(argv: list[str]) -> None:
    parser = Parser("table").with_folder()
    parser.add_argument("--csv", type=user_path)
    options = parser.parse_intermixed_args(argv)
    if options.csv:
        require_exportable(options.csv)
    with opened(options.folder, options.words) as saved:
        table = table_of(saved)
    if options.csv:
        write_columns(options.csv, table)
        print(f"Saved {len(table['state']):,} rows in {options.csv}")
    else:
        _show(table)
    if saved.setup.absent and table["state"] and table["state"][-1].startswith(NAMELESS):
        words = shell_line(code_words(saved.config, saved.setup.absent)) or f"{saved.setup.absent[0]}=FILE.py"
        print(f"Some rows show only their key. To find their states, add {words} to the command.", file=sys.stderr)
