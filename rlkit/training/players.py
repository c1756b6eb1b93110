"""The agents that a run does not train: its opponent, its rival, and those of saved runs."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np

from rlkit.compiler.marks import is_compiled
from rlkit.config.players import ROLES, SavedPlayer
from rlkit.config.setup import Setup
from rlkit.config.text_files import user_path
from rlkit.errors import BadInput, Misfit
from rlkit.play.agent import Agent, baseline, searching, untrained
from rlkit.storage.files import read_tree, reading, replacing
from rlkit.storage.folder import RunFolder, is_part_of
from rlkit.storage.stored_config import played_with, stored_setup
from rlkit.storage.tree import restore
from rlkit.training.rows import parts_of


def _shapes_of_nets(agent: Agent) -> list[tuple[int, ...]]:
    """Machine code reads them without bounds checks."""
    arrays = parts_of(agent.memory, np.ndarray) if agent.learner.rounds_freely and is_compiled(agent.learner) else ()
    return [array.shape for array in arrays if array.dtype == np.float32]


def stored_agent(folder: RunFolder, learner: Any, seed: int) -> Agent:
    agent, file = untrained(learner, seed), folder.agent_file(seed)
    with reading(file):
        shapes = _shapes_of_nets(agent)
        restore(read_tree(file), {"agent": agent})
        if _shapes_of_nets(agent) != shapes:
            raise ValueError("its net has another size than its settings give it")
        agent.index.rebuild()
    return agent


def with_search(agent: Agent, setup: Setup, seed: int) -> Agent:
    search = setup.unbound("search")
    return searching(search, agent, seed) if search else agent


def examined(agent: Agent, setup: Setup, seed: int) -> Agent:
    """The agent in the game that it is graded on. One that does not train works its knowledge out anew there."""
    learner = setup.exam_plugins().learner
    if learner.trains or not setup.settings.grade_on:
        return Agent(learner, agent.memory, agent.index)
    return untrained(learner, seed)


def _source(setup: Setup, role: str, saved: SavedPlayer) -> tuple[RunFolder, Setup, int]:
    """The run's own copy of a saved player, once it has one."""
    folder = RunFolder(user_path(saved.dir))
    if (home := setup.home) and (home / role / "run.json").exists():
        folder = RunFolder(home / role) if is_part_of(RunFolder(home).config()[role], setup.config[role]) else folder
    other = stored_setup(folder, {})
    if other.config["game"] != setup.config["game"]:
        raise Misfit(f"The {role} in {folder.path} was trained on another game: {other.config['game']}.")
    for kind in {"encoder", "learner"} & {*other.absent}:
        raise BadInput(
            f"The {role} in {folder.path} needs the {kind} '{other.config[kind]['name']}', which is not installed."
        )
    if not folder.agent_file(seed := other.own_seed(saved.seed, folder.path)).exists():
        raise BadInput(f"{folder.path} holds no trained agent yet.")
    return folder, played_with(other, {"search": saved.search} if saved.search else {}), seed


def player(setup: Setup, role: str, game: Any, seed: int) -> Agent | None:
    """The run's `opponent` or `rival`, in this game."""
    if not isinstance(spelled := setup.player(role), SavedPlayer):
        return spelled and baseline(spelled, game, setup.settings.gamma, seed)
    folder, other, own_seed = _source(setup, role, spelled)
    return with_search(stored_agent(folder, other.bound_to(game).learner, own_seed), other, own_seed)


def with_saved_players(setup: Setup) -> Setup:
    """Refuses those that do not fit. Their plugins have a say in whether the run is compiled."""
    saved = {role: found for role in ROLES if isinstance(found := setup.player(role), SavedPlayer)}
    met = [cls for each in saved.items() for cls in _source(setup, *each)[1].plugin_classes]
    return setup.copy(met=tuple(met)) if met else setup


def keep_saved_players(setup: Setup, home: Path | None) -> None:
    """A run's folder gets a copy of each, so that it can be resumed without them."""
    for role in ROLES:
        if not isinstance(saved := setup.player(role), SavedPlayer):
            continue
        source, _, seed = _source(setup, role, saved)
        if home and source.path != home / role:
            (home / role / "agents").mkdir(parents=True, exist_ok=True)
            for file in (source.agent_file(seed), source.path / "run.json"):
                with file.open("rb") as original, replacing(home / role / file.relative_to(source.path)) as copy:
                    shutil.copyfileobj(original, copy)
