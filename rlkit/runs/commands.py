"""Commands to show to people, ready to paste into a shell."""

import sys
from pathlib import Path
from typing import Any

from rlkit.config.dotted import flat, nested
from rlkit.config.registry import KINDS
from rlkit.config.resolver import resolve
from rlkit.config.sections import CLASS
from rlkit.config.setup import Setup
from rlkit.config.text_files import shell_line
from rlkit.config.user_files import names_file
from rlkit.config.values import typed
from rlkit.contracts.game_tools import code_named_by
from rlkit.errors import BadInput

SHOWN_WITH = ("game", "encoder", "learner")  # all that an agent needs to play


def command(*words: object) -> str:
    """rlkit, called the way it was called this time."""
    as_module = Path(sys.argv[0]).name == "__main__.py" and Path(sys.argv[0]).parent.name == "rlkit"
    program = [sys.orig_argv[0], "-m", "rlkit"] if as_module else ["rlkit"]
    return shell_line([*program, *words])


def _flat(config: dict[str, Any]) -> dict[str, Any]:
    """Names first, and the budget before the schedules that follow it."""
    kinds = "game", "opponent", "learner", "encoder", "reward", "exploration", "search"
    names = {kind: config[kind]["name"] for kind in kinds}
    parts = {key: value for key, value in flat(config).items() if not key.endswith(".name")}
    return {"game": names["game"]} | {key: parts[key] for key in parts if key.startswith("game.")} | names | parts


def reproducing(setup: Setup) -> str:
    """The command that trains this run again: the game, the learner, and whatever is not their default."""
    wanted = _flat(setup.config)
    said = {key: wanted[key] for key in ("game", "learner")}
    # What the game pins by itself need not be said.
    trusted = setup.trusted or not code_named_by(setup.game)

    def resolved() -> dict[str, Any]:
        classes = {f"{kind}.{CLASS}": setup.classes[kind] for kind in KINDS if kind in said}
        return _flat(resolve(nested((said | classes).items()), trusted).config)

    while True:
        try:
            got = resolved()
        except BadInput:
            got = {}
        missing = [key for key in wanted if key not in said and (key not in got or got[key] != wanted[key])]
        if not missing:
            return shell_line(["python", "-m", "rlkit", *(f"{key}={typed(value)}" for key, value in said.items())])
        key = min(missing, key=lambda key: wanted[key] is None)  # as a rule, a null follows from another setting
        said[key] = wanted[key]


def code_words(config: dict[str, Any], kinds: tuple[str, ...] = KINDS) -> list[str]:
    """What has to be typed again for a run's own files to be used."""
    return [f"{kind}={name}" for kind in kinds if names_file(name := config[kind]["name"])]
