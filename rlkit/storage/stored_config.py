"""From a saved config back to its setup. What the files name is never imported unless the user types it again."""

import copy
from typing import Any

from rlkit.config.registry import KINDS, NO_SEARCH, SECTIONS, registry
from rlkit.config.resolver import resolve
from rlkit.config.sections import CLASS, is_code, section_from
from rlkit.config.setup import Setup
from rlkit.config.values import typed
from rlkit.contracts.game_tools import code_named_by
from rlkit.errors import BadInput
from rlkit.storage.files import read_json, reading
from rlkit.storage.folder import RunFolder, is_part_of

MISSING = object()
PLAYING = ("search", "grade_on")  # what may be given anew when a run is opened


def require_as_trained(key: str, value: Any, stored: Any) -> None:
    if not is_part_of(value, stored):
        trained = (
            "the run has no such setting" if stored is MISSING else f"the run was trained with {key}={typed(stored)}"
        )
        raise BadInput(f"{key}={typed(value)} cannot be given here: {trained}.")


def with_class(kind: str, section: dict[str, Any], said: Any) -> dict[str, Any]:
    """A stored section with the class that `said` may bring. All else in `said` must be as it was."""
    said, cls = section_from(kind, said)
    if cls:  # code that is not installed may have moved to another file, and an installed plugin has to be that one
        is_installed = registry().entry_of(cls) or section["name"] in registry().entries.get(kind, ())
        said["name"] = vars(cls).get("name", cls.__name__) if is_installed else section["name"]
    for name, value in said.items():
        require_as_trained(kind if name == "name" else f"{kind}.{name}", value, section.get(name, MISSING))
    return section | {CLASS: cls} if cls else section


def setup_from(config: dict[str, Any], given: dict[str, Any]) -> Setup:
    """The setup of a stored config. `given` has plugin classes, and settings that the user types anew."""
    config = copy.deepcopy(config)
    for key, value in given.items():
        config[key] = with_class(key, config[key], value) if key in SECTIONS else value
    setup = resolve(config, trusted=False, stored=True)
    game = given.get("game")
    is_retyped = is_code(game) or (isinstance(game, dict) and code_named_by(setup.game) in game)
    return resolve(config, stored=True) if is_retyped else setup


def played_with(setup: Setup, given: dict[str, Any]) -> Setup:
    """With another `search` or `grade_on`, which have no bearing on what was learned."""
    changes = {key: given[key] for key in PLAYING if key in given}
    if "search" in changes:
        own, said = setup.config["search"], section_from("search", changes["search"])[0]
        said["name"] = said.get("name") or (own["name"] if said.keys() - {"name"} else NO_SEARCH)
        changes["search"] = own | said if said["name"] == own["name"] else said
    if not changes:
        return setup
    setup.require("game")
    classes = {kind: setup.config[kind] | {CLASS: setup.classes[kind]} for kind in KINDS}
    other = resolve(setup.config | classes | changes, setup.trusted, stored=True)
    return other.copy(home=setup.home, packages=setup.packages)


def stored_setup(folder: RunFolder, given: dict[str, Any]) -> Setup:
    config, file = folder.config(), folder.path / "run.json"
    with reading(file):
        _ = [config[kind]["name"] for kind in KINDS]
        versions = read_json(file)["versions"]
        packages = f" It was trained with {', '.join(map(' '.join, versions.items()))}." * (len(versions) > 1)
    setup = setup_from(config, given)
    return setup.copy(home=folder.path, packages=packages)
