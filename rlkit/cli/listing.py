"""`rlkit list [KIND]`."""

import inspect
import re
from pathlib import Path
from typing import Any

from rich.table import Table

from rlkit.cli.arguments import Parser
from rlkit.cli.screen import console
from rlkit.config.defaults import defaults_of
from rlkit.config.presets import config_files
from rlkit.config.registry import KINDS, registry
from rlkit.config.setup import instance_of
from rlkit.config.text_files import read_text, read_yaml
from rlkit.config.values import fields_of, is_unset, typed
from rlkit.errors import BadInput, did_you_mean


def _comments(cls: type) -> dict[str, str]:
    """The comment behind each setting, in the YAML of the class or of one that it builds on."""
    files = [entry.yaml_file for base in reversed(cls.__mro__) if (entry := registry().entry_of(base))]
    return dict(
        pair for file in files if file for pair in re.findall(r"^(\w+):.*? # (.*)$", read_text(file), re.MULTILINE)
    )


def _states(game: Any) -> list[str]:
    """The fields that a reward or an encoder can read. An adapter has subclasses that play."""
    kinds = []
    for cls in (game, *game.__subclasses__()) if hasattr(game, "built") else [game]:
        try:
            kinds.append(
                inspect.get_annotations(cls.start, eval_str=True).get("return")
                or type(instance_of(cls, defaults_of(cls)).example)
            )
        except Exception:  # it has no state until it is given settings
            continue
    return [f"state: {', '.join(kind._fields)}" for kind in dict.fromkeys(kinds) if hasattr(kind, "_fields")]


def _settings(kind: str, cls: type, in_full: bool) -> list[str]:
    lines = _states(cls) if kind == "game" else []
    if not in_full:
        return lines + [f"settings: {', '.join(fields_of(cls))}"] * bool(fields_of(cls))
    comments = _comments(cls)
    for name, field in fields_of(cls).items():
        value = "…" if is_unset(defaults_of(cls)[name]) else typed(defaults_of(cls)[name])
        remarks = [comments.get(name), "games may suggest another" if field.limits.suggested else None]
        lines.append(f"{kind}.{name}={value if len(value) < 30 else '…'}  {'; '.join(filter(None, remarks))}")
    return lines


def run(argv: list[str]) -> None:
    parser = Parser("list")
    parser.add_argument("kind", nargs="?")
    parser.add_argument("-cd", "--config-dir", type=Path)
    options, kinds = parser.parse_args(argv), (*KINDS, "search", "experiment")
    wanted = options.kind and options.kind.replace("searches", "search").removesuffix("s")
    if wanted and wanted not in kinds:
        raise BadInput(f"There is no kind named '{options.kind}'. {did_you_mean(options.kind, kinds)}")
    files, out = config_files([*registry().conf_folders, *filter(None, [options.config_dir])]), console()
    for kind in [wanted] if wanted else kinds:
        table = Table(
            kind, "", "" if kind == "experiment" else "package", box=None, pad_edge=False, header_style="bold underline"
        )
        table.columns[0].no_wrap = table.columns[2].no_wrap = True
        for name, entries in sorted(registry().entries.get(kind, {}).items()):
            for entry in entries:
                table.add_row(
                    name, "\n  ".join([entry.summary, *_settings(kind, entry.cls, bool(wanted))]), entry.package
                )
        for (group, name), file in files.items():
            if group == kind:
                table.add_row(name, str(read_yaml(file).get("question") or f"A preset: {file}").strip(), "")
        out.print(table, "")
    for kind in KINDS:
        for name in registry().names(kind):
            registry().entry(kind, name)  # two of one name are an error
