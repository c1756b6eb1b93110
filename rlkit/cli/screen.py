"""The terminal and its progress bar. No text is ever read as markup."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn


def console(stderr: bool = False) -> Console:
    """Off a terminal, lines are as long as they need to be, unless COLUMNS is set."""
    width = None if (sys.stderr if stderr else sys.stdout).isatty() or "COLUMNS" in os.environ else 240
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, width=width)


@contextmanager
def progress_bar(label: str, poll: Callable[[], dict[str, Any]] | None = None) -> Iterator[Callable[..., None]]:
    """Yields a function that takes `completed` (0 to 1) and `note`. `poll` supplies those at each redraw."""
    if not sys.stderr.isatty():
        yield lambda **_: None
        return

    class Bar(Progress):
        def get_renderables(self) -> Any:
            if poll and self.task_ids:
                self.update(self.task_ids[0], **poll())
            return super().get_renderables()

    columns = (
        BarColumn(24),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[note]}", markup=False),
    )
    with Bar(
        TextColumn("{task.description}", markup=False), *columns, console=console(stderr=True), transient=True
    ) as bar:
        task = bar.add_task(label, total=1.0, note="")
        yield lambda **fields: bar.update(task, **fields)
