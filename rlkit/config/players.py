"""One spelling of a player: a baseline's name or a run's folder, with any settings after colons."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rlkit.config.defaults import defaults_of
from rlkit.config.dotted import flat, nested
from rlkit.config.presets import names_in
from rlkit.config.registry import NO_SEARCH, registry
from rlkit.config.text_files import read_value, user_path
from rlkit.config.values import fields_of, typed, updated
from rlkit.contracts.plugin import setting
from rlkit.errors import BadInput, did_you_mean

ROLES = ("opponent", "rival")
SETTING = r"[A-Za-z_][\w.]*="


@dataclass(frozen=True)
class SavedPlayer:
    dir: str = setting()
    seed: int | None = setting(None, low=0)  # None is the run's first
    search: dict[str, Any] | str | None = setting(None)  # None is the run's own


def is_spelled(text: str) -> bool:
    """Whether this is more than a name."""
    return text not in registry().opponents() and (bool({":", "/", "\\"} & {*text}) or user_path(text).is_dir())


def section_of(text: str) -> dict[str, Any]:
    name, *settings = re.split(f"[:,](?={SETTING})", text)
    section = {"name": "saved", "dir": name} if is_spelled(name) else {"name": name}
    pairs = [(key, read_value(value)) for key, _, value in (each.partition("=") for each in settings)]
    return section | nested((key, NO_SEARCH if (key, value) == ("search", None) else value) for key, value in pairs)


def class_of(role: str, name: str) -> Any:
    """The class that a name stands for, in any section or role. None for self-play, and for no search."""
    if role == "search" and name not in names_in(role):
        raise BadInput(f"There is no search named '{name}'. {did_you_mean(name, names_in(role))}")
    if role in registry().entries:
        return None if (role, name) == ("search", NO_SEARCH) else registry().entry(role, name).cls
    if name not in (names := registry().opponents()[role != "opponent" :]):
        hint = did_you_mean(name, names)
        raise BadInput(f"{role}={name} is no player that works without training, and no run's folder. {hint}")
    return None if name == "self" else SavedPlayer if name == "saved" else registry().entry("learner", name).cls


def spelled(role: str, text: str) -> Any:
    """A baseline that is not bound to a game yet, or a `SavedPlayer`."""
    section = section_of(text)
    cls = class_of(role, section.pop("name"))
    return cls(**updated(cls, defaults_of(cls), section, f"{role}={text}", f"{role}:"))


def lasting(text: str) -> str:
    """A spelling that still reads as a folder when that is gone."""
    name = text.partition(":")[0]
    return f"./{text}" if is_spelled(name) and not {"/", "\\"} & {*name} else text


def label(player: Any, in_full: bool = False) -> str:
    """The shortest spelling, for the names of metrics. Unless `in_full`, a folder has only its last name."""
    cls: type = type(player)
    own = {name: getattr(player, name) for name in fields_of(cls)}
    name = vars(cls).get("name", cls.__name__)
    if cls is SavedPlayer:
        name = Path(own.pop("dir")).as_posix() if in_full else Path(own.pop("dir")).name
        name = f"./{name}" if name in registry().opponents() else name
    own = {
        key: part
        for each, value in own.items()
        if value != defaults_of(cls)[each]
        for key, part in flat({each: value}).items()
    }
    return ":".join([name, *(f"{key.removesuffix('.name')}={typed(value)}" for key, value in own.items())])
