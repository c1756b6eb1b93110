"""The built-in plugins. They register through the same hooks as any other package."""

import importlib
import pkgutil
from collections.abc import Iterator
from importlib import resources
from pathlib import Path

from rlkit import Plugin, hookimpl


@hookimpl
def rlkit_plugins() -> Iterator[type[Plugin]]:
    """Every class in this package that has a `name`."""
    for found in pkgutil.walk_packages(__path__, f"{__name__}."):
        for cls in vars(importlib.import_module(found.name)).values():
            if (
                isinstance(cls, type)
                and issubclass(cls, Plugin)
                and cls.__module__ == found.name
                and "name" in vars(cls)
            ):
                yield cls


@hookimpl
def rlkit_conf() -> Path:
    return Path(str(resources.files("rlkit_conf")))
