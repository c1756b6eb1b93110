"""Hands a sweep's jobs to Hydra's launchers and sweepers."""

import copy
import dataclasses
import multiprocessing
import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hydra._internal.callbacks import Callbacks
from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra.core.plugins import Plugins
from hydra.types import HydraContext, RunMode
from omegaconf import DictConfig, open_dict, read_write

from rlkit.config.compose import Composer
from rlkit.errors import RlkitError
from rlkit.runs.batch import Watcher
from rlkit.runs.signals import interruptible
from rlkit.sweeps.cluster import submit
from rlkit.sweeps.jobs import DIED, FAILURE, RUNNING, Worker
from rlkit.sweeps.plan import Job

SAVING_SECONDS = 0.6  # for other processes to save, before their launcher ends them


class JobLoader(ConfigLoaderImpl):
    """A job settles its own config, so Hydra need not compose one for it, which takes longer than most jobs."""

    def load_sweep_config(self, master_config: DictConfig, sweep_overrides: list[str]) -> DictConfig:
        config = copy.deepcopy(master_config)
        with read_write(config.hydra):
            config.hydra.overrides.task = [word.replace("${", r"\${") for word in sweep_overrides]
        return config


def is_grid(master: DictConfig) -> bool:
    return str(master.hydra.sweeper._target_).endswith(".BasicSweeper")


@contextmanager
def _running(master: DictConfig, composer: Composer, path: Path) -> Iterator[dict[str, Any]]:
    """What Hydra's plugins are set up with, between the callbacks that frame a multirun."""
    config = copy.deepcopy(master)
    with open_dict(config):
        config.hydra.mode = RunMode.MULTIRUN
        config.hydra.sweep.dir, config.hydra.sweep.subdir = str(path).replace("${", r"\${"), "."
    callbacks = Callbacks(config)
    callbacks.on_multirun_start(config=config, config_name="config")
    with interruptible(_let_children_save):
        yield {"config": config, "hydra_context": HydraContext(JobLoader(composer.search_path), callbacks)}
    callbacks.on_multirun_end(config=config, config_name="config")


def _let_children_save() -> bool:
    children = [child.pid for child in multiprocessing.active_children() if child.pid]
    for child in children:
        os.kill(child, signal.SIGINT)
    time.sleep(SAVING_SECONDS if children else 0)
    return False


def launch(
    jobs: dict[int, Job], worker: Worker, master: DictConfig, composer: Composer, watch: Callable[[int], Watcher]
) -> None:
    """Run the planned jobs, given by number. `watch` can follow only those that run in this process."""
    target = str(master.hydra.launcher._target_)
    with _running(master, composer, worker.path) as terms:
        if target.endswith(".BasicLauncher") and not master.hydra.callbacks:
            for number, job in jobs.items():
                worker.do(number, job, watch(number))
            return
        if ".hydra_submitit_launcher." not in target:
            _outliving_workers(
                Plugins.instance().instantiate_launcher(task_function=worker.planned, **terms), jobs, worker
            )
            return
        if target.endswith(".LocalLauncher"):
            worker = dataclasses.replace(worker, given={"workers": 1} | worker.given)
        submit(Plugins.instance().instantiate_launcher(task_function=worker.planned, **terms), list(jobs), worker)


def _outliving_workers(launcher: Any, jobs: dict[int, Job], worker: Worker) -> None:
    """One dead process takes a launcher's others with it. So each job that was running is tried again alone."""

    def crash_of(numbers: list[int]) -> Exception | None:
        for number in numbers:
            (worker.path / str(number) / RUNNING).unlink(missing_ok=True)
            (worker.path / str(number) / FAILURE).unlink(missing_ok=True)
        try:
            for result in launcher.launch([[f"job={number}"] for number in numbers], initial_job_idx=0):
                _ = result.return_value  # raises what went wrong outside the job itself
        except Exception as error:
            return error
        return None

    def is_open(number: int) -> bool:
        folder = worker.path / str(number)
        return not ((folder / FAILURE).exists() or jobs[number].is_done(folder))

    waiting = list(jobs)
    while waiting and (error := crash_of(waiting)):
        suspects = [number for number in waiting if (worker.path / str(number) / RUNNING).exists()]
        for number in suspects:
            if again := crash_of([number]):
                worker.fail(number, f"{DIED}\n\n{again}\n")
        left = list(filter(is_open, waiting))
        if len(left) == len(waiting):
            raise RlkitError(
                f"The launcher failed: {str(error).strip().partition(chr(10))[0] or repr(error)}"
            ) from error
        waiting = left


def optimise(words: list[str], worker: Worker, master: DictConfig, composer: Composer) -> None:
    """Let a sweeper such as Optuna's propose the jobs, from the scores of earlier ones."""
    with _running(master, composer, worker.path) as terms:
        Plugins.instance().instantiate_sweeper(task_function=worker.proposed, **terms).sweep(arguments=words)
