"""The commands, and `--help`."""

import re
import textwrap
from typing import NamedTuple

from rlkit.config.defaults import MAIN_CONF
from rlkit.config.presets import config_files, names_in
from rlkit.config.registry import KINDS, registry


class Command(NamedTuple):
    module: str
    arguments: str
    purpose: str


COMMANDS = {
    "list": Command("listing", "[KIND]", "the installed plugins and experiments, with their settings"),
    "play": Command("play", "DIR [search=NAME] [--second] [--hints] [--seed N]", "play against the agent"),
    "watch": Command(
        "watch", "DIR [--gif FILE] [--episodes N] [--steps N] [--speed N] [--seed N]", "watch the agent play"
    ),
    "inspect": Command("inspect", "DIR [POSITION]", "a position, with each move's value beside it"),
    "table": Command("table", "DIR [--csv FILE]", "the whole table: each state's values, and its best move"),
    "tournament": Command(
        "tournament", "PLAYER… [out=DIR] [games=N] [openings=N]", "everyone against everyone, with ratings"
    ),
    "explain": Command(
        "explain", "DIR [--steps N] [--changes]", "further learning, one update at a time; changes no file"
    ),
    "report": Command("report", "DIR", "write DIR/report.html, for a run or a sweep"),
    "resume": Command("resume", "DIR [steps=N | episodes=N]", "finish a run or sweep, or train on to a larger total"),
    "new": Command("new", "KIND NAME", "write a working plugin package into ./rlkit-NAME"),
    "check": Command("check", "NAME [key=value …]", "test a plugin against its contract"),
}

INTRODUCTION = """\
rlkit trains an agent, grades it, and saves it.

  rlkit game=nim learner=qtable gamma=0.5       one run; what you leave out gets a good default
  rlkit game=nim game.heaps=[1,3,5,7]           a plugin's own settings have a dot
  rlkit game=breakout reward=mine.py            a plugin from a file of your own
  rlkit -m gamma=0.5,0.9 seeds=20               a sweep, ending in one ranked table
  rlkit -m experiment=lesson                    a ready experiment
"""

OPTIONS = """\
Options
  -m, --multirun        sweep over values with commas
  --config-dir DIR      also use the presets and experiments in DIR
  --config-name FILE    start from a config of your own, such as a run's config.yaml
  --cfg [hydra|all]     print each value and where it comes from; also with --package KEY and --resolve
  --info [PART]         Hydra's account of its search path, defaults and plugins
  -sc install=bash      print the line that sets up tab completion (also zsh, fish)
  --version"""


def usage(name: str) -> str:
    return f"rlkit {name} {COMMANDS[name].arguments}"


def _wrapped(label: str, text: str, indent: int) -> str:
    first = f"  {label}".ljust(indent - 1) + " "
    return textwrap.fill(text, 100, initial_indent=first, subsequent_indent=" " * indent, break_on_hyphens=False)


def help_text(command: str | None) -> str:
    if command:
        return f"{usage(command)}\n  {COMMANDS[command].purpose}"
    commands = [
        _wrapped(f"{name} {each.arguments.partition(' [--')[0]}", each.purpose, 37) for name, each in COMMANDS.items()
    ]
    experiments = [name for group, name in config_files(registry().conf_folders) if group == "experiment"]
    names = {kind: registry().names(kind) for kind in KINDS} | {
        "opponent": names_in("opponent"),
        "search": names_in("search"),
        "experiment": experiments,
    }
    plugins = [_wrapped(f"{kind}=", ", ".join(each), 16) for kind, each in names.items()]
    lines = re.findall(r"^(\w+): (.*?) # (.*)$", (MAIN_CONF / "config.yaml").read_text("utf-8"), re.MULTILINE)
    settings = [_wrapped(f"{name}={value}", meaning, 24) for name, value, meaning in lines]
    sections = (
        ["Commands (`rlkit COMMAND --help` shows their options)", *commands],
        ["Plugins (`rlkit list KIND` tells more)", *plugins],
        ["Settings", *settings],
    )
    return "\n".join([INTRODUCTION, *("\n".join([*section, ""]) for section in sections), OPTIONS])
