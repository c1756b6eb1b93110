"""Fills the templates. Whatever is not marked as markup is escaped."""

import functools
from typing import Any

import jinja2

from rlkit.display.pictures.palette import COLOURS, MUTED
from rlkit.version import __version__


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("rlkit.display.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals.update(version=__version__, colours=COLOURS | {"muted": MUTED})
    return environment


def render(template: str, **content: Any) -> str:
    return _environment().get_template(template).render(content)
