"""How long each function has run as Python: in this process, and through the cache in earlier commands."""

import collections
from collections.abc import Callable
from typing import Any

from rlkit.compiler import cache

TRIFLE = 0.1  # seconds that are not worth writing down


class Account:
    total = 0.0  # of all functions, in this process

    def __init__(self) -> None:
        self.spent = self._kept = 0.0
        self._earlier: float | None = None

    def add(self, seconds: float) -> None:
        self.spent += seconds
        Account.total += seconds

    def debt(self, stem: Callable[[], str] | None) -> float:
        """Given the function's name in the cache, it shares the sum with other commands."""
        if stem:
            self._earlier = float(cache.load(f"{stem()}.debt") or 0) if self._earlier is None else self._earlier
            if self.spent > self._kept + TRIFLE:
                self._kept = self.spent
                cache.keep(f"{stem()}.debt", str(self.spent + self._earlier).encode())
        return self.spent + (self._earlier or 0.0)


accounts = collections.defaultdict[Any, Account](Account)  # for each function and layout
