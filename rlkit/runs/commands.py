"""Commands to show to people, ready to paste into a shell."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

from rlkit.config.settle import SECTIONS, settle
from rlkit.config.setup import Setup
from rlkit.errors import BadInput


def command(*words: object) -> str:
    """rlkit, called the way it was called this time."""
    as_module = Path(sys.argv[0]).name == "__main__.py" and Path(sys.argv[0]).parent.name == "rlkit"
    program = [sys.orig_argv[0], "-m", "rlkit"] if as_module else ["rlkit"]
    return _joined([*program, *words])


def _joined(words: list[object]) -> str:
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)([str(word) for word in words])


def typed(value: Any) -> str:
    """A value as Hydra's override grammar has it."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(typed, value))}]"
    if isinstance(value, dict):
        return "{" + ",".join(f"{key}:{typed(part)}" for key, part in value.items()) + "}"
    if isinstance(value, bool | None):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, str) and not re.fullmatch(r"[A-Za-z_][\w\-./:]*", value, re.ASCII):
        return '"' + re.sub(r'(\\*)("|\Z)', lambda found: found[1] * 2 + (found[2] and '\\"'), value) + '"'
    return str(value)


def _flat(config: dict[str, Any]) -> dict[str, Any]:
    """Names first, and the budget before the schedules that follow it."""
    names = {kind: config[kind]["name"] for kind in ("game", "opponent", "learner", "encoder", "reward", "exploration")}
    parts = {f"{kind}.{key}": value for kind in SECTIONS for key, value in config[kind].items() if key != "name"}
    game = {key: value for key, value in parts.items() if key.startswith("game.")}
    return {"game": names["game"]} | game | names | parts | {key: config[key] for key in config if key not in SECTIONS}


def reproducing(setup: Setup) -> str:
    """The command that trains this run again: the game, the learner, and whatever is not their default."""
    wanted = _flat(setup.config)
    said = {key: wanted[key] for key in ("game", "learner")}

    def settled() -> dict[str, Any]:
        nested: dict[str, Any] = {kind: {"name": setup.classes[kind] if kind != "opponent" else said[kind]} for kind in SECTIONS if kind in said}
        for key, value in said.items():
            kind, dot, name = key.partition(".")
            if dot:
                nested.setdefault(kind, {})[name] = value
            elif key not in SECTIONS:
                nested[key] = value
        return _flat(settle(nested, trusted=False).config)

    while True:
        try:
            got = settled()
        except BadInput:
            got = {}
        missing = [key for key in wanted if key not in said and (key not in got or got[key] != wanted[key])]
        if not missing:
            return _joined(["python", "-m", "rlkit", *(f"{key}={typed(value)}" for key, value in said.items())])
        said[missing[0]] = wanted[missing[0]]
