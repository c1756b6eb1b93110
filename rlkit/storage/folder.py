"""A run's folder: who may write it, and where each thing lies."""

import itertools
import re
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

import yaml

from rlkit.errors import BadInput
from rlkit.storage.files import csv_rows, read_json, reading, replacing, write_json, write_text

OURS = ("run.json", "config.yaml", "result.json", "curves.csv", "episodes.csv", "agents", "opponent")
SWEEP_FILES = ("sweep.json", "summary.csv")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"Cannot write to {path}: {error.strerror}. Give another folder with out=DIR.") from error


def new_folder(label: str) -> Path:
    """A folder under outputs/ that no other process has, even one begun in the same second."""
    stem = f"{time.strftime('%Y-%m-%d_%H-%M-%S')}_{re.sub(r'[^A-Za-z0-9_-]', '', label)}"
    with _writing(Path("outputs")):
        Path("outputs").mkdir(exist_ok=True)
        for attempt in itertools.count(1):
            path = Path("outputs", stem if attempt == 1 else f"{stem}_{attempt}")
            try:
                path.mkdir()
            except FileExistsError:
                continue
            break
    return path


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Be the only writer of a folder. The system drops the lock when the process dies."""
    import filelock

    lock = filelock.FileLock(path / ".lock", timeout=0)
    with _writing(path):
        path.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise BadInput(f"Another rlkit process is writing to {path}. Wait for it, or stop it.") from None
    try:
        yield
    finally:
        lock.release()


def require_unused(path: Path) -> None:
    """Refuse a folder in which a new run or sweep would overwrite something."""
    with _writing(path):
        taken = [name for name in (*OURS, *SWEEP_FILES) if (path / name).exists()]
    if "run.json" in taken or "sweep.json" in taken:
        raise BadInput(f"{path} already holds results.\nGive another out=DIR, or go on there with `rlkit resume`.")
    if taken:
        raise BadInput(f"{path} already holds {taken[0]}, which rlkit would overwrite. Give another out=DIR.")


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def agent_file(self, seed: int) -> Path:
        return self.path / "agents" / f"seed-{seed}.npz"

    def describe(self, config: dict[str, Any], versions: dict[str, str]) -> None:
        write_json(self.path / "run.json", {"versions": versions, "config": config})
        write_text(self.path / "config.yaml", yaml.safe_dump(config, sort_keys=False, allow_unicode=True))

    def config(self) -> dict[str, Any]:
        file = self.path / "run.json"
        if not file.exists():
            if (self.path / "sweep.json").exists():
                raise BadInput(f"{self.path} is a sweep. Name one of its jobs, such as {self.path / '0'}.")
            raise BadInput(f"{self.path} is not a run's folder: there is no {file}.")
        with reading(file):
            return dict(read_json(file)["config"])

    def latest_result(self) -> dict[str, Any] | None:
        file = self.path / "result.json"
        if not file.exists():
            return None
        with reading(file):
            result = read_json(file)
            _ = result["goal"], result["config"]["seed"], [run["metrics"]["return"] for run in result["runs"]]
            return result

    def result(self) -> dict[str, Any] | None:
        """None while the run is unfinished, or is being trained on to a larger total."""
        result = self.latest_result()
        return result if result and result["config"] == self.config() else None

    def is_finished(self) -> bool:
        try:
            return self.result() is not None
        except BadInput:
            return False

    def discard_if_empty(self) -> None:
        """After a failure before the first save, leave the folder free for another try."""
        if not any(self.path.glob("agents/*.npz")):
            for file in [*self.path.glob("opponent/**/*.*"), *(self.path / name for name in OURS)]:
                if file.is_file():
                    file.unlink()
            for name in ("opponent/agents", "opponent", "agents"):
                if (self.path / name).is_dir() and not any((self.path / name).iterdir()):
                    (self.path / name).rmdir()


def _number(value: float | None) -> str:
    return "" if value is None else str(value + 0)  # adding 0 turns True into 1


class Tables(ExitStack):
    """curves.csv and episodes.csv, written seed by seed. They appear once all seeds are in."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self.files: dict[str, tuple[IO[bytes], list[str]]] = {}

    def add(self, name: str, seed: int, rows: list[dict[str, Any]]) -> None:
        if name not in self.files:
            columns = list(rows[0])
            self.files[name] = self.enter_context(replacing(self.path / name)), columns
            self.files[name][0].write(csv_rows([["seed", *columns]]))
        file, columns = self.files[name]
        lines = (",".join([str(seed), *[_number(row.get(name)) for name in columns]]) for row in rows)
        file.write("".join(f"{line}\n" for line in lines).encode())
