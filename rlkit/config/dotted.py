"""From dotted keys to nested settings."""

import copy
from collections.abc import Iterable
from typing import Any

from rlkit.config.registry import SECTIONS
from rlkit.errors import BadInput


def nested(pairs: Iterable[tuple[str, Any]], base: dict[str, Any] | None = None) -> dict[str, Any]:
    said = copy.deepcopy(base or {})
    for key, value in sorted(pairs, key=lambda pair: str(pair[0]).count(".")):
        _assign(said, str(key), value)
    return said


def flat(said: dict[str, Any]) -> dict[str, Any]:
    """The other way: the settings of each plugin under dotted keys."""
    sections = {
        kind: part if isinstance(part, dict) else {"name": part} for kind, part in said.items() if kind in SECTIONS
    }
    dotted = {f"{kind}.{name}": value for kind, section in sections.items() for name, value in section.items()}
    return dotted | {key: value for key, value in said.items() if key not in SECTIONS}


def _assign(said: dict[str, Any], key: str, value: Any) -> None:
    *parents, last = key.split(".")
    for parent in parents:
        if not isinstance(said.get(parent), dict):
            if parent not in SECTIONS and said.get(parent) is not None:
                raise BadInput(f"There is no setting '{key}': {parent} has no parts.")
            said[parent] = {} if said.get(parent) is None else {"name": said[parent]}
        said = said[parent]
    if isinstance(value, dict) and isinstance(said.get(last), dict) and "name" not in value:
        said[last] |= value
    else:
        said[last] = copy.copy(value) if isinstance(value, dict) else value
