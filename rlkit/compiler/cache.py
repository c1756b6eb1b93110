"""Machine code on disk. Whatever is wrong with the cache costs the time to compile, and nothing else.

Numba's own cache trusts what it reads, fails where it cannot write, and has an index that races between processes.
"""

import hashlib
import os
import pickle
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core import serialize
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.misc.appdirs import user_cache_dir

SEAL = 32  # bytes


def _files(name: str) -> list[Path]:
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    folders = [chosen] if chosen else [Path(__file__).with_name("__pycache__"), user_cache_dir("rlkit", False)]
    return [Path(folder, f"{name}.nbc") for folder in folders]


def _seal(name: str, content: bytes) -> bytes:
    return hashlib.sha256(name.encode() + content).digest()


def load(name: str) -> Any:
    """The entry point that was kept under this name, or None."""
    for file in _files(name):
        with suppress(OSError, ImportError, AttributeError), global_compiler_lock:  # it may name a class that is gone
            stored = file.read_bytes()
            if stored[:SEAL] == _seal(name, stored[SEAL:]):
                cpu_target.target_context.refresh()
                rtsys.initialize(cpu_target.target_context)
                return CompileResult._rebuild(cpu_target.target_context, *pickle.loads(stored[SEAL:])).entry_point
    return None


def keep(name: str, result: Any) -> None:
    if result.library.has_dynamic_globals:  # it holds an address, such as a large constant array's
        return
    content = serialize.dumps(result._reduce())
    for file in _files(name):
        draft = file.with_suffix(f".{uuid.uuid4().hex}")
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(_seal(name, content) + content)
            draft.replace(file)
            return
        except OSError:
            with suppress(OSError):
                draft.unlink()
