"""A run's folder: who may write it, and where each thing lies."""

import itertools
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import yaml

from rlkit.errors import BadInput
from rlkit.storage.files import as_stored, csv_rows, json_text, read_json, reading, replacing, write_text, writing

FOLDERS = ("agents", "agents-to-come", "opponent", "rival")
OURS = ("run.json", "config.yaml", "result.json", "curves.csv", "episodes.csv", *FOLDERS)
SWEEP_FILES = ("sweep.json", "summary.csv")


@contextmanager
def _claiming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"Cannot write to {path}: {error.strerror}. Give another folder with out=DIR.") from error


def new_folder(label: str) -> Path:
    """A folder under outputs/ that no other process has, even one begun in the same second."""
    stem = f"{time.strftime('%Y-%m-%d_%H-%M-%S')}_{re.sub(r'[^A-Za-z0-9_-]', '', label)}"
    with _claiming(Path("outputs")):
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
    with _claiming(path):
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
    with _claiming(path):
        taken = [name for name in (*OURS, *SWEEP_FILES) if (path / name).exists()]
    if "run.json" in taken or "sweep.json" in taken:
        raise BadInput(f"{path} already holds results.\nGive another out=DIR, or go on there with `rlkit resume`.")
    if taken:
        raise BadInput(f"{path} already holds {taken[0]}, which rlkit would overwrite. Give another out=DIR.")


def require_empty(path: Path) -> None:
    with _claiming(path):
        if path.is_file() or (path.is_dir() and any(path.iterdir())):
            raise BadInput(f"{path} is taken, and a job would be written there. Give another out=DIR.")


def require_exportable(file: Path) -> None:
    """Of a file that the user has named for a table, a GIF or a report."""
    if file.is_dir() or not file.parent.is_dir():
        raise BadInput(f"{file} is no file in a folder that exists.")
    if file.name in (*OURS, *SWEEP_FILES) and any(file.with_name(name).exists() for name in ("run.json", "sweep.json")):
        raise BadInput(f"{file} belongs to saved results. Choose another name.")


def is_part_of(stored: Any, config: Any) -> bool:
    """Whether `config` has every value of a stored one. A later release may have more settings."""
    if isinstance(stored, dict) and isinstance(config, dict):
        return all(key in config and is_part_of(value, config[key]) for key, value in stored.items())
    return bool(as_stored(stored) == as_stored(config))


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def agent_file(self, seed: int) -> Path:
        return self.path / "agents" / f"seed-{seed}.npz"

    def latest_file(self, seed: int) -> Path:
        """The save to go on from."""
        further = self._further / self.agent_file(seed).name
        return further if further.exists() else self.agent_file(seed)

    def saving_file(self, seed: int) -> Path:
        """While a finished run is trained on, its agents stay as they are: the further training may fail."""
        if not (self.path / "result.json").exists():
            return self.agent_file(seed)
        self._further.mkdir(exist_ok=True)
        return self._further / self.agent_file(seed).name

    @property
    def _further(self) -> Path:
        return self.path / "agents-to-come"

    def conclude(self, result: dict[str, Any]) -> None:
        with replacing(self.path / "result.json") as file:
            file.write(json_text(result).encode())
            file.flush()  # a full disk shows here, before any agent is replaced
            for agent in list(self._further.glob("seed-*.npz")):
                agent.replace(self.path / "agents" / agent.name)
        with suppress(OSError):
            self._further.rmdir()

    def describe(self, config: dict[str, Any], versions: dict[str, str], behaviour: dict[str, str]) -> None:
        write_text(self.path / "run.json", json_text({"versions": versions, "config": config, "behaviour": behaviour}))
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
            for path in (self.path / name for name in OURS):  # none was there before this run
                shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def _lines(seed: int, rows: list[dict[str, Any]], columns: list[str]) -> bytes:
    cells = [
        ["" if (value := row.get(name)) is None else str(value + 0) for row in rows] for name in columns
    ]  # True is 1
    return "".join([f"{seed},{','.join(line)}\n" for line in zip(*cells)]).encode()


class Tables:
    """curves.csv and episodes.csv, written seed by seed. They appear once all seeds are in."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.columns: dict[str, dict[str, None]] = {}

    def _draft(self, name: str) -> Path:
        return self.path / f".{name}.rows"

    def add(self, name: str, seed: int, rows: list[dict[str, Any]]) -> None:
        """A seed may bring further columns, as when its grade has to be sampled. So the heading comes last."""
        mode, columns = "ab" if name in self.columns else "wb", self.columns.setdefault(name, {})
        columns.update(dict.fromkeys(itertools.chain(*rows)))
        with writing(self.path / name), self._draft(name).open(mode) as draft:
            draft.write(_lines(seed, rows, list(columns)))

    def finish(self) -> None:
        for name, columns in self.columns.items():
            with replacing(self.path / name) as file, self._draft(name).open("rb") as lines:
                file.write(csv_rows([["seed", *columns]]))
                file.writelines(line[:-1] + b"," * (len(columns) - line.count(b",")) + b"\n" for line in lines)

    def close(self) -> None:
        for name in self.columns:
            self._draft(name).unlink(missing_ok=True)
