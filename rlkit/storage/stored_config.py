"""From a saved config back to its setup. What the files name is never imported unless the user types it again."""

import copy
from typing import Any

from rlkit.config.registry import KINDS, SECTIONS, registry
from rlkit.config.resolver import resolve
from rlkit.config.setup import Setup
from rlkit.config.values import settings_of, typed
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
    said = dict(said) if isinstance(said, dict) else {"name": said}
    plugin = said.get("name", "")
    if not isinstance(plugin, str):
        cls = plugin if isinstance(plugin, type) else type(plugin)
        if getattr(cls, "kind", None) != ("learner" if kind == "opponent" else kind):
            raise BadInput(f"{kind}={plugin!r} must be the {kind}'s class.")
        said = settings_of(plugin) | said
        said["name"] = cls.name if registry().entry_of(cls) else section["name"]  # type: ignore[attr-defined]
    for name, value in said.items():
        require_as_trained(kind if name == "name" else f"{kind}.{name}", value, section.get(name, MISSING))
    return section if isinstance(plugin, str) else section | {"name": cls}


def setup_from(config: dict[str, Any], given: dict[str, Any]) -> Setup:
    """The setup of a stored config. `given` has plugin classes, and settings that the user types anew."""
    config = copy.deepcopy(config)
    for key, value in given.items():
        config[key] = _with_class(key, config[key], value) if key in SECTIONS else value
    setup = resolve(config, trusted=False, stored=True)
    code = getattr(setup.game, "names_code", lambda: None)()
    is_retyped = isinstance(given.get("game"), dict) and code in given["game"]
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
