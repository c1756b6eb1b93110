"""What the commands that show a saved run have in common."""

import argparse
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rlkit.cli.arguments import given
from rlkit.compiler.choice import compiling
from rlkit.runs.run import Run


@contextmanager
def opened(folder: Path, words: list[str], allowed: tuple[str, ...] = ()) -> Iterator[Run]:
    """A run that was trained without compiling is shown without it."""
    run = Run.open(folder, given(words, ("seed", *allowed)))
    with compiling(run.playing.mode):
        yield run


def positive(kind: type[int] | type[float]) -> Callable[[str], float]:
    def read(text: str) -> float:
        try:
            if 0 < (number := kind(text)) < math.inf:
                return number
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"'{text}' is no {'whole ' * (kind is int)}number above 0")

    return read


def answer(prompt: str, read: Callable[[str], str] | None = None) -> str | None:
    """None if the person wants to leave, or the input has ended."""
    try:
        text = (read or input)(prompt).strip()
    except EOFError:
        print()
        return None
    return None if text.lower() in ("q", "quit") else text
