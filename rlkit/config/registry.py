"""The installed plugins, by kind and name."""

import functools
import logging
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

import pluggy

from rlkit.config import hooks
from rlkit.contracts.plugin import Plugin
from rlkit.errors import BadInput, did_you_mean

KINDS = ("game", "encoder", "reward", "learner", "exploration")
SECTIONS = (*KINDS, "opponent", "search")  # of a config: each has a name and settings
NO_SEARCH = "none"
log = logging.getLogger("rlkit")


class Entry(NamedTuple):
    cls: Any
    package: str
    version: str
    conf: Path | None

    @property
    def summary(self) -> str:
        return str(self.cls.__doc__ or "").strip().partition("\n")[0]

    @property
    def yaml_file(self) -> Path | None:
        file = self.conf and self.conf / self.cls.kind / f"{self.cls.name}.yaml"
        return file if file and file.is_file() else None


class Registry:
    def __init__(self) -> None:
        self.entries: dict[str, dict[str, list[Entry]]] = {kind: {} for kind in (*KINDS, "search")}
        self.conf_folders: list[Path] = []
        for point in metadata.entry_points(group="rlkit"):
            package, version = (point.dist.name, point.dist.version) if point.dist else (point.name, "")
            try:
                self.add(point.load(), package, version)
            except (Exception, SystemExit) as error:
                log.warning(f"The plugin package {package} is left out: {type(error).__name__}: {error}")

    def add(self, module: object, package: str, version: str) -> None:
        # A manager for each package, so that every answer and every failure has a known sender.
        manager = pluggy.PluginManager("rlkit")
        manager.add_hookspecs(hooks)
        manager.register(module)
        manager.check_pending()
        conf = next((Path(folder).resolve() for folder in manager.hook.rlkit_conf()), None)
        classes = [cls for answer in manager.hook.rlkit_plugins() for cls in answer]
        for cls in classes:
            if not (isinstance(cls, type) and issubclass(cls, Plugin) and "name" in vars(cls)):
                raise TypeError(f"{cls!r} must be a subclass of one of the five contracts, with its own `name`")
        for cls in classes:
            self.entries[cls.kind].setdefault(cls.name, []).append(Entry(cls, package, version, conf))
        self.conf_folders += [conf] if conf else []

    def names(self, kind: str) -> list[str]:
        return sorted(self.entries[kind])

    def entry(self, kind: str, name: str) -> Entry:
        if name not in self.entries[kind]:
            raise BadInput(f"There is no {kind} named '{name}'. {did_you_mean(name, self.names(kind))}")
        first, *others = self.entries[kind][name]
        if others:
            raise BadInput(
                f"The packages {first.package} and {others[0].package} both have a {kind} named '{name}'.\n"
                "Uninstall one of them, or rename its plugin."
            )
        return first

    def entry_of(self, cls: Any) -> Entry | None:
        entries = self.entries.get(getattr(cls, "kind", ""), {}).get(vars(cls).get("name", ""), [])
        return next((entry for entry in entries if entry.cls is cls), None)

    def opponents(self) -> list[str]:
        fixed = [name for name, entries in sorted(self.entries["learner"].items()) if not entries[0].cls.trains]
        return ["self", *fixed, "saved"]


@functools.cache
def registry() -> Registry:
    return Registry()
