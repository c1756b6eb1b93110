"""`rlkit new KIND NAME`."""

import re
import string
from pathlib import Path

import yaml

from rlkit.cli.arguments import Parser
from rlkit.config.registry import KINDS, registry
from rlkit.errors import BadInput, did_you_mean
from rlkit.runs.commands import command

TEMPLATES = Path(__file__).with_name("templates")
RESERVED = ("lab", "conf", "plugins", "self", "saved", "inf", "nan")  # rlkit's own packages, and words with a meaning


def run(argv: list[str]) -> None:
    parser = Parser("new")
    parser.add_argument("kind", metavar="KIND")
    parser.add_argument("name", metavar="NAME")
    options = parser.parse_args(argv)
    kind, name, folder = options.kind, options.name, Path(f"rlkit-{options.name}")
    if kind not in KINDS:
        raise BadInput(f"There is no kind named '{kind}'. {did_you_mean(kind, KINDS)}")
    if not re.fullmatch("[a-z][a-z0-9]*(_[a-z0-9]+)*", name):
        raise BadInput(f"'{name}' cannot be a name. Use small letters, digits and underscores, as in my_{kind}.")
    if name in registry().names(kind) or name in RESERVED or yaml.safe_load(name) != name:
        raise BadInput(f"The name '{name}' is taken. Choose another.")
    cls = name.title().replace("_", "")
    clashes = re.search(rf"\b{cls}\b", (TEMPLATES / f"{kind}.py.txt").read_text("utf-8")) or cls == "None"
    fields = {"kind": kind, "name": name, "cls": f"My{cls}" if clashes else cls}
    files = {"pyproject.toml": "pyproject.toml", f"rlkit_{name}.py": f"{kind}.py", f"test_{name}.py": "test.py"}
    try:
        folder.mkdir()
        for file, template in files.items():
            text = (TEMPLATES / f"{template}.txt").read_text("utf-8")
            text += (TEMPLATES / "hook.py.txt").read_text("utf-8") if template == f"{kind}.py" else ""
            (folder / file).write_text(string.Template(text).substitute(fields), "utf-8")
    except OSError as error:
        raise BadInput(f"Cannot create {folder}: {error.strerror}.") from None
    print(f"Wrote {folder}. Your {kind} is in {folder / f'rlkit_{name}.py'}. Next:")
    print(f"  pip install -e ./{folder}\n  {command(f'{kind}={name}')}\n  {command('check', name)}")
