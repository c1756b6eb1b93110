"""Reads the text and YAML files that people write."""

import os
from pathlib import Path
from typing import Any

import yaml

from rlkit.errors import BadInput

INVISIBLE = {"\t": "there is a tab; indent YAML with spaces", "\xa0": "there is a no-break space; type a plain one"}


def user_path(text: str | os.PathLike[str]) -> Path:
    """`~` is the home folder, since no shell expands it behind an = sign."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's own raises on a name such as ~x)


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


class _Loader(yaml.CSafeLoader):
    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:  # PyYAML would keep the last one without a word
                raise yaml.MarkedYAMLError(problem=f"'{key.value}' is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


# No setting is a date.
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def read_yaml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        content = yaml.load(text, _Loader)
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
