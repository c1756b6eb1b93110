"""Where a setting comes from when nobody gives it: suggestions first, then the plugin's own default."""

import difflib
import functools
from importlib import resources
from pathlib import Path
from typing import Any

from rlkit.config.registry import SECTIONS, registry
from rlkit.config.settings import Settings
from rlkit.config.text_files import read_yaml
from rlkit.config.values import fields_of, is_unset
from rlkit.contracts.plugin import UNSET
from rlkit.errors import BadInput, did_you_mean

MAIN_CONF = Path(str(resources.files("rlkit_conf"))).resolve()
FACTS = (*SECTIONS, "players")  # what a condition can ask about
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
        own = {name: vars(base)[name] for name in fields if not is_unset(vars(base).get(name, UNSET))}
        defaults |= own | _yaml_of(base)
    if unknown := defaults.keys() - fields.keys() - {"suggest"}:
        raise BadInput(f"The YAML of {cls.__name__} sets '{min(unknown)}', which is no field of that dataclass.")
    return defaults


def require_sound(suggested: Any, where: str, classes: dict[str, Any]) -> None:
    """A suggestion that nothing can take would be dropped without a word. `classes` are the run's, by kind."""
    if not isinstance(suggested, dict):
        raise BadInput(f"{where} must hold settings, as in `steps: 1000`.")
    for key, value in suggested.items():
        if "=" in str(key):
            for condition in key.split():
                _require_condition(condition, where, classes)
            require_sound(value, where, classes)
        elif key in SECTIONS and not isinstance(value, str):
            raise BadInput(f"{where}: give {key} a name, and write its settings with a dot, as in `{key}.NAME: 1`.")
        elif key == "game" or str(key).startswith("game."):
            raise BadInput(f"{where} cannot hold '{key}': the game is settled before any plugin is asked.")
        elif key not in SECTIONS and key not in (known := _open_to_suggestion(tuple(classes.items()))):
            hint = did_you_mean(str(key), [*known, *SECTIONS[1:]])
            raise BadInput(f"{where} cannot hold '{key}'. {hint}")


def _require_condition(condition: str, where: str, classes: dict[str, Any]) -> None:
    kind, _, name = condition.partition("=")
    if kind not in FACTS:
        raise BadInput(f"{where} has the condition '{condition}', which never holds. {did_you_mean(kind, FACTS)}")
    names = (
        ["1", "2"] if kind == "players" else registry().opponents() if kind == "opponent" else registry().names(kind)
    )
    own = classes.get(kind) and vars(classes[kind]).get("name", classes[kind].__name__)
    if name not in (*names, own) and (kind == "players" or difflib.get_close_matches(name, names, cutoff=0.8)):
        # Any other name may be that of a plugin which is not installed.
        raise BadInput(f"{where} has the condition '{condition}', which never holds. {did_you_mean(name, names)}")


@functools.lru_cache(64)
def _open_to_suggestion(classes: tuple[tuple[str, Any], ...]) -> list[str]:
    owners = [(kind, each[0].cls) for kind, names in registry().entries.items() for each in names.values()]
    owners += [("opponent", cls) for kind, cls in owners if kind == "learner" and not cls.trains]
    prefixed = [(f"{kind}.", cls) for kind, cls in (*owners, *classes) if cls] + [("", Settings)]
    return [
        prefix + name for prefix, cls in prefixed for name, field in fields_of(cls).items() if field.limits.suggested
    ]


class Suggestions:
    """Layers of suggested settings. A key with `=` opens a block that holds only if its conditions do."""

    def __init__(self) -> None:
        self.facts: dict[str, str] = {}
        self.general = main_config()["suggest"]
        self.layers: dict[str, list[dict[str, Any]]] = {}  # by the kind of plugin that suggests them

    def _blocks(self, layer: dict[str, Any]) -> list[dict[str, Any]]:
        facts = {f"{name}={value}" for name, value in self.facts.items()}
        blocks = [block for key, block in layer.items() if "=" in key and facts.issuperset(key.split())]
        return [each for block in blocks for each in (block, *self._blocks(block))]

    def current(self) -> dict[str, Any]:
        """Later plugins win over earlier ones, and any plugin's conditional block over all the rest."""
        layers = [layer for each in self.layers.values() for layer in each]
        conditional = [block for layer in layers for block in self._blocks(layer)]
        merged: dict[str, Any] = {}
        for layer in (self.general, *self._blocks(self.general), *layers, *conditional):
            if "steps" in layer or "episodes" in layer:  # a budget replaces the whole of an earlier one
                merged |= {"steps": None, "episodes": None, "overtime": 0}
            if "grade_episodes" in layer:
                merged["grade_steps"] = None
            merged |= layer
        return merged
