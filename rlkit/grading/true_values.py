"""What each position is worth with best play under a discount, with no limit on the steps."""

import numpy as np

from rlkit.compiler.calls import kernel
from rlkit.compiler.primitives import Array, pace
from rlkit.grading.model import Model

TOLERANCE = 1e-9
MOST_SWEEPS, MOST_WORK = 100_000, 300_000_000  # the work is in outcomes


@kernel
def iterate_values(model: Model, gamma: float, tolerance: float, sweeps: int, values: Array) -> bool:
    """Value iteration. True if no value has changed by more than this share of itself in the last sweep."""
    values[:] = 0.0
    for _ in range(sweeps):
        largest_change = 0.0
        for position in range(model.positions, 0, -1):  # the far end first, where the scores tend to be
            pace(1.0)
            value = model.best_worth(position, values, gamma)
            largest_change = max(largest_change, abs(value - values[position]) - tolerance * abs(value))
            values[position] = value
        if largest_change <= 0:
            return True
    return False


def true_values(model: Model, gamma: float) -> Array | None:
    """None if they do not settle, as when scores add up without end."""
    known: dict[float, Array | None] = vars(model).setdefault("__true_values__", {})
    if gamma not in known:
        values, sweeps = np.zeros(model.positions + 1), min(MOST_SWEEPS, MOST_WORK // len(model.target))
        found = values if iterate_values(model, gamma, TOLERANCE, sweeps, values) else None
        known.clear()  # a sweep may try many discounts
        known[gamma] = found
        return found
    return known.get(gamma)
