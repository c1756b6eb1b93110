"""Checks for rewards."""

import math
import numbers

from rlkit.checks.trial import Flaw, Trial, random_play


def gives_finite_numbers(trial: Trial) -> None:
    """every reward is a finite number"""
    plugins = trial.first_setup().plugins()
    for played in random_play(plugins.game):
        reward = plugins.reward.reward(played.before, played.move, played.after, played.score)
        if not isinstance(reward, numbers.Real) or not math.isfinite(reward):
            raise Flaw(f"`reward` gave {reward!r} on the way to {played.after}. Return a finite number.")


CHECKS = (gives_finite_numbers,)
