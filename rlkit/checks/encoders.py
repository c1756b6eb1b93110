"""Checks for encoders."""

import itertools
from typing import Any

import numpy as np

from rlkit.basics.table import Index
from rlkit.checks.trial import Flaw, Remark, Trial, random_play
from rlkit.compiler.primitives import as_key, take
from rlkit.config.setup import Setup
from rlkit.grading.solver import model_of, solution_of
from rlkit.play.agent import Agent

GAMES = 3  # the most to try


def gives_keys_and_features(trial: Trial) -> None:
    """keys, columns and features"""
    for setup in itertools.islice(trial.setups(), GAMES):
        learner = setup.plugins().learner
        game, encoder = learner.game, learner.encoder
        for played, _ in zip(random_play(game), range(300)):
            key, moves = encoder.key(played.before), np.array(game.moves(played.before), np.uint32)
            if isinstance(key, int | np.integer) and not -(2**63) <= key < 2**63:
                raise Flaw(f"`key` gave {key!r}. Keep a whole number within 64 bits, or return a tuple.")
            as_key(key)
            columns = encoder.columns(played.before, moves, np.zeros_like(moves)).tolist()
            if len(set(columns)) != len(moves) or max(columns) >= game.move_count:
                raise Flaw(f"`columns` gave {columns}. Give each legal move its own column below move_count.")
            features = np.full(encoder.feature_count, np.nan)
            if getattr(encoder, "is_function", False):  # only a net asks it for features
                continue
            encoder.features(played.before, features)
            if not np.isfinite(features).all():
                raise Flaw("`features` left a place empty or not finite. Fill all `feature_count` places.")


def _clash(setup: Setup) -> str | None:
    """The states that share their rows although no one column is best in all of them."""
    learner = setup.plugins().learner
    game, model, solution = learner.game, model_of(learner.game), solution_of(learner.game)
    assert model and solution
    agent = Agent(learner, None, Index(model.positions * learner.encoder.key_count + 2))
    shared: dict[Any, tuple[Any, set[int]]] = {}
    clashes: dict[Any, tuple[Any, Any]] = {}
    for position in range(1, min(model.positions, 50_000) + 1):
        state = take(model.states, position, game.example)
        view, worths = agent.look(state, 0, True), solution.worths[model.choices_of(position)]
        best = set(view.columns[worths >= worths.max() - 1e-9].tolist())
        first, common = shared.setdefault(tuple(view.rows), (state, best))
        if len(best) < len(worths):  # where every move is as good, none is needed
            common &= best
            if not common:
                clashes.setdefault(tuple(view.rows), (first, state))
    if not clashes:
        return None
    one, other = (np.asarray(game.observe(state)).tolist() for state in next(iter(clashes.values())))
    name = setup.config["game"]["name"]
    count = f"{len(clashes):,} of {len(shared):,} keys"
    return f"On {name}, {count} merge states that need different moves, such as {one} and {other}."


def keeps_apart_what_matters(trial: Trial) -> None:
    """merged states need the same moves"""
    solvable = list(itertools.islice((setup for setup in trial.setups() if solution_of(setup.game)), GAMES))
    if not solvable:
        raise Remark("Left out: no game that it fits can be solved.")
    if clashes := " ".join(filter(None, map(_clash, solvable))):
        if not solvable[0].classes["encoder"].lossless:
            raise Remark(clashes)
        raise Flaw(f"{clashes} Put what tells them apart into the key, or set `lossless = False` if that is meant.")


CHECKS = gives_keys_and_features, keeps_apart_what_matters
