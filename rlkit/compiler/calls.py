"""Calls a function as Python or as machine code."""

import functools
import logging
import math
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numpy as np

from rlkit.compiler import cache, choice, fingerprint
from rlkit.compiler.block import Block, Layout, calls_python
from rlkit.compiler.ledger import Account, accounts
from rlkit.compiler.marks import Record, is_compiled
from rlkit.compiler.primitives import pacer
from rlkit.errors import BadInput, RlkitError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

FARTHEST = 20  # times the work so far; nothing more is concluded from a beginning

log = logging.getLogger("rlkit")
_refused: set[Any] = set()  # by Numba


class _Outpaced(BaseException):
    """Machine code is ready, and would finish sooner than Python even if it began again."""


class Call(Generic[Result]):
    """A function with its arguments, cheap to call again and again."""

    def __init__(
        self, function: Callable[..., Result], *arguments: Any, cost: float = choice.KERNEL, resumes: bool = False
    ) -> None:
        """`cost` is about how long it takes to compile. A function that `resumes` is never stopped midway."""
        self.function, self.arguments, self.cost, self.resumes = function, arguments, cost, resumes
        self.outlook = choice.outlook.get()
        self.entry: Callable[[int], Result] | None = None
        is_marked = all(is_compiled(each) for each in arguments if isinstance(each, Record))
        self.layout = self._lay_out() if self.outlook.mode and is_marked and choice.has_numba() else None
        self.key = function, hash(self.layout)
        self.has_looked = False  # into the cache

    def _lay_out(self) -> Layout | None:
        self.block = Block()
        layout = self.block.add(self.arguments)
        words = np.array(self.block.words, np.int64)
        self.address = words.ctypes.data
        self.views: dict[type, Any] = {int: words.data, bool: words.data, float: words.view(float).data}
        return layout

    @functools.cached_property
    def _stem(self) -> str:
        assert self.layout
        with fingerprint.sources_fixed(is_one_call=True):
            return cache.stem_for(fingerprint.of_call(self.function, self.layout))

    @functools.cached_property
    def _vet(self) -> Callable[[], None] | None:
        return self.outlook.vet if self.layout and fingerprint.has_foreign_code(self.layout) else None

    def _in_all(self, ahead: float) -> float:
        """How long the whole job takes as Python, as far as is known, on the machine of `choice`'s figures."""
        return max(Account.total + ahead, self.outlook.seconds) / choice.slowness()

    def _debt(self, ahead: float = 0.0) -> float:
        is_shared = self.layout and self._in_all(ahead) > choice.BRIEF
        return accounts[self.key].debt((lambda: self._stem) if is_shared else None)

    def prepare(self, ahead: float = 0.0) -> bool:
        """Get machine code if that pays, with at least `ahead` seconds of Python to come. True once there is some."""
        if self.entry or not self.layout or self.key in _refused:
            return self.entry is not None
        ahead, unit = ahead * self.outlook.repeats, choice.slowness()
        cost = max(self.cost, choice.LOOP) if self._vet else self.cost
        is_due = self.outlook.mode != "auto" or ahead > cost * unit
        is_due = is_due or self._debt(ahead) + ahead > cost * unit
        if is_due or (not self.has_looked and (choice.is_numba_imported() or self._in_all(ahead) > choice.IMPORT)):
            self.has_looked = True
            if is_due or self._stem in cache.known or cache.holds(self._stem):
                self.entry = self._entry(self.layout, is_due)
        return self.entry is not None

    def _entry(self, layout: Layout, may_compile: bool) -> Callable[[int], Result] | None:
        try:
            from rlkit.compiler import entries
        except ImportError as error:
            self.layout = None
            _say_once(f"Numba cannot be imported, so this runs as plain Python: {error}")
            return None
        try:
            with fingerprint.sources_fixed(is_one_call=True):
                stem = self._stem
                entry = entries.entry_for(self.function, layout, stem) if may_compile else entries.loaded(stem)
        except BadInput:
            if not calls_python(layout):
                raise
            _refused.add(self.key)
            _say_once("A compiled plugin needs more of a plain one than its contract, so all run as plain Python.")
            return None
        if entry and self._vet:
            self._vet()
        return entry

    def __call__(self, ahead: float = 0.0) -> Result:
        self.prepare(ahead)
        return self.as_prepared()

    def as_prepared(self) -> Result:
        if self.entry is None:
            if not (self.layout or pacer.get()):
                return self.function(*self.arguments)
            try:
                return self._as_python()
            except _Outpaced:
                pass
        return self._as_machine_code()

    def _as_python(self) -> Result:
        began, next_look = choice.clock(), 0.02

        def look(share: float) -> None:
            nonlocal next_look
            if (spent := choice.clock() - began) > next_look:
                next_look = 1.2 * spent
                if self.prepare(spent / min(max(share, 1 / FARTHEST), 1.0)):  # a kernel may overrun its own estimate
                    raise _Outpaced

        token = pacer.set(look if self.layout and not self.resumes else None)
        try:
            return self.function(*self.arguments)
        finally:
            pacer.reset(token)
            accounts[self.key].add(choice.clock() - began)
            self._debt()

    def _as_machine_code(self) -> Result:
        assert self.entry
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
            if error.__traceback__ and not error.__traceback__.tb_next:
                error.add_note("This was raised in compiled code. To see the line, run again with compile=false.")
            raise
        for memory, name, place, kind in self.block.numbers:
            setattr(memory, name, kind(views[kind][place]))
        return result


@functools.cache
def _say_once(text: str) -> None:
    log.warning(text)


def kernel(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Mark a function of arrays and records that is worth compiling even when plain Python calls it.

    One that calls `pace` is compiled only if it takes long.
    """
    ahead = 0.0 if "pace" in function.__code__.co_names else math.inf

    @functools.wraps(function)
    def call(*arguments: Any) -> Result:
        return Call(function, *arguments)(ahead)

    fingerprint.KERNELS[call] = function
    return cast(Callable[Arguments, Result], call)


def vectorised(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """A kernel for dense arithmetic: no bounds checks, and sums in whatever order is fastest."""
    vars(function)["vectorised"] = True
    return kernel(function)
