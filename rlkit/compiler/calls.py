"""Calls a function as machine code if every plugin among its arguments allows it, and as Python if not."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numpy as np

from rlkit.compiler import fingerprint
from rlkit.compiler.block import Block, Layout, NotCompiled
from rlkit.errors import RlkitError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
_allowed = ContextVar("compiling", default=True)


@contextmanager
def compiling(allowed: bool) -> Iterator[None]:
    token = _allowed.set(allowed)
    try:
        yield
    finally:
        _allowed.reset(token)


class Call(Generic[Result]):
    """A function with its arguments, cheap to call again and again."""

    def __init__(self, function: Callable[..., Result], *arguments: Any) -> None:
        self.function, self.arguments = function, arguments
        self.entry: Callable[[int], Result] | None = None
        if _allowed.get() and (layout := self._lay_out()):
            from rlkit.compiler.entries import entry_for

            with fingerprint.sources_fixed(is_one_call=True):
                self.entry = entry_for(function, layout, fingerprint.of_call(function, layout))

    def _lay_out(self) -> Layout | None:
        self.block = Block()
        try:
            layout = self.block.add(self.arguments)
        except NotCompiled:
            return None
        words = np.array(self.block.words, np.int64)
        self.address = words.ctypes.data
        self.views: dict[type, Any] = {int: words.data, bool: words.data, float: words.view(float).data}
        return layout

    def __call__(self) -> Result:
        if self.entry is None:
            return self.function(*self.arguments)
        for memory, name, array in self.block.arrays:
            if getattr(memory, name) is not array():
                self._lay_out()
                break
        views = self.views
        for memory, name, place, kind in self.block.numbers:
            views[kind][place] = getattr(memory, name)
        try:
            result = self.entry(self.address)
        except RlkitError:
            raise
        except (ArithmeticError, LookupError, ValueError) as error:
            error.add_note("This was raised in compiled code. To see the line, run again with compile=false.")
            raise
        for memory, name, place, kind in self.block.numbers:
            setattr(memory, name, kind(views[kind][place]))
        return result


def kernel(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Mark a function of arrays and records that is worth compiling even when plain Python calls it."""

    @functools.wraps(function)
    def call(*arguments: Any) -> Result:
        return Call(function, *arguments)()

    fingerprint.KERNELS[call] = function
    return cast(Callable[Arguments, Result], call)


def vectorised(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """A kernel for dense arithmetic: no bounds checks, and sums in whatever order is fastest."""
    vars(function)["vectorised"] = True
    return kernel(function)
