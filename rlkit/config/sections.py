"""What was said about one plugin, whether as a name, a mapping, a class or an object."""

import os
from typing import Any

from rlkit.config.players import section_of
from rlkit.config.values import settings_of
from rlkit.errors import BadInput


def section_from(kind: str, said: Any) -> tuple[dict[str, Any], Any]:
    """Its name and settings, and its class if that was given."""
    section = dict(said) if isinstance(said, dict) else {"name": said}
    if kind == "opponent" and isinstance(section.get("name"), str | os.PathLike):
        section = section_of(os.fspath(section.pop("name"))) | section
    plugin = section.get("name")
    if isinstance(plugin, str | None):
        return section, None
    cls = plugin if isinstance(plugin, type) else type(plugin)
    wanted = "learner" if kind == "opponent" else kind
    if getattr(cls, "kind", None) != wanted:
        raise BadInput(f"{kind}={plugin!r} must be a name, or a subclass of rlkit.{wanted.title()} or its instance.")
    return settings_of(plugin) | section | {"name": vars(cls).get("name", cls.__name__)}, cls
