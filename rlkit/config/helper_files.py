"""The files that a user's file imports from beside it. Two folders may each have a `helper.py`."""

import builtins
import importlib
import sys
from pathlib import Path
from typing import Any

_imported: dict[str, Path] = {}  # the helpers in `sys.modules`, each with the folder that it was imported for


def forget_helpers(but_for: Path | None = None) -> None:
    for name in [name for name, folder in _imported.items() if folder != but_for]:
        sys.modules.pop(name, None)
        del _imported[name]


def _lies_in(folder: Path, name: str) -> bool:
    top = name.partition(".")[0]
    return top not in sys.stdlib_module_names and ((folder / f"{top}.py").is_file() or any(folder.glob(f"{top}/*.py")))


def import_beside(folder: Path, name: str, *terms: Any, **keywords: Any) -> Any:
    """`__import__` for a file in `folder`."""
    if not (name and _lies_in(folder, name)):
        return builtins.__import__(name, *terms, **keywords)
    forget_helpers(but_for=folder)
    namesake = Path(getattr(sys.modules.get(name), "__file__", None) or folder / "any").resolve()
    if folder not in namesake.parents and "site-packages" not in namesake.parts and not name.startswith("rlkit"):
        del sys.modules[name]
    known, writes_none = {*sys.modules}, sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True  # bytecode would hide an edit that is made within the same second
    if name not in known:
        importlib.invalidate_caches()
    try:
        return builtins.__import__(name, *terms, **keywords)
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = writes_none
        _imported.update({each: folder for each in sys.modules.keys() - known if _lies_in(folder, each)})
