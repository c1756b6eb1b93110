"""Reads `key=value` words as Hydra does, but takes paths and other odd text as it stands."""

import functools
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override
from hydra.errors import HydraException

from rlkit.config.players import ROLES, SETTING
from rlkit.config.registry import KINDS
from rlkit.config.text_files import user_path
from rlkit.config.user_files import names_file
from rlkit.errors import BadInput

MOST_JOBS = 10_000


class Word(NamedTuple):
    key: str
    values: list[Any]  # several if it is swept
    text: str
    is_sweep: bool = False

    @property
    def is_hydras(self) -> bool:
        return re.match(r"hydra[./]", self.key) is not None


@functools.cache
def _parser() -> OverridesParser:
    return OverridesParser.create()


def _value(text: str) -> Any:
    return _parser().parse_override(f"key={text}").value()


def _swept(override: Override, word: str) -> list[Any]:
    if not override.is_discrete_sweep():
        return []  # an interval, for an optimising sweeper
    texts = [text for text, _ in zip(override.sweep_string_iterator(), range(MOST_JOBS + 1))]
    if not 0 < len(texts) <= MOST_JOBS:
        raise BadInput(f"{word} must give from 1 to {MOST_JOBS:,} values, which is the limit for a sweep.")
    values = [_value(text) for text in texts]
    if override.is_range_sweep():  # Hydra's steps of 0.05 arrive at 0.15000000000000002
        return [float(f"{value:.12g}") if isinstance(value, float) else value for value in values]
    return values


def read_word(word: str) -> Word:
    key, equals, text = word.partition("=")
    key = key.strip().lstrip("+")
    key = "out" if key in ("hydra.run.dir", "hydra.sweep.dir") and "${" not in text else key
    if key.startswith(("hydra.", "hydra/", "~hydra")):
        return Word(key.lstrip("~"), [text], word)
    if not equals or not re.fullmatch(r"[\w.\-/]+", key):
        raise BadInput(f"Cannot read '{word}'. Write settings as key=value, with no spaces around the = sign.")
    is_file = key in KINDS and names_file(text) and user_path(text[: text.lower().rindex(".py") + 3]).is_file()
    if key == "out" or is_file or (key in (*ROLES, "opponent.dir") and text and Path(text).is_dir()):
        quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
        return Word(key, [text[1:-1] if quoted else text], word)
    try:
        override = _parser().parse_override(f"key={text}")
    except HydraException:
        if key in KINDS and any(map(names_file, texts := text.split(","))):  # Hydra's grammar has only ASCII
            return Word(key, texts, word, len(texts) > 1)
        if key in ROLES:  # Hydra's grammar has no = within a value
            texts = re.split(f",(?!{SETTING})", re.sub(r"^choice\((.*)\)$", r"\1", text))
            return Word(key, [None if each == "null" else each for each in texts], word, len(texts) > 1)
        return Word(key, [text], word)  # if it is not meant as text, the setting's own check will say so
    if not override.is_sweep_override():
        return Word(key, [override.value()], word)
    if override.value_type is not None and override.value_type.name == "GLOB_CHOICE_SWEEP":
        return Word(key, [override.value()], word, is_sweep=True)
    return Word(key, _swept(override, word), word, is_sweep=True)


def pairs_of(texts: Iterable[str]) -> list[tuple[str, Any]]:
    return [(word.key, single_value(word)) for word in map(read_word, texts)]


def single_value(word: Word) -> Any:
    """The value of a word outside a sweep."""
    if word.is_sweep:
        text = word.text.partition("=")[2]
        decimal = re.fullmatch(r"-?\d+,\d+", text)
        fix = f"For a list write [{text}]" + (
            f"; for a decimal number write {text.replace(',', '.')}" if decimal else ""
        )
        raise BadInput(f"{word.text} gives several values, because of the comma.\n{fix}; for a sweep add -m.")
    return word.values[0]
