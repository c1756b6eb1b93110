"""From a saved config back to its setup. What the files name is never imported unless the user types it again."""

import copy
from typing import Any

from rlkit.config.registry import KINDS, SECTIONS, registry
from rlkit.config.resolver import resolve
from rlkit.config.sections import section_from
from rlkit.config.setup import Setup
from rlkit.config.values import typed
from rlkit.contracts.game_tools import code_named_by
from rlkit.errors import BadInput
from rlkit.storage.files import read_json, reading
from rlkit.storage.folder import RunFolder, is_part_of

MISSING = object()


def require_as_trained(key: str, value: Any, stored: Any) -> None:
    if not is_part_of(value, stored):
        trained = (
            "the run has no such setting" if stored is MISSING else f"the run was trained with {key}={typed(stored)}"
        )
        raise BadInput(f"{key}={typed(value)} cannot be given here: {trained}.")


def _with_class(kind: str, section: dict[str, Any], said: Any) -> dict[str, Any]:
    """A stored section with the class that `said` may bring. All else in `said` must be as it was."""
    said, cls = section_from(kind, said)
    for name, value in said.items():
        if name != "name" or not cls or registry().entry_of(cls):
            require_as_trained(kind if name == "name" else f"{kind}.{name}", value, section.get(name, MISSING))
    return section | {"name": cls} if cls else section


def setup_from(config: dict[str, Any], given: dict[str, Any]) -> Setup:
    """The setup of a stored config. `given` has plugin classes, and settings that the user types anew."""
    config = copy.deepcopy(config)
    for key, value in given.items():
        config[key] = _with_class(key, config[key], value) if key in SECTIONS else value
    setup = resolve(config, trusted=False, stored=True)
    is_retyped = isinstance(given.get("game"), dict) and code_named_by(setup.game) in given["game"]
    return resolve(config, stored=True) if is_retyped else setup


def stored_setup(folder: RunFolder, given: dict[str, Any]) -> Setup:
    config, file = folder.config(), folder.path / "run.json"
    with reading(file):
        for kind in KINDS:
            if kind not in given and config[kind]["name"] not in registry().names(kind):
                packages = ", ".join(map(" ".join, read_json(file)["versions"].items()))
                raise BadInput(
                    f"{folder.path} needs the {kind} '{config[kind]['name']}', which is not installed.\n"
                    f"It was trained with {packages}."
                )
    return setup_from(config, given).at(folder.path)
