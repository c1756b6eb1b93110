"""Picks the command, and turns errors into short messages and exit statuses."""

import gc
import importlib
import logging
import os
import sys
from pathlib import Path
from typing import NoReturn

from rlkit.cli.usage import COMMANDS, help_text
from rlkit.config import user_files
from rlkit.config.setup import afresh
from rlkit.config.slips import slip_in
from rlkit.config.text_files import make_output_readable
from rlkit.config.user_files import names_file
from rlkit.errors import BadInput, RlkitError, did_you_mean
from rlkit.runs.signals import interruptible
from rlkit.version import __version__


class _ToStderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)  # looked up now: a progress bar redirects it


def _dispatch(words: list[str]) -> None:
    command = words[0] if words and words[0] in COMMANDS else None
    if not words or {"-h", "--help"} & {*words} or words == ["help"]:
        print(help_text(command))
    elif "--version" in words:
        print(f"rlkit {__version__}")
    elif command:
        importlib.import_module(f"rlkit.cli.{COMMANDS[command].module}").run(words[1:])
    elif words[0].isalpha() and not "".join(words[1:2]).startswith("="):
        hint = did_you_mean(words[0], COMMANDS)
        raise BadInput(
            f"There is no command '{words[0]}'. {hint}\nTo train, write settings as key=value, as in game=nim."
        )
    else:
        importlib.import_module("rlkit.cli.train").run(words)


def _suspicion(error: Exception, words: list[str]) -> str:
    """rlkit's own code may trip over what a user's file has handed it."""
    files = dict.fromkeys(value for _, _, value in (word.partition("=") for word in words) if names_file(value))
    if not (files and user_files.loaded) or isinstance(error, OSError):
        return ""
    from rlkit.runs.commands import command

    checks = [f"  {command('check', file, *(word for word in words if word.startswith('game')))}" for file in files]
    advice = "Most likely a plugin of yours gave something that its contract does not allow. To find out what:"
    return "\n".join([f"{type(error).__name__}: {error}", advice, *checks])


def status_of(words: list[str]) -> int:
    """Run a command line, and return its exit status."""
    make_output_readable()
    try:
        with interruptible(lambda: False), afresh():
            _dispatch(words)
    except RlkitError as error:
        print(error, file=sys.stderr)
        return error.status
    except KeyboardInterrupt as interruption:
        print(f"\n{str(interruption) or 'Interrupted.'}", file=sys.stderr)
        return 130
    except Exception as error:
        if not (slip := slip_in(error) or _suspicion(error, words)):
            raise
        print(slip, file=sys.stderr)
        return BadInput.status
    return 0


def main() -> NoReturn:
    if not sys.flags.safe_path and str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))  # as `python -m rlkit` has it
    log = logging.getLogger("rlkit")
    log.addHandler(_ToStderr())
    log.setLevel(logging.INFO)
    log.propagate = False
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    try:
        status = status_of(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        os._exit(1)
    if status == 130:
        sys.stderr.flush()
        os._exit(status)  # all is saved, and a worker may be deep in a search that nobody waits for
    gc.freeze()  # spares the interpreter a last sweep over all of Numba
    sys.exit(status)
