"""The jobs of a sweep, and sweep.json, which lists them."""

import itertools
import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from hydra.core.override_parser.types import Glob
from omegaconf import DictConfig

from rlkit.config.compose import Composer, experiment_words
from rlkit.config.overrides import MOST_JOBS, Word
from rlkit.config.presets import GROUPS
from rlkit.config.resolver import Resolver, require_fit
from rlkit.config.setup import Setup
from rlkit.config.values import typed
from rlkit.errors import BadInput, Misfit
from rlkit.runs.batch import require_room_to_go_on
from rlkit.runs.run import setup_from
from rlkit.runs.trainer import CHANGEABLE, saved_opponent
from rlkit.storage.files import read_json, reading, write_json
from rlkit.storage.folder import RunFolder, is_part_of

NOT_USED = "–"  # a swept setting that the job's plugins do not have


class Job(NamedTuple):
    varied: dict[str, str]
    config: dict[str, Any] | None
    skipped: str | None = None  # why it cannot work

    @property
    def budget(self) -> dict[str, Any]:
        return {name: (self.config or {}).get(name) for name in ("steps", "episodes", "overtime")}

    def is_ahead_of(self, stored: dict[str, Any]) -> bool:
        """Whether the plan's budget has been raised since the job's folder got its config."""
        wanted = {name: total for name, total in self.budget.items() if total is not None and name != "overtime"}
        return any(stored[name] is None or stored[name] < total for name, total in wanted.items())

    def require_own(self, folder: RunFolder) -> None:
        """A job's folder may have been trained on by itself, but must not hold another run."""
        fixed = {key: value for key, value in (self.config or {}).items() if key not in (*CHANGEABLE, "overtime")}
        if (folder.path / "run.json").exists() and not is_part_of(fixed, folder.config()):
            raise BadInput(f"{folder.path} holds another run than this job. Move it away, and resume the sweep.")

    def result(self, path: Path) -> dict[str, Any] | None:
        """None while the job is unfinished."""
        self.require_own(RunFolder(path))
        result = RunFolder(path).result()
        return result if result and not self.is_ahead_of(result["config"]) else None

    def is_done(self, path: Path) -> bool:
        try:
            return self.result(path) is not None
        except BadInput:  # a damaged result is made anew
            return False


class Plan(NamedTuple):
    jobs: list[Job]  # each has its number as the name of its folder
    question: str | None
    show: list[str]

    def write(self, path: Path) -> None:
        write_json(path / "sweep.json", self._asdict() | {"jobs": [job._asdict() for job in self.jobs]})

    @classmethod
    def read(cls, path: Path) -> "Plan":
        with reading(path / "sweep.json"):
            stored = read_json(path / "sweep.json")
            return cls([Job(**job) for job in stored["jobs"]], stored["question"], stored["show"])


def raise_budget(path: Path, changes: dict[str, Any]) -> None:
    """Check `changes` against every job, and put a new budget into the plan before any job sees it."""
    old, jobs = Plan.read(path), []
    for number, job in enumerate(old.jobs):
        if job.config and (setup := setup_from(job.config, changes)).classes["learner"].trains and "steps" in changes:
            if job.varied.keys() & {"steps", "episodes"}:
                raise BadInput("This sweep compares budgets, so it cannot be given one. Resume its jobs one by one.")
            require_room_to_go_on(RunFolder(path / str(number)), setup)
            job = job._replace(config=job.config | {name: setup.config[name] for name in job.budget})
        jobs.append(job)
    old._replace(jobs=jobs).write(path)


def is_sweep(path: Path) -> bool:
    return (path / "sweep.json").exists()


def with_experiment(words: list[Word], master: DictConfig) -> list[Word]:
    """The experiment's swept settings, and on top of them what was typed."""
    return list({word.key: word for word in [*experiment_words(master), *words]}.values())


def _values(word: Word, composer: Composer) -> list[Any]:
    values = word.values
    if values and isinstance(values[0], Glob):
        values = values[0].filter(composer.options(word.key)) if word.key in GROUPS else []
    if not values:
        raise BadInput(f"{word.text} gives no list of values to sweep over. Write them out, as in gamma=0.5,0.9")
    return values


def combinations(words: list[Word], composer: Composer) -> Iterator[list[tuple[str, Any]]]:
    values = [_values(word, composer) for word in words]
    if (count := math.prod(map(len, values))) > MOST_JOBS:
        raise BadInput(f"This sweep has {count:,} jobs, and the limit is {MOST_JOBS:,}. For many seeds use seeds=N.")
    for chosen in itertools.product(*values):
        yield [(word.key, value) for word, value in zip(words, chosen)]


def label(value: Any) -> str:
    return value if isinstance(value, str) else typed(value).removesuffix(".0")  # 2e7 is a float


def plan(words: list[Word], composer: Composer) -> tuple[Plan, Setup]:
    """Every job, checked; and the first one's setup. A setting applies to the jobs whose plugins have it."""
    swept = {word.key for word in words if word.is_sweep}
    if "out" in swept or "workers" in swept:
        raise BadInput("out and workers hold for the whole sweep, and cannot be swept.")
    jobs: dict[str, Job] = {}
    unused: dict[str, BadInput] | None = None
    first: Setup | None = None
    for pairs in combinations(words, composer):
        resolver = Resolver(composer.said(pairs), partial_ok=True, trusted=True)
        setup, config, reason = None, None, None
        try:
            setup = resolver.setup()
            require_fit(setup)
            saved_opponent(setup)
        except Misfit as error:
            reason = str(error).partition("\n")[0]
        else:
            config, first = setup.config, first or setup
        varied = {key: NOT_USED if key in resolver.ignored else label(value) for key, value in pairs if key in swept}
        jobs.setdefault(json.dumps([varied, setup and setup.config]), Job(varied, config, reason))
        unused = {key: error for key, error in resolver.ignored.items() if unused is None or key in unused}
    if unused:
        raise next(iter(unused.values()))
    if first is None:
        raise BadInput(f"No job of this sweep can work. {next(iter(jobs.values())).skipped}")
    return Plan(list(jobs.values()), first.launch.question, first.launch.show), first
