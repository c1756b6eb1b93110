"""The presets and experiments in folders of YAML."""

from collections.abc import Iterable
from pathlib import Path

from rlkit.config.registry import NO_SEARCH, SECTIONS, registry
from rlkit.errors import BadInput

GROUPS = (*SECTIONS, "experiment")


def names_in(group: str) -> list[str]:
    if group == "opponent":
        return registry().opponents()
    return [NO_SEARCH] * (group == "search") + registry().names(group) if group in SECTIONS else []


def config_files(folders: Iterable[Path]) -> dict[tuple[str, str], Path]:
    """The presets and experiments in some folders, by group and name. Hydra would let one hide another."""
    found: dict[tuple[str, str], Path] = {}
    own_files = {entry.yaml_file for kind in registry().entries.values() for each in kind.values() for entry in each}
    for folder in folders:
        for file in sorted(file for group in GROUPS for file in folder.glob(f"{group}/*.yaml")):
            key = file.parent.name, file.stem
            if file not in own_files and (key in found or file.stem in names_in(key[0])):
                raise BadInput(f"{file} has the same name as {found.get(key, 'an installed plugin')}. Rename it.")
            if file not in own_files:
                found[key] = file
    return found
