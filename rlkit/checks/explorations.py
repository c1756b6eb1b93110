"""Checks for explorations."""

import math

import numpy as np

from rlkit.checks.learners import END, Room, Tiny
from rlkit.checks.trial import Flaw, Remark, Trial
from rlkit.compiler.primitives import Array
from rlkit.errors import Misfit
from rlkit.training.session import Session

DRAWS = 3000


def _shares(trial: Trial, values: list[float]) -> tuple[Array, float]:
    """How often each of three moves is chosen, and the mean of `expected`."""
    try:
        session = Session(trial.setup(game=Tiny([END] * 6, [0.0] * 6, 1), steps=0), 0)
    except Misfit:
        raise Remark("Left out: it needs a particular game.") from None
    view, policy = session.agent.look(Room(0), 0, True), session.policy
    counts, expected = np.zeros(3), 0.0
    for _ in range(DRAWS):
        expected += policy.exploration.expected(policy.memory, view, np.array(values), 0.25, policy.rng) / DRAWS
        choice = policy.choose(session.agent, view, np.array(values), 0.25)
        if not isinstance(choice, int | np.integer) or not 0 <= choice < 3:
            raise Flaw(f"`choose` gave {choice!r} for three values. Return a place in `values`, not a move.")
        counts[choice] += 1
    return counts / DRAWS, expected


def breaks_ties_fairly(trial: Trial) -> None:
    """equal moves get equal chances"""
    shares, _ = _shares(trial, [1.0, 0.0, 1.0])
    if abs(shares[0] - shares[2]) > 0.08:
        raise Flaw(f"For the values 1, 0, 1 it chose {shares.round(2).tolist()}. Use rlkit.pick_highest, not argmax.")


def copes_with_large_values(trial: Trial) -> None:
    """large values do not overflow"""
    try:
        with np.errstate(over="raise", invalid="raise"):
            _, expected = _shares(trial, [1000.0, 999.0, -1000.0])
    except ArithmeticError:
        expected = math.nan
    if not math.isfinite(expected):
        raise Flaw("The values 1000, 999 and −1000 overflow. Subtract the highest value before taking exp.")


def expects_what_it_does(trial: Trial) -> None:
    """`expected` agrees with `choose`"""
    if trial.first_setup().classes["exploration"].on_policy:
        raise Remark("Left out: it follows the learner's policy.")
    values = [0.5, 0.0, 0.45]
    shares, expected = _shares(trial, values)
    if abs(shares @ values - expected) > 0.03:
        raise Flaw(f"`expected` says {expected:.3f}, and `choose` gets {shares @ values:.3f}. Mend it, or delete it.")


CHECKS = breaks_ties_fairly, copes_with_large_values, expects_what_it_does
