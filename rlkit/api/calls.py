"""The functions of the Python interface."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from rlkit.api.results import Place, Run, Sweep, Tournament
from rlkit.config.compose import Composer, standard_composer
from rlkit.config.dotted import flat, nested
from rlkit.config.overrides import Word, pairs_of, read_word
from rlkit.config.registry import KINDS
from rlkit.config.request import Request, as_overrides
from rlkit.config.settings import Settings
from rlkit.config.setup import afresh
from rlkit.config.slips import told_plainly
from rlkit.config.text_files import user_path
from rlkit.config.values import completed
from rlkit.display import notebook
from rlkit.display.verdict import live_score
from rlkit.errors import BadInput, RlkitError, did_you_mean
from rlkit.runs import run, trainer
from rlkit.runs.batch import Watcher
from rlkit.sweeps.plan import Job, Plan, is_sweep
from rlkit.sweeps.summary import Summary
from rlkit.tournaments.league import free_folder, hold, is_setting

log = logging.getLogger("rlkit")


def _pairs(overrides: tuple[str, ...], settings: dict[str, Any]) -> list[tuple[str, Any]]:
    return [*pairs_of(overrides), *((key, _plain(key, value)) for key, value in settings.items())]


def _plain(key: str, value: Any) -> Any:
    return str(value) if key in KINDS and isinstance(value, Path) else value


def _composer(config_dir: Place | None) -> Composer:
    return Composer(user_path(config_dir)) if config_dir else standard_composer()


def _request(overrides: tuple[str, ...], settings: dict[str, Any], config_dir: Place | None = None) -> Request:
    pairs = _pairs(overrides, settings)
    for key in (key for key, _ in pairs if key.startswith("hydra")):
        raise BadInput(f"{key} is for the command line. In Python, name the folder with out=.")
    request = Request.of(pairs, _composer(config_dir))
    given = {key.removesuffix(".name") for key in flat(nested(pairs))}
    request.words = [
        word for word in request.words if any(word is own for own in request.typed) or word.key not in given
    ]
    if swept := [word.key for word in request.words if word.is_sweep]:
        raise BadInput(
            f"This experiment is a sweep over {' and '.join(swept)}, and `train` makes one run.\n"
            "Give one value for each, or run all its jobs with rlkit.sweep."
        )
    return request


@contextmanager
def _watched() -> Iterator[Watcher]:
    with notebook.progress_bar() as update:
        yield lambda share, session: update(share, lambda: live_score(session))


@contextmanager
def _observed(path: Path, _plan: Plan, jobs: list[Job]) -> Iterator[Watcher]:
    waiting = list(jobs)

    def watch(share: float, _session: object) -> None:
        while len(waiting) > 1 and (path / waiting[1].folder).exists() and not waiting[0].is_open(path):
            del waiting[0]
        done = len(jobs) - len(waiting)
        update((done + share) / max(len(jobs), 1), lambda: f"job {done + 1:,} of {len(jobs):,}")

    with notebook.progress_bar() as update:
        yield watch if notebook.is_notebook() else trainer.unwatched


def _public(trained: run.Run) -> Run:
    return Run(trained.setup, trained.result, trained.folder, **trained.kept)


def _finished(summary: Summary, temporary: Any = None) -> Sweep:
    failures = [f"Job {row.folder} failed: {row.reason}" for row in summary.others if row.status == "failed"]
    if failures and not summary.ranked:
        raise RlkitError(failures[0])
    for failure in failures:
        log.warning(failure)
    return Sweep(summary, temporary)


@told_plainly
@afresh()
def train(*overrides: str, config_dir: Place | None = None, **settings: Any) -> Run:
    """Train and grade. Files are written only with `out`.

    Give settings as on the command line ("game.heaps=[1,3,5]"), or as keywords. A plugin may be a name, a file,
    a class, an object, or a dict of its `name` and settings. A reward or an encoder may be a function, and a game
    may be an environment or a function that makes one.
    """
    request = _request(overrides, settings, config_dir)
    setup = request.setup()
    out = request.folder(setup, request.pairs) if setup.launch.out else None
    with _watched() as watcher:
        return _public(trainer.train_run(setup, user_path(out) if out else None, watcher))


def _listed(value: Any) -> list[Any] | None:
    if isinstance(value, list | tuple | range | np.ndarray):
        return [each.tolist() if isinstance(each, np.generic | np.ndarray) else each for each in value]
    return None


@told_plainly
@afresh()
def sweep(*overrides: str, config_dir: Place | None = None, **settings: Any) -> Sweep:
    """Run every combination of the values that have commas ("gamma=0.5,0.9") or stand in a list (gamma=[0.5, 0.9])."""
    from rlkit.sweeps.sweep import start_sweep

    words = [read_word(word) for word in overrides]
    for key, value in settings.items():
        values = None if key == "show" else _listed(value)
        own = [_plain(key, each) for each in ([value] if values is None else values)]
        words.append(Word(key, own, as_overrides([(key, value)])[0], values is not None))
    is_placed = any(word.key in ("out", "hydra.sweep.dir") and any(word.values) for word in words)
    temporary = None if is_placed else tempfile.TemporaryDirectory(prefix="rlkit-", ignore_cleanup_errors=True)
    words += [Word("out", [temporary.name], "out")] if temporary else []
    request = Request(words, _composer(config_dir), multirun=True)
    return _finished(start_sweep(request, list(overrides), _observed), temporary)


def _code(given: dict[str, Any]) -> dict[str, list[Any]]:
    """Takes the plugins out of what was given for a sweep."""
    return {kind: _listed(value := given.pop(kind)) or [value] for kind in KINDS if kind in given}


@told_plainly
@afresh()
def load(folder: Place, *overrides: str, **plugins: Any) -> Any:
    """Open a saved `Run`, or with `seed=N` one of its other seeds; or a `Sweep`.

    No code runs unless it is given again, as in `game=MyGame` or `encoder="mine.py"`.
    """
    path, given = user_path(folder), nested(_pairs(overrides, plugins))
    if not is_sweep(path):
        return Run.open(path, given)
    from rlkit.sweeps.sweep import matched

    code = _code(given)
    for key in given:
        raise BadInput(f"{path} is a sweep, which takes no {key}. For one seed of a job, use its `job(NAME, seed)`.")
    return Sweep(Summary(path, matched(Plan.read(path).jobs, code)))


@told_plainly
@afresh()
def resume(folder: Place, *overrides: str, **settings: Any) -> Any:
    """Finish a `Run` or a `Sweep`, or with `steps` or `episodes` train on to that total."""
    path, given = user_path(folder), nested(_pairs(overrides, settings))
    for key in given.keys() - {*trainer.CHANGEABLE, *KINDS}:
        raise BadInput(f"{key} is part of the saved run. `resume` takes {', '.join(trainer.CHANGEABLE)}.")
    if not is_sweep(path):
        with _watched() as watcher:
            return _public(trainer.resume_run(path, completed(Settings, given), watcher))
    from rlkit.sweeps.sweep import resume_sweep

    code, request = _code(given), Request([], standard_composer(), multirun=True)
    return _finished(resume_sweep(path, request, completed(Settings, given), code, _observed))


@told_plainly
@afresh()
def tournament(*players: run.Run | Place, **settings: Any) -> Tournament:
    """Everyone against everyone; in a game for one, the same exam for all. Files are written only with `out`.

    A player is a `Run`, a run's folder or a baseline's name, with any settings after colons: "minimax:depth=4".
    """
    words = [each for each in players if isinstance(each, str) and is_setting(each)]
    given = nested(_pairs(tuple(words), settings))
    folder = free_folder(given)
    with notebook.progress_bar() as update:
        league = hold([each for each in players if each not in words], given, lambda share: update(share, str))
    if folder:
        league.save(folder)
    return Tournament(league, folder)


@told_plainly
@afresh()
def make(kind: str, *overrides: str, **settings: Any) -> Any:
    """The plugin of that kind which `train` would use with these settings."""
    if kind not in KINDS:
        raise BadInput(f"There is no kind of plugin named '{kind}'. {did_you_mean(kind, KINDS)}")
    plugins = (setup := _request(overrides, settings).setup()).for_seed(setup.settings.seed).plugins()
    return plugins.learner.encoder if kind == "encoder" else getattr(plugins, kind)


@afresh()
def check(plugin: Any, *overrides: str) -> None:
    """Test a plugin against its contract. Raises AssertionError with the fixes."""
    from rlkit.checks.run import findings

    if failures := [str(finding) for finding in findings(plugin, _pairs(overrides, {})) if finding.failed]:
        raise AssertionError("\n".join(failures))
