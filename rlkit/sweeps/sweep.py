"""Starts a sweep, or takes a saved one to its end. Nothing here prints."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from rlkit.config.registry import KINDS, registry
from rlkit.config.request import Request
from rlkit.config.sections import is_code, section_from
from rlkit.config.settings import BUDGET
from rlkit.config.text_files import user_path
from rlkit.runs.batch import Watcher
from rlkit.runs.trainer import unwatched
from rlkit.storage.folder import locked, new_folder, require_empty, require_unused
from rlkit.sweeps import launch, planning
from rlkit.sweeps.jobs import Worker
from rlkit.sweeps.plan import Job, Plan, raise_budget
from rlkit.sweeps.summary import Summary

Observer = Callable[[Path, Plan, list[Job]], AbstractContextManager[Watcher]]  # is told the jobs that are left


def _unobserved(*_: object) -> AbstractContextManager[Watcher]:
    return nullcontext(unwatched)


def _finish(path: Path, plan: Plan, request: Request, worker: Worker, observer: Observer) -> Summary:
    """The caller holds the folder's lock."""
    jobs = [job for job in plan.jobs if job.config and not job.is_done(path)]
    with observer(path, plan, jobs) as watcher, launch.hydra_terms(request, worker.path, plan) as terms:
        launch.launch(jobs, worker, terms, watcher)
        if plan.proposing is not None and not request.is_grid:
            launch.optimise(request, worker, terms, plan.show)
            Plan.read(path)._replace(proposing=None).write(path)
    summary = Summary(path, worker.brought)
    summary.write_csv()
    return summary


def start_sweep(request: Request, words: list[str], observer: Observer = _unobserved) -> Summary:
    """`words` are the command's own. An optimising sweeper needs them again to resume."""
    jobs, first, brought = [], None, {}
    for planned in planning.grid(request) if request.is_grid else [planning.unswept(request)]:
        jobs.append(planned.job)
        brought[planned.job.folder] = {key: value for key, value in planned.pairs if key in KINDS and is_code(value)}
        first = first or (planned if planned.setup else None)
    assert first and first.setup
    own, out = first.setup.launch, request.folder(first.setup, first.pairs)
    launch.direction_of(request, own.show)
    plan = Plan(
        jobs if request.is_grid else [], own.question, own.show, None if request.is_grid else words, own.answer
    ).checked()
    path = user_path(out) if out else new_folder(str(dict(first.pairs).get("experiment", "sweep")))
    with locked(path):
        require_unused(path)
        for job in plan.jobs:
            require_empty(path / job.folder)
        plan.write(path)
        given = {"workers": own.workers} if own.workers else {}
        return _finish(path, plan, request, Worker(path.resolve(), given, True, brought), observer)


def matched(jobs: list[Job], code: dict[str, list[Any]]) -> dict[str, dict[str, Any]]:
    """For each job's folder, which of the plugins that were given again as `code` are its own."""
    brought: dict[str, dict[str, Any]] = {job.folder: {} for job in jobs}
    for kind, given in code.items():
        names = [section_from(kind, each)[0]["name"] for each in given]
        own = {job.folder: job.config[kind]["name"] for job in jobs if job.config}
        absent = {*own.values()} - {*registry().names(kind)}
        for folder, name in own.items():
            if names.count(name) == 1 or ({name} == absent and len(given) == 1):
                brought[folder][kind] = given[names.index(name) if name in names else 0]
    return brought


def resume_sweep(
    path: Path, request: Request, changes: dict[str, Any], code: dict[str, list[Any]], observer: Observer = _unobserved
) -> Summary:
    """`request` brings the launcher, and the sweeper if it is to go on."""
    with locked(path):
        brought = matched(Plan.read(path).jobs, code)
        if changes:
            raise_budget(path, changes, brought)
        given, plan = {name: value for name, value in changes.items() if name not in BUDGET}, Plan.read(path)
        worker = Worker(path.resolve(), given, False, brought)
        return _finish(path, plan, request, worker, observer)
