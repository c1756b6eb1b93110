"""Digests of how a run's game, reward and encoder behave, so that `resume` notices an edit.

A digest of their source would refuse every upgrade. Saved runs hold these digests, so what goes into them is fixed.
"""

import hashlib
import json
from collections.abc import Container, Iterable, Iterator
from typing import Any

import numpy as np

from rlkit.basics.random import Random
from rlkit.basics.table import Index
from rlkit.config.setup import Setup
from rlkit.contracts.game import Game
from rlkit.errors import BadInput
from rlkit.grading.model import OBSTACLES, TOO_LARGE, Model
from rlkit.grading.solver import model_of, solved
from rlkit.play.playout import STEPS, Played, looks_of, random_play
from rlkit.storage.files import read_json, reading
from rlkit.storage.folder import RunFolder

LONG = 1000  # steps, for a game that has no model to compare
BITS = 16  # of each real number; other machines may round the last ones otherwise


def _digest(parts: Iterable[Any]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        fraction, exponent = np.frexp(np.asarray(part, float))
        digest.update((np.ldexp(np.round(fraction * 2**BITS), exponent) + 0.0).astype("<f8").tobytes() + b"|")
    return digest.hexdigest()[:16]


def _of_model(model: Model) -> str:
    whole = hashlib.sha256(model.target.astype("<u4").tobytes() + model.turn_passes.tobytes()).digest()
    pieces = (
        array[first : first + 2**18] for array in (model.chance, model.score) for first in range(0, len(array), 2**18)
    )
    return _digest([list(whole), list(_digest(pieces).encode()), model.horizon])


def _spread(game: Game[Any], model: Model) -> Iterator[Played]:
    """Moves from all over the model, since random play may never get far."""
    rng = Random(0)
    for choice in range(1, model.choices, 1 + model.choices // STEPS):
        position = int(np.searchsorted(model.first_choice, choice, "right")) - 1
        looks = looks_of(game, state := model.state(position, game.example, False))
        move = looks[1][choice - model.first_choice[position]]
        yield Played(state, move, *game.step(state, move, rng), False, 0, looks)


def _played(setup: Setup, model: Model | None) -> dict[str, str]:
    game, reward, learner, *_ = setup.plugins()
    encoder, index = learner.encoder, Index(STEPS * learner.encoder.key_count + 2)
    facts: dict[str, list[Any]] = {"game": [[game.max_steps, game.move_count]], "reward": [], "encoder": []}
    for number, played in enumerate(_spread(game, model) if model else random_play(game, LONG, LONG // 2)):
        player, moves, observed = played.looks
        facts["game"].append([player, *moves, *observed, played.score, played.over, played.cut_off])
        if learner.trains:
            facts["reward"].append(reward.reward(played.before, played.move, played.after, played.score) - played.score)
        if learner.trains and number < STEPS and learner.uses_rows:
            encoder.rows(played.before, index, True)
        elif learner.trains and number < STEPS:
            encoder.features(played.before, features := np.zeros(encoder.feature_count))
            facts["encoder"].append(features)
    facts["encoder"].append(index.keys.cells.astype("<i8").view(np.uint8))
    facts["reward"] = [facts["reward"]]
    digests = {f"{kind} {'listed' if model else 'played'}": _digest(parts) for kind, parts in facts.items()}
    return digests | ({"game in full": _of_model(model)} if model else {})


def behaviour_of(setup: Setup) -> dict[str, str]:
    """Each name begins with the kind of plugin. A sweep's jobs share the work, as they share the game."""
    learner, known = setup.classes["learner"], vars(setup.game).setdefault("__behaviour__", {})
    sections = json.dumps([setup.config["encoder"], setup.config["reward"]], default=id)
    key = sections, setup.classes["encoder"], setup.classes["reward"], learner.trains, learner.uses_rows
    if key not in known:
        known[key] = _played(setup, model_of(setup.game))
    return dict(known[key])


def require_unchanged(folder: RunFolder, setup: Setup, kinds: Container[str], purpose: str) -> None:
    with reading(folder.path / "run.json"):
        stored = dict(read_json(folder.path / "run.json").get("behaviour", {}))
    now = _played(setup, None) if "game played" in stored else behaviour_of(setup)
    if "game in full" in stored and solved(setup.game).obstacle == OBSTACLES[TOO_LARGE]:
        return  # as when @compiled has been taken off
    for name in (name for name, digest in stored.items() if now.get(name) != digest and name.split()[0] in kinds):
        if not setup.game.copyable and _played(setup, None) != now:
            return  # it never plays the same twice, so there is no telling
        kind = name.partition(" ")[0]
        raise BadInput(
            f"The {kind} '{setup.config[kind]['name']}' behaves otherwise than when {folder.path} was trained, "
            f"so that run cannot {purpose}.\nUndo the change, or train a new run with another out=DIR."
        )
