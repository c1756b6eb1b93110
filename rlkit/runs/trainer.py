"""Starts a run, or takes a saved one to its end."""

import itertools
import logging
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, cast

import numpy as np

from rlkit.basics.headroom import MemoryFull
from rlkit.basics.random import Random
from rlkit.compiler.choice import STEP, expecting, outlook, slowness
from rlkit.compiler.fingerprint import is_foreign
from rlkit.config.registry import KINDS
from rlkit.config.settings import TOTALS
from rlkit.config.setup import Setup
from rlkit.contracts.game import wording_of
from rlkit.errors import BadInput, Interrupted, RlkitError
from rlkit.grading.aliasing import confuses_best_play
from rlkit.grading.duel import Solution
from rlkit.grading.solver import goal_of, meets, solved, tested
from rlkit.play.agent import untrained
from rlkit.runs.batch import Batch, Report, Watcher, require_room_to_go_on
from rlkit.runs.behaviour import behaviour_of, require_unchanged
from rlkit.runs.commands import code_words, command
from rlkit.runs.run import Run
from rlkit.storage.files import FORMAT
from rlkit.storage.folder import RunFolder, Tables, is_part_of, locked, require_unused
from rlkit.storage.stored_config import stored_setup
from rlkit.training.players import keep_saved_players, with_saved_players

CHANGEABLE = (*TOTALS, "memory_limit", "save_every", "workers")  # on resuming

log = logging.getLogger("rlkit")


def unwatched(*_: object) -> None:
    pass


def _as_columns(blocks: list[tuple[int, dict[str, Any]]]) -> dict[str, Any]:
    sizes = [len(next(iter(columns.values()))) for _, columns in blocks]
    parts = [{"seed": np.full(size, float(seed))} | columns for size, (seed, columns) in zip(sizes, blocks)]
    return {
        name: np.concatenate([part.get(name, np.full(size, np.nan)) for size, part in zip(sizes, parts)])
        for name in dict.fromkeys(itertools.chain(*parts))
    }


def _require_values(setup: Setup) -> None:
    """A learner that returns its values in place of writing them would train on zeros."""
    if is_foreign(setup.classes["learner"]) and setup.classes["learner"].trains:
        agent = untrained(setup.plugins().learner, 0)
        view = agent.look(agent.learner.game.start(Random(0)), 0, False)
        returned: Any = cast(Any, agent.learner).values(agent.memory, view, out := np.full(len(view.moves), np.nan))
        if returned is not None and np.isnan(out).all():
            raise BadInput(f"{type(agent.learner).__name__}.values must write its numbers into `out`, as in out[:] = …")


@contextmanager
def _sound(setup: Setup) -> Iterator[Setup]:
    """The first seed's setup, once its games are tested and solved."""
    setup.require(*KINDS)
    setup = with_saved_players(setup).for_seed(setup.settings.seed)
    if setup.settings.compile is True and not setup.mode:
        log.warning("Numba is not installed, so this runs as plain Python.")
    learner = setup.classes["learner"]
    if learner.trains and learner.has_policy and not setup.classes["exploration"].on_policy:
        log.warning(
            f"exploration={setup.config['exploration']['name']} does not play by the learner's own policy, so a "
            "policy gradient will be biased."
        )
    steps = setup.settings.steps or 10 * (setup.settings.episodes or 0)
    with expecting(mode=setup.mode, seconds=steps * setup.settings.seeds * outlook.get().repeats * STEP * slowness()):
        for game in (setup.game, setup.exam_game):
            tested(game, setup.settings.memory_limit)
        _require_values(setup)
        yield setup


def _in_words(setup: Setup, runs: list[dict[str, Any]]) -> dict[str, Any]:
    """What a verdict needs of the plugins, since a run may be opened without their code."""
    game, names = setup.exam_game, set.intersection(*({*run["metrics"]} for run in runs))
    learner = setup.classes["learner"]
    found: dict[str, Any] = {"wording": wording_of(game) | {"has_policy": learner.has_policy, "trains": learner.trains}}
    means = {name: float(np.array([run["metrics"][name] for run in runs], float).mean()) for name in names}
    found |= {"remark": str(remark)} if (remark := game.remark_on(means)) else {}
    model, solution, *_ = solved(game)
    if model and isinstance(solution, Solution) and not (setup.draws_once and len(runs) > 1):
        has_luck = len(model.target) > model.choices or game.noisy_scores
        found["perfect_play"] = {"score": float(solution.worths[model.start_choice]), "has_luck": bool(has_luck)}
    return found


