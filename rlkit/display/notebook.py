"""What a notebook shows in place of a terminal."""

import html
import sys
import time
import urllib.parse
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

REDRAW_SECONDS = 0.2


def _display() -> Any:
    """IPython's module for that, if this is a notebook."""
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    return sys.modules["IPython.display"] if hasattr(shell, "kernel") and "IPython.display" in sys.modules else None


def is_notebook() -> bool:
    return _display() is not None


def show_gif(content: bytes) -> None:
    _display().display(_display().Image(content, format="gif"))


def show_link(path: Path) -> None:
    if display := _display():
        address = html.escape(urllib.parse.quote(path.as_posix()))
        display.display(display.HTML(f'<a href="{address}" target="_blank">{html.escape(str(path))}</a>'))


@contextmanager
def progress_bar() -> Iterator[Callable[[float, Callable[[], str]], None]]:
    """Yields a function that takes the share that is done, and a way to get a note. It needs no widgets."""
    display, due = _display(), 0.0
    handle = display and display.display(display.HTML("<progress></progress>"), display_id=True)

    def update(share: float, note: Callable[[], str]) -> None:
        nonlocal due
        if handle and time.monotonic() > due:
            due = time.monotonic() + REDRAW_SECONDS
            handle.update(display.HTML(f'<progress value="{share:.3f}"></progress> {share:.0%} {html.escape(note())}'))

    try:
        yield update
    finally:
        if handle:
            handle.update(display.HTML(""))
