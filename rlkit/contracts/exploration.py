"""The exploration contract."""

from typing import Any, Generic, TypeVar

from rlkit.basics.random import Random
from rlkit.compiler.primitives import Array
from rlkit.contracts.learner import View
from rlkit.contracts.plugin import Plugin

Kept = TypeVar("Kept")


class Exploration(Plugin, Generic[Kept]):
    """Which move to try in training. Grading plays by the learner's own policy."""

    kind = "exploration"
    game: Any  # filled in by the trainer
    analog = False  # True if the values, as `perturb` leaves them, may drive an analog learner
    on_policy = False  # True if `choose` is given the learner's chances in place of its values

    def new_memory(self) -> Kept:
        return None  # type: ignore[return-value]

    def perturb(self, values: Array, progress: float, rng: Random) -> None:
        """Add noise to the values, in place. `choose` and an analog learner's output get the result."""

    def choose(self, memory: Kept, view: View, values: Array, progress: float, rng: Random) -> int:
        """A place in `values`, which holds the value of each of `view.moves`. Change neither them nor the memory."""
        raise NotImplementedError("an exploration needs a `choose` method")

    def record(self, memory: Kept, view: View, choice: int) -> None:
        """Remember that this choice was played."""

    def expected(self, memory: Kept, view: View, values: Array, progress: float, rng: Random) -> float:
        """The mean value of the move that `choose` picks. The default is one draw, which is right on average."""
        drive = values.copy()
        self.perturb(drive, progress, rng)
        value: float = values[self.choose(memory, view, drive, progress, rng)]
        return value
