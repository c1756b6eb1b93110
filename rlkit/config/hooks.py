"""The two hooks through which a package registers. Neither is called during training."""

from collections.abc import Iterable
from pathlib import Path

import pluggy

from rlkit.contracts.plugin import Plugin

hookspec = pluggy.HookspecMarker("rlkit")
hookimpl = pluggy.HookimplMarker("rlkit")


@hookspec
def rlkit_plugins() -> Iterable[type[Plugin]]:  # type: ignore[empty-body]
    """The package's plugin classes, of any kind. Each has a `name`."""


@hookspec
def rlkit_conf() -> Path:  # type: ignore[empty-body]
    """A folder with the package's YAML: KIND/NAME.yaml and experiment/NAME.yaml."""
