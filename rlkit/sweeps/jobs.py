"""One job of a sweep, in whichever process a launcher gives it."""

import math
import statistics
import traceback
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hydra.core.hydra_config import HydraConfig

from rlkit.compiler.fingerprint import sources_fixed
from rlkit.config.compose import composer_for
from rlkit.config.overrides import read_word, single_value
from rlkit.config.resolver import resolve
from rlkit.errors import RlkitError
from rlkit.runs import trainer
from rlkit.runs.batch import Watcher
from rlkit.runs.run import Run, score_name, setup_from
from rlkit.storage.files import write_text, writing
from rlkit.storage.folder import RunFolder
from rlkit.sweeps.plan import Job, Plan

FAILURE = "error.txt"
DIED = "Its process died: it crashed, or was ended from outside, as for taking too much memory."
RUNNING = ".running"  # it outlives a process that dies


@dataclass(frozen=True)
class Worker:
    """Picklable, so that launchers can send it to other processes and machines."""

    path: Path
    given: dict[str, Any]  # as for `resume`, but the budget is the plan's
    trusted: bool  # the plan comes from this very command, not from an earlier one's file
    config_dir: Path | None = None

    def _train(self, folder: Path, job: Job, watcher: Watcher) -> Run:
        if (folder / "run.json").exists():
            job.require_own(RunFolder(folder))
            budget = job.budget if job.is_ahead_of(RunFolder(folder).config()) else {}
            return trainer.resume_run(folder, self.given | budget, watcher, self.trusted)
        return trainer.train_run(setup_from(job.config or {}, self.given, self.trusted), folder, watcher)

    def do(self, number: int, job: Job, watcher: Watcher = trainer.unwatched) -> float:
        """The job's mean score. A failure is noted in the job's folder, and does not stop the others."""
        folder = self.path / str(number)
        try:
            folder.mkdir(exist_ok=True)
            (folder / RUNNING).touch()
            (folder / FAILURE).unlink(missing_ok=True)
            with sources_fixed():
                run = self._train(folder, job, watcher)
        except Exception as error:
            summary = str(error) if isinstance(error, RlkitError) else f"{type(error).__name__}: {error}"
            details = "" if isinstance(error, RlkitError) else f"\n{traceback.format_exc()}"
            self.fail(number, f"{summary}\n{details}")
            return math.nan
        finally:
            with suppress(OSError):
                (folder / RUNNING).unlink()
        return statistics.fmean(each["metrics"][score_name(run.result)] for each in run.runs)

    def fail(self, number: int, text: str) -> None:
        folder = self.path / str(number)
        with writing(folder):
            folder.mkdir(exist_ok=True)
            (folder / RUNNING).unlink(missing_ok=True)
        write_text(folder / FAILURE, text)

    def planned(self, _config: object) -> float:
        """Hydra's task function for a job that the plan lists."""
        number = int(HydraConfig.get().overrides.task[0].partition("=")[2])
        return self.do(number, Plan.read(self.path).jobs[number])

    def proposed(self, _config: object) -> float:
        """Hydra's task function for a job that an optimising sweeper has thought of."""
        hydra = HydraConfig.get()
        pairs = [(word.key, single_value(word)) for word in map(read_word, hydra.overrides.task)]
        return self.do(hydra.job.num, Job({}, resolve(composer_for(self.config_dir).said(pairs)).config))
