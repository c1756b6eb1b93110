"""The encoder contract."""

from typing import Any

import numpy as np

from rlkit.basics.table import UNSEEN, Index
from rlkit.compiler.marks import compiled
from rlkit.compiler.primitives import Array
from rlkit.contracts.plugin import Plugin


def key_text(key: Any) -> str:
    if isinstance(key, tuple | list | np.ndarray):
        return ",".join(f"({key_text(part)})" if isinstance(part, tuple | list) else key_text(part) for part in key)
    return f"{key + 0.0:.7g}" if isinstance(key, float | np.floating) else str(key)


@compiled
class Encoder(Plugin):
    """What the learner gets to see of a state: a key for tables, and features for nets."""

    kind = "encoder"
    game: Any  # filled in by the trainer
    lossless = True  # False if it merges states that need different moves, on purpose
    key_count = 1  # how many rows `rows` gives

    def key(self, state: Any) -> Any:
        """A 64-bit number, a text, or a tuple of those. States that share it share their values."""
        return self.game.key(state)

    def describe(self, state: Any) -> str:
        """The state's row, as people read it."""
        key = self.key(state)
        return key_text(key) if isinstance(key, str | tuple | list) else str(self.game.describe(state))

    def in_words(self, state: Any) -> str:
        """What the agent sees of the state, for `inspect` and `explain`."""
        return self.describe(state)

    def rows(self, state: Any, index: Index, insert: bool) -> Any:
        """The table rows whose values add up to the state's."""
        return (index.row(self.key(state), insert) if index.in_use else UNSEEN,)

    def columns(self, state: Any, moves: Array, out: Array) -> Array:
        """Where each legal move has its value: `moves` itself, or `out` filled with other numbers."""
        return moves

    @property
    def feature_count(self) -> int:
        return int(self.game.bounds.feature_count)

    @property
    def feature_names(self) -> list[str]:
        return [f"input {number + 1}" for number in range(self.feature_count)]

    def features(self, state: Any, out: Array) -> None:
        """Fill `out` with a net's inputs."""
        self.game.bounds.features(self.game.observe(state), out)
