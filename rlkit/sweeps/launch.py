"""Hands a sweep's jobs to Hydra's launchers and sweepers."""

import copy
import dataclasses
import multiprocessing
import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hydra.core.plugins import Plugins
from hydra.types import HydraContext, RunMode
from omegaconf import DictConfig, OmegaConf, open_dict, read_write

from rlkit.compiler.choice import repeating
from rlkit.config.hydra_internals import ConfigLoaderImpl
from rlkit.config.registry import KINDS
from rlkit.config.request import Request, callbacks_of, escaped, fill
from rlkit.config.sections import is_code
from rlkit.errors import BadInput, RlkitError
from rlkit.runs.batch import Watcher
from rlkit.runs.signals import interruptible
from rlkit.sweeps.cluster import submit
from rlkit.sweeps.jobs import DIED, RUNNING, Worker
from rlkit.sweeps.plan import Job, Plan
from rlkit.sweeps.planning import proposed

SAVING_SECONDS = 0.6  # for other processes to save, before their launcher ends them


class JobLoader(ConfigLoaderImpl):
    """A job's config comes from the plan. To have Hydra compose one would take longer than most jobs."""

    def __init__(self, request: Request, path: Path) -> None:
        super().__init__(request.composer.search_path)
        self.request, self.path = request, path

    def load_sweep_config(self, master_config: DictConfig, sweep_overrides: list[str]) -> DictConfig:
        config, (key, _, folder) = copy.deepcopy(master_config), "".join(sweep_overrides[:1]).partition("=")
        folder = folder if key == "folder" else proposed(self.request, self.path, list(sweep_overrides)).folder
        for number, job in enumerate(Plan.read(self.path).jobs if config.hydra.callbacks else ()):
            if job.folder == folder:
                fill(config, escaped(job.config or {}), job.overrides, number)
        with read_write(config.hydra):
            config.hydra.sweep.subdir = escaped(folder)
        return config


@contextmanager
def hydra_terms(request: Request, path: Path, plan: Plan) -> Iterator[dict[str, Any]]:
    """What Hydra's plugins are set up with, between the callbacks that frame a multirun."""
    config, first = copy.deepcopy(request.master), next((job for job in plan.jobs if job.config), None)
    if first and first.config:  # so that a launcher's and a callback's own settings can refer to them
        fill(config, escaped(first.config), [word.text for word in request.words], 0)
    with open_dict(config):
        config.hydra.mode, config.hydra.sweep.dir = RunMode.MULTIRUN, escaped(path)
    callbacks = callbacks_of(config)
    callbacks.on_multirun_start(config=config, config_name="config")
    with interruptible(_let_children_save):
        yield {"config": config, "hydra_context": HydraContext(JobLoader(request, path), callbacks)}
    callbacks.on_multirun_end(config=config, config_name="config")


def _let_children_save() -> bool:
    children = [child.pid for child in multiprocessing.active_children() if child.pid]
    for child in children:
        os.kill(child, signal.SIGINT)
    time.sleep(SAVING_SECONDS if children else 0)
    return False


def launch(jobs: list[Job], worker: Worker, terms: dict[str, Any], watcher: Watcher) -> None:
    """`watcher` can follow only jobs that run in this process."""
    target = str(terms["config"].hydra.launcher._target_)
    if not jobs or (target.endswith(".BasicLauncher") and not terms["config"].hydra.callbacks):
        with repeating(len(jobs)):
            for job in jobs:
                worker.do(job, watcher)
        return
    if target.endswith(".LocalLauncher"):
        worker = dataclasses.replace(worker, given={"workers": 1} | worker.given)
    launcher = Plugins.instance().instantiate_launcher(task_function=worker.task, **terms)
    (submit if ".hydra_submitit_launcher." in target else _outliving_workers)(launcher, jobs, worker)


def _outliving_workers(launcher: Any, waiting: list[Job], worker: Worker) -> None:
    """One dead process takes a launcher's others with it. So each job that was running is tried again alone."""

    def crash_of(jobs: list[Job]) -> Exception | None:
        worker.clear(jobs)
        try:
            for result in launcher.launch([[f"folder={job.folder}"] for job in jobs], initial_job_idx=0):
                _ = result.return_value  # raises what went wrong outside the job itself
        except Exception as error:
            return error
        return None

    while waiting and (error := crash_of(waiting)):
        for job in [job for job in waiting if (worker.path / job.folder / RUNNING).exists()]:
            if again := crash_of([job]):
                worker.fail(job, f"{DIED}\n\n{again}\n")
        if len(left := [job for job in waiting if job.is_open(worker.path)]) == len(waiting):
            cause = str(error).strip().partition("\n")[0] or repr(error)
            raise RlkitError(f"The launcher failed: {cause}") from error
        waiting = left


def direction_of(request: Request, show: list[str]) -> str:
    """The way in which the table ranks. A sweeper that has a `direction` is given it."""
    wanted = "minimize" if "".join(show).startswith("-") else "maximize"
    if any(word.key == "hydra.sweeper.direction" and word.values != [wanted] for word in request.typed):
        raise BadInput(f"The sweeper must {wanted} the metric that ranks the table. To change that, give show=[-NAME].")
    return wanted


def optimise(request: Request, worker: Worker, terms: dict[str, Any], show: list[str]) -> None:
    """Let a sweeper such as Optuna's propose jobs. With a seed it proposes the same again, which is how it resumes."""
    own, code = terms["config"].hydra.sweeper, {key: value for key, value in request.fixed if key in KINDS}
    worker = dataclasses.replace(
        worker, given=worker.given | {kind: code[kind] for kind in code if is_code(code[kind])}
    )
    with read_write(terms["config"].hydra):
        if "direction" in own:
            own.direction = direction = direction_of(request, show)
            worker = dataclasses.replace(worker, minimises=direction == "minimize")
        if OmegaConf.select(own, "sampler.seed", default=0) is None:
            own.sampler.seed = 0
        if own.get("params"):  # what is typed without a choice replaces an experiment's
            own.params = {
                key: own.params[key] for key in own.params if key in {w.key for w in request.words if w.is_sweep}
            }
    sweeper = Plugins.instance().instantiate_sweeper(task_function=worker.task, **terms)
    sweeper.sweep(arguments=[word.text for word in request.typed if word.is_sweep])
