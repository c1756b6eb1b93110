"""Machine code on disk. Whatever is wrong with the cache costs the time to compile, and nothing else.

Numba's own cache trusts what it reads, fails where it cannot write, and has an index that races between processes.
Looking into this one needs no Numba.
"""

import functools
import hashlib
import os
import sys
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

SEAL = 32  # bytes

known: dict[str, Any] = {}  # the entry points of this process, by their stems


def _folders() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen)
        return
    yield Path(__file__).with_name("__pycache__")
    import platformdirs

    yield platformdirs.user_cache_path("rlkit", False)


@functools.cache
def _compiler() -> bytes:
    sources = map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(b"".join([sys.version.encode(), *sources])).digest()


def stem_for(digest: str) -> str:
    """How a file's name begins. The rest tells the processor and Numba's version."""
    return hashlib.sha256(digest.encode() + _compiler()).hexdigest()[:24]


def holds(stem: str) -> bool:
    """Each of a thousand seeds may ask, so the folders are searched once. What this process adds is in `known`."""
    return _search(stem, os.environ.get("NUMBA_CACHE_DIR"))


@functools.cache
def _search(stem: str, _chosen: str | None) -> bool:
    with suppress(OSError):
        return any(any(folder.glob(f"{stem}_*.nbc")) for folder in _folders())
    return False


def _seal(name: str, content: bytes) -> bytes:
    return hashlib.sha256(name.encode() + content).digest()


def load(name: str) -> bytes | None:
    for folder in _folders():
        with suppress(OSError):
            stored = (folder / f"{name}.nbc").read_bytes()
            if stored[:SEAL] == _seal(name, stored[SEAL:]):
                return stored[SEAL:]
    return None


def keep(name: str, content: bytes) -> None:
    for folder in _folders():
        draft = folder / f"{name}.{uuid.uuid4().hex}"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(_seal(name, content) + content)
            draft.replace(folder / f"{name}.nbc")
            return
        except OSError:
            with suppress(OSError):
                draft.unlink()
