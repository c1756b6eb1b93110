"""Ctrl-C, SIGTERM and a scheduler's notice, heard at a moment when saving is safe."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rlkit.errors import Interrupted


def _requeue_signal() -> signal.Signals | None:
    """In a job that submitit runs, this signal has it put the job back into the queue."""
    if "SUBMITIT_FOLDER" not in os.environ:
        return None
    kind = signal.Signals[f"SIG{os.environ.get('SUBMITIT_PREEMPT_SIGNAL', 'USR2')}"]
    return kind if callable(signal.getsignal(kind)) else None


@contextmanager
def interruptible(can_wait: Callable[[], bool], warn: Callable[[], None] = lambda: None) -> Iterator[threading.Event]:
    """Raises `Interrupted` at once, unless `can_wait` says to leave it to whoever watches the event.

    Slurm sends SIGTERM ahead of a preemption. There it only calls `warn`, since stopping would end the job for good.
    """
    heard, requeue, kinds = threading.Event(), _requeue_signal(), set[int]()

    def stop(kind: int, _frame: object) -> None:
        kinds.add(kind)
        heard.set()
        if not can_wait():
            raise Interrupted

    handlers: dict[int, Any] = {signal.SIGINT: stop, signal.SIGTERM: stop}
    if requeue:
        handlers |= {signal.SIGTERM: lambda *_: warn(), requeue: stop}
    on_main_thread = threading.current_thread() is threading.main_thread()
    earlier = {kind: signal.signal(kind, handler) for kind, handler in handlers.items() if on_main_thread}
    try:
        yield heard
    finally:
        for kind, handler in earlier.items():
            signal.signal(kind, handler)
        if requeue and requeue in kinds:  # all is saved now
            signal.raise_signal(requeue)
