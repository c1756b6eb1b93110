"""One job of a sweep, in whichever process a launcher gives it."""

import itertools
import traceback
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock
from hydra.core.hydra_config import HydraConfig

from rlkit.compiler.fingerprint import sources_fixed
from rlkit.config import user_files
from rlkit.config.registry import KINDS
from rlkit.config.slips import slip_in
from rlkit.errors import RlkitError
from rlkit.runs import trainer
from rlkit.runs.batch import Watcher
from rlkit.storage.files import write_text, writing
from rlkit.storage.folder import RunFolder
from rlkit.storage.stored_config import setup_from
from rlkit.sweeps.plan import FAILURE, Job, Plan
from rlkit.sweeps.summary import merit

DIED = "Its process died: it crashed, or was ended from outside, as for taking too much memory."
RUNNING = ".running"  # it outlives a process that dies


@dataclass(frozen=True)
class Worker:
    """Picklable, so that launchers can send it to other processes and machines."""

    path: Path
    given: dict[str, Any]  # as for `resume`, but the budget is the plan's
    is_typed: bool  # the plan comes from this very command, so its jobs may name code
    brought: dict[str, dict[str, Any]]  # for a job's folder: the plugins that were given as code
    minimises: bool = False  # the sweeper does

    def _train(self, folder: Path, job: Job, watcher: Watcher) -> None:
        assert job.config
        given = {kind: job.config[kind] for kind in KINDS if self.is_typed} | self.given
        given |= self.brought.get(job.folder, {})
        if (folder / "run.json").exists():
            job.require_own(RunFolder(folder))
            trainer.resume_run(
                folder, given | (job.budget if job.is_ahead_of(RunFolder(folder).config()) else {}), watcher
            )
        else:
            trainer.train_run(setup_from(job.config, given), folder, watcher)

    def do(self, job: Job, watcher: Watcher = trainer.unwatched) -> None:
        """A failure is noted in the job's folder, and does not stop the others."""
        folder = self.path / job.folder
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self.clear([job])
            (folder / RUNNING).touch()
            with sources_fixed():
                self._train(folder, job, watcher)
        except Exception as error:
            if told := str(error) if isinstance(error, RlkitError) else " ".join((slip_in(error) or "").split()):
                self.fail(job, f"{told}\n")
            else:
                self.fail(job, f"{type(error).__name__}: {error}\n\n{traceback.format_exc()}")
        finally:
            with suppress(OSError):
                (folder / RUNNING).unlink()

    def clear(self, jobs: list[Job]) -> None:
        """Forget how they ended the last time."""
        for job, name in itertools.product(jobs, (RUNNING, FAILURE)):
            (self.path / job.folder / name).unlink(missing_ok=True)

    def fail(self, job: Job, text: str) -> None:
        with writing(folder := self.path / job.folder):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / RUNNING).unlink(missing_ok=True)
        write_text(folder / FAILURE, text)

    def task(self, _config: object) -> float:
        """Hydra's task function. It returns the metric that ranks the table, with the sign that the sweeper needs."""
        user_files.forget()  # a launcher may keep its processes for the next sweep, and a file may change by then
        plan = Plan.read(self.path)
        job = next(job for job in plan.jobs if job.folder == HydraConfig.get().sweep.subdir)
        if job.config:
            with FileLock(self.path / job.folder / ".turn"):  # a sweeper may propose one job twice at once
                self.do(job)
        return merit(job, self.path, plan.show) * (-1 if self.minimises else 1)
