"""Text as people write and read it: paths, command lines, output, and YAML files."""

import io
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from rlkit.errors import BadInput

NOT_TEXT = ("<block mapping start>", "<block sequence start>", "-", "{", "[")  # the ids of YAML's tokens
INVISIBLE = {"\t": "there is a tab; indent YAML with spaces", "\xa0": "there is a no-break space; type a plain one"}


def user_path(text: str | os.PathLike[str]) -> Path:
    """`~` is the home folder, since no shell expands it behind an = sign."""
    if os.name == "nt" and Path(text).parts[:1] != ("~",):  # Windows would take ~x for the home of any user x
        return Path(text)
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's own raises on a name such as ~x)


def shell_line(words: Iterable[object]) -> str:
    """Quoted for this system's shell."""
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)([str(word) for word in words])


def make_output_readable() -> None:
    """Redirected output gets the locale's encoding, which on Windows has no boards and no Greek letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=stream.encoding if is_chosen else "utf-8", errors="replace")


def read_text(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{path}, line {line}: this is not UTF-8. Save the file with the encoding UTF-8.") from None
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    if "\0" in text:
        raise BadInput(f"{path}, line 1: this is not UTF-8 text. Save the file with the encoding UTF-8.")
    return text


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:  # PyYAML would keep the last one without a word
                raise yaml.MarkedYAMLError(problem=f"'{key.value}' is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _whole_number(loader: Any, node: Any) -> int | str:
    """As in YAML 1.2 and on the command line. YAML 1.1 reads 070 as 56, and 1:30 as 90."""
    if ":" in node.value:
        return str(node.value)
    return (
        int(node.value.replace("_", ""))
        if re.fullmatch(r"[-+]?[\d_]+", node.value)
        else int(loader.construct_yaml_int(node))
    )


def _real_number(loader: Any, node: Any) -> float | str:
    return str(node.value) if ":" in node.value else float(loader.construct_yaml_float(node))


_Loader.add_constructor("tag:yaml.org,2002:int", _whole_number)
_Loader.add_constructor("tag:yaml.org,2002:float", _real_number)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)  # no setting is a date
_Loader.add_implicit_resolver("tag:yaml.org,2002:int", re.compile(r"[-+]?\d+$"), list("-+0"))
_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+$"), list("-+.0123456789")
)


def _refuse_lost_rows(text: str) -> None:
    """In a drawing, a row that begins with # is a comment to YAML unless it stands within a `|` block."""
    tokens, lines = list[Any](yaml.scan(text, _Loader)), text.split("\n")
    for place, token in enumerate(tokens):
        key, value = tokens[place - 1], tokens[min(place + 1, len(tokens) - 1)]
        if token.id != ":" or value.id in NOT_TEXT:
            continue
        is_text = value.id == "<scalar>"
        rows, following = value.value.split() if is_text else [], tokens[place + 1 + is_text]
        if is_text and not value.style and re.search(r"[a-z\d]", value.value):  # a name or a number
            continue
        end = value.end_mark.line + (is_text and value.style in ("'", '"'))
        inside = range(value.start_mark.line + 1, end) if is_text and value.style else ()
        for number in range(token.end_mark.line, min(following.start_mark.line + 1, len(lines))):
            is_first = number == token.end_mark.line
            row = lines[number][token.end_mark.column if is_first else 0 :]
            is_deeper = is_first or len(row) - len(row.lstrip()) > key.start_mark.column
            fits = len(row.strip()) in map(len, rows) or (is_deeper and len(row.strip()) > 2)
            if number not in inside and fits and re.fullmatch(r"#[^\sa-z\d:]*", row.strip()):
                name = getattr(key, "value", "")
                problem = f"this row begins with #, so YAML drops it. Write `{name}: |`, and indent all rows alike"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=yaml.Mark("", 0, number, 0, None, 0))


def read_value(text: str) -> Any:
    try:
        return yaml.load(text, _Loader)
    except yaml.YAMLError:
        return text  # the setting's own check will say what is wrong with it


def read_yaml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        content = yaml.load(text, _Loader)
        _refuse_lost_rows(text)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        marks = [mark.line for mark in (error.context_mark, error.problem_mark) if mark]
        unseen = [
            (at, sign) for at in marks[::-1] for sign in INVISIBLE if sign in "".join(text.split("\n")[at : at + 1])
        ]
        line, problem = (unseen[0][0], INVISIBLE[unseen[0][1]]) if unseen else (line, error.problem)
        advice = " Check the indentation; text of several lines begins with `|`." * ("expected" in str(problem))
        raise BadInput(f"{path}, line {line + 1}: {problem}.{advice}") from None
    except yaml.YAMLError as error:
        raise BadInput(f"{path}: {str(error).splitlines()[0]}.") from None
    if not isinstance(content, dict | None):
        raise BadInput(f"{path}, line 1: expected settings, one on each line, as in `gamma: 0.9`.")
    return content or {}
