"""Ctrl-C and SIGTERM, heard at a moment when saving is safe."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rlkit.errors import Interrupted


@contextmanager
def interruptible(can_wait: Callable[[], bool]) -> Iterator[threading.Event]:
    """Raises `Interrupted` at once, unless `can_wait` says to leave it to whoever watches the event."""
    heard = threading.Event()

    def handle(*_: object) -> None:
        heard.set()
        if not can_wait():
            raise Interrupted

    on_main_thread = threading.current_thread() is threading.main_thread()
    earlier = {kind: signal.signal(kind, handle) for kind in (signal.SIGINT, signal.SIGTERM) if on_main_thread}
    try:
        yield heard
    finally:
        for kind, handler in earlier.items():
            signal.signal(kind, handler)
