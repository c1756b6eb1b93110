"""What all checks share: the plugin under test, and random play to test it on."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rlkit.compiler.choice import compiling
from rlkit.compiler.marks import is_compiled
from rlkit.config.defaults import main_config
from rlkit.config.registry import registry
from rlkit.config.request import Request
from rlkit.config.setup import Setup
from rlkit.contracts.game import Game
from rlkit.errors import BadInput
from rlkit.play import playout
from rlkit.storage.files import read_tree, write_tree
from rlkit.storage.tree import Tree
from rlkit.training.graded_session import GradedSession

STEPS = 1500
ROUNDING = 1e-3


class Flaw(Exception):
    """What is wrong, and how to mend it."""


class Remark(Exception):
    """Worth knowing, and no fault."""


@dataclass(frozen=True)
class Trial:
    kind: str
    plugin: Any  # a name, a class or an object
    pairs: list[tuple[str, Any]]  # further settings from the user

    @property
    def names_game(self) -> bool:
        return self.kind == "game" or "game" in dict(self.pairs)

    def setup(self, **settings: Any) -> Setup:
        pairs = [pair for pair in self.pairs if pair[0].partition(".")[0] not in settings]
        setup = Request.of(pairs := [(self.kind, self.plugin), *pairs, *settings.items()]).setup()
        if setup.classes["learner"].rounds_freely and not any(key.startswith("learner") for key, _ in pairs):
            return self.setup(**settings, learner=main_config()["learner"])  # a net's rounding would blur the checks
        return setup

    def setups(self) -> Iterator[Setup]:
        """With the game that was named, or else with each installed game that fits, the default one first."""
        if self.names_game:
            yield self.setup()
            return
        refusals, games = [], dict.fromkeys([main_config()["game"], *registry().names("game")])
        for game in games:
            try:
                yield self.setup(game=game)
            except BadInput as error:
                refusals.append(error)
        if len(refusals) == len(games):
            raise refusals[0]

    def first_setup(self, **settings: Any) -> Setup:
        return self.setup(
            **settings | ({} if self.names_game else {"game": next(self.setups()).config["game"]["name"]})
        )


def random_play(game: Game[Any]) -> Iterator[playout.Played]:
    return playout.random_play(game, STEPS, 10 * STEPS)


def trained(setup: Setup, saved: Tree | None = None) -> GradedSession:
    with compiling(setup.mode):
        session = GradedSession(setup, 0)
        if saved:
            session.restore(saved)
        session.prepare()
        while session.work():
            pass
    return session


def _are_alike(one: Any, other: Any) -> bool:
    if isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
        if one.get("type") == other.get("type") == "float32" and one.get("shape", 0) == other.get("shape"):
            return bool(np.allclose(one["array"], other["array"], atol=ROUNDING))  # a tiny array stands in the parts
        return all(_are_alike(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        return all(map(_are_alike, one, other))
    return bool(one == other)


def are_same(one: Tree, other: Tree) -> bool:
    """Single-precision arrays, which nets use, may differ by rounding."""
    return _are_alike(one.parts, other.parts) and all(
        np.allclose(array, other.arrays[name], atol=ROUNDING)
        if array.dtype == np.float32
        else np.array_equal(array, other.arrays[name])
        for name, array in one.arrays.items()
    )


def repeats_under_a_seed(trial: Trial) -> None:
    """training gives the same result twice"""
    first, second = (trained(trial.first_setup(steps=100, evaluate_every=0)).snapshot() for _ in range(2))
    if not are_same(first, second):
        raise Flaw(
            "Two runs with one seed differ. Draw all chance from the `rng` that is passed in, "
            "and keep all that changes in the state or the memory."
        )


def resumes_exactly(trial: Trial) -> None:
    """a saved run goes on exactly"""
    early, whole = (trial.first_setup(steps=steps, decay_steps=100, evaluate_every=0) for steps in (53, 100))
    with tempfile.TemporaryDirectory() as folder:
        write_tree(Path(folder, "saved"), trained(early).snapshot())
        resumed = trained(whole, read_tree(Path(folder, "saved")))
    if not are_same(resumed.snapshot(), trained(whole).snapshot()):
        raise Flaw(
            "A resumed run differs from one in a single piece. Keep nothing that lasts in an attribute that starts "
            "with an underscore, and keep copies, not slices of other arrays."
        )


def compiled_equals_plain(trial: Trial) -> None:
    """compiled and plain Python agree"""
    fast, plain = (trial.first_setup(steps=60, evaluate_every=0, compile=flag) for flag in (True, False))
    if not fast.mode:
        raise Remark("Left out: Numba is not installed.")
    if not (is_compiled(fast.game if trial.kind == "game" else fast.unbound(trial.kind))):
        raise Remark("It runs as plain Python. Mark the class @compiled for speed.")
    if not are_same(trained(fast).snapshot(), trained(plain).snapshot()):
        raise Flaw(
            "The compiled run differs from compile=false. Keep whole numbers within 64 bits, start a float as 0.0 "
            "and not 0, and use math's functions and explicit loops in place of NumPy's functions and sums."
        )
