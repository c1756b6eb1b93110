"""Where a setting comes from when nobody gives it: suggestions first, then the plugin's own default."""

import difflib
import functools
from importlib import resources
from pathlib import Path
from typing import Any

from rlkit.config.presets import names_in
from rlkit.config.registry import SECTIONS, registry
from rlkit.config.settings import Launch, Settings
from rlkit.config.text_files import read_yaml
from rlkit.config.values import fields_of, is_unset
from rlkit.contracts.plugin import UNSET
from rlkit.errors import BadInput, did_you_mean

MAIN_CONF = Path(str(resources.files("rlkit_conf"))).resolve()
FACTS = {**dict.fromkeys(SECTIONS, ()), "players": ("1", "2"), "board": ("large",)}  # what a condition can ask about
Layer = tuple[str, dict[str, Any]]  # where some settings come from, and they
_read_once = functools.cache(read_yaml)


def main_config() -> dict[str, Any]:
    return _read_once(MAIN_CONF / "config.yaml")


@functools.cache
def layers_of(cls: type) -> list[Layer]:
    """A class's defaults, weakest first: its own and its YAML's, after those of each class that it builds on."""
    fields, layers = fields_of(cls), list[Layer]()
    if cls in (Settings, Launch):
        return [("default in config.yaml", main_config())]
    for base in reversed(cls.__mro__):
        own = {name: vars(base)[name] for name in fields if not is_unset(vars(base).get(name, UNSET))}
        layers.append((f"default of {base.__name__}", own))
        if (entry := registry().entry_of(base)) and entry.yaml_file:
            layers.append((f"default in {base.kind}/{entry.yaml_file.name}", _read_once(entry.yaml_file)))  # type: ignore[attr-defined]
    for name in (name for _, layer in layers for name in layer if name not in (*fields, "suggest") and "=" not in name):
        raise BadInput(f"The YAML of {cls.__name__} sets '{name}', which is no field of that dataclass.")
    return [(f"default of {cls.__name__}", {name: field.default for name, field in fields.items()}), *layers]


@functools.cache
def defaults_of(cls: type) -> dict[str, Any]:
    """Those that hold without any condition, and the YAML's `suggest`."""
    return {name: value for _, layer in layers_of(cls) for name, value in layer.items() if "=" not in name}


def blocks_in(layer: Layer, facts: set[str]) -> list[Layer]:
    """A key with `=` opens a block that holds only if its conditions do."""
    found = [
        (f"{layer[0]} for {key}", block) for key, block in layer[1].items() if "=" in key and facts >= {*key.split()}
    ]
    return [each for block in found for each in (block, *blocks_in(block, facts))]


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
            raise BadInput(f"{where} cannot hold '{key}': the game is fixed before any plugin is asked.")
        elif key not in SECTIONS and key not in (known := _open_to_suggestion(tuple(classes.items()))):
            hint = did_you_mean(str(key), [*known, *SECTIONS[1:]])
            raise BadInput(f"{where} cannot hold '{key}'. {hint}")


def _require_condition(condition: str, where: str, classes: dict[str, Any]) -> None:
    kind, _, name = condition.partition("=")
    if kind not in FACTS:
        raise BadInput(f"{where} has the condition '{condition}', which never holds. {did_you_mean(kind, FACTS)}")
    names = [*FACTS[kind]] or names_in(kind)
    own = classes.get(kind) and vars(classes[kind]).get("name", classes[kind].__name__)
    if name not in (*names, own) and (FACTS[kind] or difflib.get_close_matches(name, names, cutoff=0.8)):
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
