"""Reports and GIFs need packages that training does without."""

import importlib.util

from rlkit.errors import BadInput


def has_report_extra() -> bool:
    return all(importlib.util.find_spec(name) for name in ("jinja2", "matplotlib", "PIL"))


def require_report_extra(purpose: str) -> None:
    if not has_report_extra():
        raise BadInput(f'{purpose} needs the extra `report`.\nIn rlkit\'s folder: pip install ".[report]"')
