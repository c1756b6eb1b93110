"""Work on all cores. Agents have scratch space, so each thread plays with twins of its own."""

import contextvars
import copy
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

import numpy as np

from rlkit.compiler.marks import Memory
from rlkit.errors import RlkitError

Job = TypeVar("Job")
Result = TypeVar("Result")
Kept = TypeVar("Kept")


def twin(memory: Kept, is_scratch: bool = False) -> Kept:
    """It shares all that is saved, since playing only reads that."""
    if isinstance(memory, np.ndarray | list | dict | set) and is_scratch:
        return memory.copy()  # type: ignore[return-value]
    if not isinstance(memory, Memory):
        return memory
    other: Any = copy.copy(memory)
    vars(other).clear()
    for name, part in vars(memory).items():
        if not name.startswith("__"):
            vars(other)[name] = twin(part, is_scratch or name.startswith("_"))
    return other  # type: ignore[no-any-return]


class EntryFailed(Exception):
    """Its arguments are the entry's place and the error."""


@contextmanager
def blaming(place: int) -> Iterator[None]:
    try:
        yield
    except (RlkitError, ArithmeticError, LookupError, ValueError) as error:
        raise EntryFailed(place, error) from error


class Workers(NamedTuple):
    threads: int
    watch: Callable[[float], None]  # is told the share that is done

    def map(self, work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
        context, results = contextvars.copy_context(), []
        pool = ThreadPoolExecutor(self.threads)
        try:
            for result in (pool.map if self.threads > 1 else map)(lambda job: context.copy().run(work, job), jobs):
                results.append(result)
                self.watch(len(results) / len(jobs))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        return results
