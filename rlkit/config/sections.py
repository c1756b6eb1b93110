"""What was said about one plugin: a name, a file, a mapping, a class, an object or a function."""

import os
from typing import Any

from rlkit.config.dotted import flat, nested
from rlkit.config.functions import PARAMETERS, plugin_class
from rlkit.config.players import section_of
from rlkit.config.registry import registry
from rlkit.config.user_files import definition_in, names_file, require_signatures
from rlkit.config.values import settings_of
from rlkit.contracts.plugin import Plugin
from rlkit.errors import BadInput

CLASS = "_class_"  # in a section: the class that its name stands for


def _plugin_from(kind: str, thing: Any) -> Any:
    """A plugin's class or object."""
    cls, wanted = thing if isinstance(thing, type) else type(thing), "learner" if kind == "opponent" else kind
    if getattr(cls, "kind", None) == wanted:
        return thing
    if not issubclass(cls, Plugin):
        if kind in PARAMETERS and callable(thing) and cls is not thing:
            return plugin_class(kind, thing)
        for entries in registry().entries[wanted].values():
            if adopted := getattr(entries[0].cls, "adopt", lambda _: None)(thing):
                return adopted
    others = {"game": "an environment, ", **dict.fromkeys(PARAMETERS, "a function, ")}.get(kind, "")
    raise BadInput(f"{kind}={thing!r} must be a name, {others}or a subclass of rlkit.{wanted.title()} or its instance.")


def section_from(kind: str, said: Any, runs_files: bool = True) -> tuple[dict[str, Any], Any]:
    """Its name and settings, and its class unless that is to be looked up by the name."""
    section = dict(said) if isinstance(said, dict) else {"name": said}
    name = os.fspath(name) if isinstance(name := section.get("name"), os.PathLike) else name
    if isinstance(cls := section.pop(CLASS, None), type):
        return section, cls
    if kind == "opponent" and isinstance(name, str):
        spelled, own = section_of(name), {key: value for key, value in section.items() if key != "name"}
        dotted = flat(own) if isinstance(own.get("search"), dict) else own  # these add to a search that is spelled
        return nested(dotted.items(), spelled), None
    if isinstance(name, str | None) and not (names_file(name) and runs_files):
        return section, None
    plugin = _plugin_from(kind, definition_in(kind, name) if isinstance(name, str) else name)
    cls = plugin if isinstance(plugin, type) else type(plugin)
    if isinstance(name, str):
        require_signatures(cls)
    name = name if isinstance(name, str) else vars(cls).get("name", cls.__name__)
    return settings_of(plugin) | section | {"name": name}, cls


def is_code(said: Any) -> bool:
    """Whether this brings code along, as a mere name does not."""
    name = said.get("name") if isinstance(said, dict) else said
    return names_file(name) or not isinstance(name, str | None)
