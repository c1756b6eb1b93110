from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

import numpy as np

from rlkit import Array, Learner, Model, View, compiled, iterate_values, model_of, setting


@compiled
@dataclass(frozen=True)
class ValueIteration(Learner[None]):
    """Baseline: works the values out from the game's full model, without playing."""

    name = "value_iteration"
    trains = False
    tolerance: float = setting(low=0, high=1)
    sweeps: int = setting(low=1, high=1_000_000)

    def misfit(self, game: Any) -> str | None:
        return None if model_of(game) else "a model that is small enough to list in full, and true to real play"

    @cached_property
    def model(self) -> Model:
        return cast(Model, model_of(self.game))

    @cached_property
    def worths(self) -> Array:
        values = np.zeros(self.model.positions + 1)
        iterate_values(self.model, self.gamma, self.tolerance, self.sweeps, values)
        return values

    def values(self, memory: None, view: View, out: Array) -> None:
        position = self.model.index.row(self.game.position(view.state), False)
        for place in range(len(out)):
            choice = self.model.first_choice[position] + place
            out[place] = self.model.worth(choice, self.worths, self.gamma) if position else 0.0
