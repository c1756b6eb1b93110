"""Reading and writing single files: atomically, and with messages that name the file."""

import csv
import io
import json
import math
import os
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np

from rlkit.errors import BadInput, RlkitError
from rlkit.storage.tree import Tree

FORMAT = 1


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RlkitError(f"Cannot write {path}: {error.strerror}. Earlier saves are untouched.") from error


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write a file that appears whole or not at all."""
    draft = path.with_name(f".{path.name}.part")
    try:
        with writing(path):
            with draft.open("wb") as file:
                yield file
                if path.exists():  # a power cut must not take the earlier save with it
                    file.flush()
                    os.fsync(file.fileno())
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever a damaged file causes into one message."""
    try:
        yield
    except RlkitError:
        raise
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror or 'it is damaged'}.") from error
    except (ValueError, LookupError, TypeError, AttributeError, EOFError, RuntimeError, zipfile.BadZipFile) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error).partition("\n")[0]
        raise BadInput(f"{path} is damaged: {cause}.\nRestore it from a copy, or train again.") from error


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def as_stored(value: Any) -> Any:
    """JSON has no infinity; settings read it back from text."""
    if isinstance(value, dict):
        return {key: as_stored(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [as_stored(part) for part in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def json_text(content: dict[str, Any]) -> str:
    return json.dumps({"format": FORMAT, **as_stored(content)}, indent=1, ensure_ascii=False) + "\n"


def _checked(content: Any, path: Path) -> dict[str, Any]:
    if content["format"] > FORMAT:
        raise BadInput(f"{path} has format {content['format']}, but this rlkit reads up to {FORMAT}. Upgrade rlkit.")
    return dict(content)


def read_json(path: Path) -> dict[str, Any]:
    with reading(path):
        return _checked(json.loads(path.read_bytes()), path)


def _zip(tree: Tree, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        text = json.dumps({"format": FORMAT, "parts": tree.parts, "notes": tree.notes})
        archive.writestr(zipfile.ZipInfo("agent.json"), text)
        for name, array in tree.arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def write_tree(path: Path, tree: Tree) -> None:
    with replacing(path) as file:
        if sum(array.nbytes for array in tree.arrays.values()) > 1_000_000:
            _zip(tree, file)
        else:  # zipping seeks and flushes for each member, which is most of the cost of a small file
            _zip(tree, buffer := io.BytesIO())
            file.write(buffer.getbuffer())


def read_tree(path: Path, with_arrays: bool = True) -> Tree:
    with reading(path), zipfile.ZipFile(path) as archive:
        content, arrays = _checked(json.loads(archive.read("agent.json")), path), {}
        for name in archive.namelist():
            if with_arrays and name.endswith(".npy"):
                with archive.open(name) as member:
                    arrays[name.removesuffix(".npy")] = np.lib.format.read_array(member, allow_pickle=False)
                    member.read()  # reaching the end is what tests the checksum
        return Tree(content["parts"], arrays, content["notes"])


def _cell(value: Any) -> Any:
    """Text that a spreadsheet would take for a formula gets an apostrophe."""
    if isinstance(value, str) and value[:1] in ("=", "+", "-", "@", "\t", "\r"):
        return value if value[1:].replace(".", "", 1).isdigit() else f"'{value}"
    return int(value) if isinstance(value, bool) else value


def csv_rows(rows: Iterable[Sequence[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue().encode()


def write_columns(path: Path, columns: dict[str, list[Any]]) -> None:
    """As CSV, with an empty cell for NaN."""
    rows = ([cell if cell == cell else None for cell in row] for row in zip(*columns.values()))
    with replacing(path) as file:
        file.write(csv_rows([list(columns), *rows]))


def read_columns(path: Path) -> dict[str, Any]:
    """A CSV file of numbers as one array for each column; an empty cell is NaN."""
    with reading(path), path.open(encoding="utf-8-sig", newline="") as file:
        names, *rows = csv.reader(file)
        numbers = np.array([[float(cell or "nan") for cell in row] for row in rows]).reshape(len(rows), len(names))
        return dict(zip(names, numbers.T))
