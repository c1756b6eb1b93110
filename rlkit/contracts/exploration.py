"""The exploration contract."""

from typing import Any, Generic, TypeVar

from rlkit.basics.random import Random
from rlkit.compiler.primitives import Array
from rlkit.contracts.learner import View
from rlkit.contracts.plugin import Plugin

Kept = TypeVar("Kept")


class Exploration(Plugin, Generic[Kept]):
    """Which move to try in training. Grading always plays the best one."""

    kind = "exploration"
    game: Any  # filled in by the trainer
    analog = False  # True if the values, as `choose` leaves them, may drive an analog learner

    def new_memory(self) -> Kept:
        return None  # type: ignore[return-value]

    def choose(self, memory: Kept, view: View, values: Array, progress: float, rng: Random) -> int:
        """A place in `values`, which holds the value of each of `view.moves`. Leave the memory as it is."""
        raise NotImplementedError("an exploration needs a `choose` method")

    def record(self, memory: Kept, view: View, choice: int) -> None:
        """Remember that this choice was played."""

    def expected(self, memory: Kept, view: View, values: Array, progress: float, rng: Random) -> float:
        """The mean value of the move that `choose` picks. The default is one draw, which is right on average."""
        value: float = values[self.choose(memory, view, values.copy(), progress, rng)]
        return value
