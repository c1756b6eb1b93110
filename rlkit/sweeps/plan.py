"""The jobs of a sweep, and sweep.json, which lists them."""

from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from rlkit.config.absent import missing
from rlkit.config.registry import registry
from rlkit.config.settings import BUDGET, TOTALS
from rlkit.config.setup import Setup
from rlkit.contracts.game_tools import code_named_by
from rlkit.errors import BadInput
from rlkit.runs.batch import require_room_to_go_on
from rlkit.runs.trainer import CHANGEABLE
from rlkit.storage.files import json_text, read_json, reading, write_text
from rlkit.storage.folder import SWEEP_FILES, RunFolder, is_part_of
from rlkit.storage.stored_config import setup_from

FAILURE = "error.txt"


class Job(NamedTuple):
    varied: dict[str, str]
    config: dict[str, Any] | None
    skipped: str | None  # why it cannot work
    folder: str  # within the sweep's
    overrides: list[str]

    @property
    def budget(self) -> dict[str, Any]:
        return {name: (self.config or {}).get(name) for name in BUDGET}

    def is_ahead_of(self, stored: dict[str, Any]) -> bool:
        """Whether the plan's budget has been raised since the job's folder got its config."""
        wanted = {name: total for name in TOTALS if (total := self.budget[name]) is not None}
        return any(stored[name] is None or stored[name] < total for name, total in wanted.items())

    def require_own(self, folder: RunFolder) -> None:
        """A job's folder may have been trained on by itself, but must not hold another run."""
        fixed = {key: value for key, value in (self.config or {}).items() if key not in (*CHANGEABLE, *BUDGET)}
        if (folder.path / "run.json").exists() and not is_part_of(fixed, folder.config()):
            raise BadInput(f"{folder.path} holds another run than this job. Move it away, and resume the sweep.")

    def result(self, sweep: Path) -> dict[str, Any] | None:
        """None while the job is unfinished."""
        self.require_own(folder := RunFolder(sweep / self.folder))
        result = folder.result()
        return result if result and not self.is_ahead_of(result["config"]) else None

    def is_done(self, sweep: Path) -> bool:
        try:
            return self.result(sweep) is not None
        except BadInput:  # a damaged result is made anew
            return False

    def is_open(self, sweep: Path) -> bool:
        return not ((sweep / self.folder / FAILURE).exists() or self.is_done(sweep))


class Plan(NamedTuple):
    jobs: list[Job]
    question: str | None
    show: list[str]
    proposing: list[str] | None = None  # the command's words, while an optimising sweeper has more to propose
    answer: str | None = None  # a template

    def checked(self) -> "Plan":
        taken, above = {PurePosixPath(name) for name in SWEEP_FILES}, {PurePosixPath()}
        for folder in (PurePosixPath(job.folder.replace("\\", "/")) for job in self.jobs):
            is_outside = Path(folder).anchor or ".." in folder.parts
            if is_outside or folder in above or not taken.isdisjoint([folder, *folder.parents]):
                raise BadInput(
                    f"Each job needs a folder of its own within the sweep's, and '{folder}' is none.\n"
                    "Put ${hydra.job.num} or ${hydra.job.override_dirname} into hydra.sweep.subdir."
                )
            taken.add(folder)
            above.update(folder.parents)
        return self

    def names(self, kind: str) -> list[str]:
        """Of its jobs' plugins of that kind."""
        return list(dict.fromkeys(job.config[kind]["name"] for job in self.jobs if job.config))

    def write(self, path: Path) -> None:
        write_text(path / "sweep.json", json_text(self._asdict() | {"jobs": [job._asdict() for job in self.jobs]}))

    @classmethod
    def read(cls, path: Path) -> "Plan":
        with reading(path / "sweep.json"):
            stored = read_json(path / "sweep.json")
            jobs = [Job(**{"folder": str(number), "overrides": []} | job) for number, job in enumerate(stored["jobs"])]
            return cls(
                jobs, stored["question"], stored["show"], stored.get("proposing"), stored.get("answer")
            ).checked()


def _require_code(path: Path, plan: Plan, setup: Setup) -> None:
    """Without it, a job that was finished would now count as failed."""
    own = {kind: [name for name in plan.names(kind) if name not in registry().names(kind)] for kind in setup.absent}
    if names := {kind: ",".join(each) for kind, each in own.items()}:
        raise missing(names, path, "")
    if not setup.trusted and (name := code_named_by(setup.game)):
        raise BadInput(f"To train on, give the game again: this sweep's has game.{name}={setup.config['game'][name]}.")


def raise_budget(path: Path, changes: dict[str, Any], brought: dict[str, dict[str, Any]]) -> None:
    """Check `changes` against every job, and put a new budget into the plan before any job sees it."""
    old, jobs = Plan.read(path), []
    for job in old.jobs:
        setup = setup_from(job.config, changes | brought[job.folder]) if job.config else None
        if job.config and setup and setup.classes["learner"].trains and "steps" in changes:
            _require_code(path, old, setup)
            if not job.varied.keys().isdisjoint(TOTALS):
                raise BadInput("This sweep compares budgets, so it cannot be given one. Resume its jobs one by one.")
            if old.proposing:
                raise BadInput("This sweep's sweeper has not finished. Resume it first without a new budget.")
            require_room_to_go_on(RunFolder(path / job.folder), setup)
            job = job._replace(config=job.config | {name: setup.config[name] for name in BUDGET})
        jobs.append(job)
    old._replace(jobs=jobs).write(path)


def is_sweep(path: Path) -> bool:
    return (path / "sweep.json").exists()