def _train(setup: Setup, folder: RunFolder | None, watcher: Watcher) -> Run:
    path = folder.path if folder else None
    keep_saved_players(setup, path)
    batch = Batch(setup := setup.at(path), folder)
    runs: list[dict[str, Any]] = []
    in_memory: dict[str, list[Any]] = {"curves": [], "episodes": []}
    with ExitStack() as stack:
        tables = stack.enter_context(closing(Tables(folder.path))) if folder else None

        def take(report: Report) -> None:
            runs.append(report["run"])
            for name, blocks in in_memory.items():
                if not (rows := report[name]):
                    continue
                if tables:
                    tables.add(f"{name}.csv", report["run"]["seed"], rows)
                else:
                    keys = dict.fromkeys(itertools.chain(*rows))
                    columns = {key: np.array([row.get(key) for row in rows], float) for key in keys}
                    blocks.append((report["run"]["seed"], columns))

        batch.run(take, watcher)
        if tables:
            tables.finish()
    goal = goal_of(setup.exam_game)
    if not all(name in run["metrics"] for name in goal for run in runs):  # only an exact grade could tell
        goal = {}
    falls_short = all(run["metrics"].get("regret", 0) > 0 for run in runs)
    if looks_alike := falls_short and confuses_best_play(setup.exam_plugins().learner):
        goal = goal if setup.exam_game.goal or any(meets(goal, run["metrics"]) for run in runs) else {}
    result = {"format": FORMAT, "config": setup.config, "compiled": batch.was_compiled, "goal": goal, "runs": runs}
    result |= {"states_look_alike": True} if looks_alike else {}
    result |= {"opponent": setup.label("opponent")} if setup.player("opponent") else {}
    result |= _in_words(setup, runs)
    if folder:
        folder.conclude(result)
        return Run(setup, result, path)
    columns = {name: _as_columns(blocks) for name, blocks in in_memory.items()}
    return Run(setup, result, None, agent=batch.first_agent, **columns)


def _train_into(setup: Setup, folder: RunFolder, watcher: Watcher) -> Run:
    """The caller holds the folder's lock."""
    behaviour, again = behaviour_of(setup), ["resume", folder.path, *code_words(setup.config)]
    try:
        folder.describe(setup.config, setup.versions(), behaviour)
        (folder.path / "agents").mkdir(exist_ok=True)
        return _train(setup, folder, watcher)
    except KeyboardInterrupt:
        raise Interrupted(f"Interrupted. To go on: {command(*again)}") from None
    except MemoryFull as error:
        more = ["memory_limit=GB"] * (setup.settings.memory_limit is not None)
        raise RlkitError(f"{error}\nTo go on from its last save: {command(*again, *more)}") from None


def train_run(setup: Setup, path: Path | None, watcher: Watcher = unwatched) -> Run:
    with _sound(setup) as setup:
        if path is None:
            return _train(setup, None, watcher)
        with locked(path):
            require_unused(path)
            try:
                return _train_into(setup, RunFolder(path), watcher)
            except Exception as error:
                if not isinstance(error.__context__, MemoryFull):
                    RunFolder(path).discard_if_empty()
                raise


def resume_run(path: Path, given: dict[str, Any], watcher: Watcher = unwatched) -> Run:
    """`given` may raise the budget or the memory limit, and set the number of workers."""
    folder = RunFolder(path)
    folder.config()  # before the lock, which would create the folder
    with locked(path):
        setup = stored_setup(folder, given)
        if is_part_of(folder.config(), setup.config) and folder.is_finished():
            return Run(setup, folder.result() or {}, path)
        if "steps" in given:
            require_room_to_go_on(folder, setup)
        with _sound(setup) as setup:
            if any(path.glob("agents/*.npz")):
                require_unchanged(folder, setup, KINDS, "go on")
            return _train_into(setup, folder, watcher)
