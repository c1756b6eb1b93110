"""Where a setting comes from when nobody gives it: suggestions first, then the plugin's own default."""

import functools
from importlib import resources
from pathlib import Path
from typing import Any

from rlkit.config.registry import SECTIONS, registry
from rlkit.config.settings import Settings
from rlkit.config.text_files import read_yaml
from rlkit.config.values import fields_of, is_unset
from rlkit.errors import BadInput, did_you_mean

MAIN_CONF = Path(str(resources.files("rlkit_conf"))).resolve()
_read_once = functools.cache(read_yaml)


def main_config() -> dict[str, Any]:
    return _read_once(MAIN_CONF / "config.yaml")


def _yaml_of(cls: type) -> dict[str, Any]:
    entry = registry().entry_of(cls)
    return _read_once(entry.yaml_file) if entry and entry.yaml_file else {}


@functools.cache
def defaults_of(cls: type) -> dict[str, Any]:
    """A class's default for each setting, and its `suggest`. It inherits both from registered base classes."""
    fields = fields_of(cls)
    defaults: dict[str, Any] = {name: field.default for name, field in fields.items()} | {"suggest": {}}
    for base in reversed(cls.__mro__):
        own = [name for name in fields if name in vars(base) and not is_unset(fields[name].default)]
        defaults |= {name: fields[name].default for name in own} | _yaml_of(base)
    if unknown := defaults.keys() - fields.keys() - {"suggest"}:
        raise BadInput(f"The YAML of {cls.__name__} sets '{min(unknown)}', which is no field of that dataclass.")
    return defaults


def require_sound(suggested: Any, where: str) -> None:
    """A suggestion that nothing can take would be dropped without a word."""
    if not isinstance(suggested, dict):
        raise BadInput(f"{where} must hold settings, as in `steps: 1000`.")
    for key, value in suggested.items():
        if "=" in str(key):
            require_sound(value, where)
        elif key in SECTIONS and not isinstance(value, str):
            raise BadInput(f"{where}: give {key} a name, and write its settings with a dot, as in `{key}.NAME: 1`.")
        elif key not in (*SECTIONS[1:], *_open_to_suggestion()):
            raise BadInput(f"{where} cannot hold '{key}'. {did_you_mean(str(key), _open_to_suggestion())}")


def _open_to_suggestion() -> list[str]:
    owners = [(f"{kind}.", each[0].cls) for kind, names in registry().entries.items() for each in names.values()]
    owners.append(("", Settings))
    return [prefix + name for prefix, cls in owners for name, field in fields_of(cls).items() if field.limits.suggested]


class Suggestions:
    """Layers of suggested settings. A key with `=` opens a block that holds only if its conditions do."""

    def __init__(self) -> None:
        self.facts: dict[str, str] = {}
        self.general = main_config()["suggest"]
        self.layers: list[dict[str, Any]] = []

    def add(self, *layers: dict[str, Any]) -> None:
        self.layers += layers

    def _blocks(self, layer: dict[str, Any]) -> list[dict[str, Any]]:
        facts = {f"{name}={value}" for name, value in self.facts.items()}
        return [block for key, block in layer.items() if "=" in key and facts.issuperset(key.split())]

    def current(self) -> dict[str, Any]:
        """Later plugins win over earlier ones, and any plugin's conditional block over all the rest."""
        conditional = [block for layer in self.layers for block in self._blocks(layer)]
        merged: dict[str, Any] = {}
        for layer in (self.general, *self._blocks(self.general), *self.layers, *conditional):
            if "steps" in layer or "episodes" in layer:  # a budget replaces the whole of an earlier one
                merged |= {"steps": None, "episodes": None, "overtime": 0}
            merged |= layer
        return merged
