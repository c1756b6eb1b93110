"""Starts a run, or takes a saved one to its end."""

import shutil
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from rlkit.config.setup import Setup
from rlkit.config.text_files import user_path
from rlkit.errors import BadInput, Interrupted, Misfit, RlkitError
from rlkit.grading.truth import goal_of
from rlkit.machine.calls import compiling
from rlkit.play.agent import Agent
from rlkit.runs.batch import Batch, Report, Watcher, require_room_to_go_on
from rlkit.runs.commands import command
from rlkit.runs.run import Run, stored_agent, stored_setup
from rlkit.storage.files import FORMAT, as_stored, replacing, write_json
from rlkit.storage.folder import RunFolder, Tables, locked, require_unused
from rlkit.training.rows import TableFull


def unwatched(*_: object) -> None:
    pass


def saved_opponent(setup: Setup, folder: Path | None = None) -> Callable[[], Agent] | None:
    """Gives each seed its own copy of `opponent=saved`. A run's folder keeps that opponent, to be resumed."""
    if setup.config["opponent"]["name"] != "saved":
        return None
    kept = folder and folder / "opponent"
    source = RunFolder(kept if kept and (kept / "run.json").exists() else user_path(setup.config["opponent"]["dir"]))
    other = stored_setup(source, {})
    if other.config["game"] != setup.config["game"]:
        raise Misfit(f"The opponent in {source.path} was trained on another game: {other.config['game']}.")
    seed = other.settings.seed
    if not source.agent_file(seed).exists():
        raise BadInput(f"{source.path} holds no trained agent yet.")
    if kept and source.path != kept:
        (kept / "agents").mkdir(parents=True, exist_ok=True)
        for file in (source.agent_file(seed), source.path / "run.json"):
            with file.open("rb") as original, replacing(kept / file.relative_to(source.path)) as copy:
                shutil.copyfileobj(original, copy)
        source = RunFolder(kept)
    return lambda: stored_agent(source, other, seed)


def _as_columns(blocks: list[tuple[int, list[str], Any]]) -> dict[str, Any]:
    if not blocks:
        return {}
    seeds = np.concatenate([np.full(len(numbers), float(seed)) for seed, _, numbers in blocks])
    return {"seed": seeds} | dict(zip(blocks[0][1], np.concatenate([numbers for _, _, numbers in blocks]).T))


def _train(setup: Setup, folder: RunFolder | None, watcher: Watcher) -> Run:
    path = folder.path if folder else None
    batch = Batch(setup, folder, saved_opponent(setup, path))
    runs: list[dict[str, Any]] = []
    in_memory: dict[str, list[Any]] = {"curves": [], "episodes": []}
    with compiling(setup.settings.compile), ExitStack() as stack:
        tables = stack.enter_context(Tables(folder.path)) if folder else None

        def take(report: Report) -> None:
            runs.append(report["run"])
            for name, blocks in in_memory.items():
                if not (rows := report[name]):
                    continue
                if tables:
                    tables.add(f"{name}.csv", report["run"]["seed"], rows)
                else:
                    names = list(rows[0])
                    numbers = np.array([[row[name] for name in names] for row in rows], float)
                    blocks.append((report["run"]["seed"], names, numbers))

        batch.run(take, watcher)
        goal = goal_of(setup.exam_game)
    result = {"format": FORMAT, "config": setup.config, "compiled": setup.is_compiled, "goal": goal, "runs": runs}
    run = Run(setup, result, path)
    if folder:
        write_json(folder.path / "result.json", result)
    else:
        vars(run).update({name: _as_columns(blocks) for name, blocks in in_memory.items()}, agent=batch.first_agent)
    return run


def _train_into(setup: Setup, folder: RunFolder, watcher: Watcher) -> Run:
    """The caller holds the folder's lock."""
    try:
        folder.describe(setup.config, setup.versions())
        (folder.path / "agents").mkdir(exist_ok=True)
        return _train(setup, folder, watcher)
    except KeyboardInterrupt:
        raise Interrupted(f"Interrupted. To go on: {command('resume', folder.path)}") from None
    except TableFull as error:
        raise RlkitError(f"{error}\nThe run is saved: {command('resume', folder.path, 'memory_limit=GB')}") from None
    except Exception:
        folder.discard_if_empty()
        raise


def start(setup: Setup, path: Path | None, watcher: Watcher = unwatched) -> Run:
    if path is None:
        return _train(setup, None, watcher)
    saved_opponent(setup)  # refuse a wrong one before there is a folder
    with locked(path):
        require_unused(path)
        return _train_into(setup, RunFolder(path), watcher)


def resume(path: Path, given: dict[str, Any], watcher: Watcher = unwatched, trusted: bool = False) -> Run:
    """`given` may raise the budget or the memory limit, and set the number of workers."""
    folder = RunFolder(path)
    folder.config()  # before the lock, which would create the folder
    with locked(path):
        setup = stored_setup(folder, given, trusted)
        if as_stored(setup.config) == folder.config() and folder.is_finished():
            return Run(setup, folder.result() or {}, path)
        if "steps" in given:
            require_room_to_go_on(folder, setup)
        return _train_into(setup, folder, watcher)
