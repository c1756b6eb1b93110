"""What the commands have in common in reading their words."""

import argparse
import re
from typing import Any, NoReturn

from rlkit.cli.usage import COMMANDS, usage
from rlkit.config.dotted import nested
from rlkit.config.registry import KINDS
from rlkit.config.text_files import user_path
from rlkit.config.user_files import names_file
from rlkit.errors import BadInput

HARMLESS = (
    r"(?!hydra)\w[\w.]*=[^:]*|(opponent|rival|out|hydra\.sweep\.\w+)=[^$]*|hydra/sweeper(/sampler)?=\w+"
    r"|\+*hydra\.sweeper\.(n_trials|n_jobs|direction|sampler\.seed|params\.\w[\w.]*)=[^:]*"
)


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str = "") -> None:
        super().__init__(add_help=False, allow_abbrev=False)
        self.advice = f"Usage: {usage(command)}" if command in COMMANDS else "`rlkit --help` lists the options."

    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message[0].upper()}{message[1:]}.\n{self.advice}")

    def with_folder(self) -> "Parser":
        """For commands of the form `COMMAND DIR [words]`."""
        self.add_argument("folder", metavar="DIR", type=user_path)
        self.add_argument("words", nargs="*", default=[])
        return self


def unsafe(words: list[str]) -> list[str]:
    """Words that can bring in code. A saved file's are used only if the user types them again."""
    return [word for word in words if ".py" in word.lower() or not re.fullmatch(HARMLESS, word)]


def given(words: list[str], allowed: tuple[str, ...] = ()) -> dict[str, Any]:
    """Settings typed after a saved run's folder. Typing its code again proves that the code is wanted."""
    if not words:
        return {}
    from rlkit.config.overrides import pairs_of  # late, since it brings in Hydra

    for key, value in (pairs := pairs_of(words)):
        if (
            key.partition(".")[0] not in allowed
            and not key.startswith("game.")
            and not (key in KINDS and names_file(value))
        ):
            others = f" It takes {', '.join(allowed)}." if allowed else ""
            raise BadInput(f"{key} is part of the saved run, and this command cannot change it.{others}")
    return nested(pairs)
