"""An exception from a user's own code, told without rlkit's frames."""

import dataclasses
import functools
import sysconfig
import traceback
from collections.abc import Callable
from types import FrameType, TracebackType
from typing import ParamSpec, TypeVar

from rlkit.errors import RlkitError, did_you_mean
from rlkit.version import BUILT_IN

FILE_MODULE = "rlkit_file_"  # how the module of a user's file is named
MOST_FRAMES = 5

Terms = ParamSpec("Terms")
Result = TypeVar("Result")


def _is_ours(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith(("rlkit.", BUILT_IN))


def _is_in_file(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith(FILE_MODULE)


def _is_users(frame: FrameType) -> bool:
    libraries = (*map(sysconfig.get_path, ("stdlib", "purelib", "platlib")), "<frozen")
    is_library = frame.f_code.co_filename.startswith(libraries) or "site-packages" in frame.f_code.co_filename
    is_made_up = frame.f_code.co_filename == "<string>" and frame.f_globals.get("__name__") != "__main__"
    return not is_made_up and (_is_in_file(frame) or not (is_library or _is_ours(frame)))


def users_part(error: BaseException) -> TracebackType | None:
    """The traceback from where rlkit called the user's code."""
    link = error.__traceback__
    while link and not _is_ours(link.tb_frame):
        link = link.tb_next
    while link and not _is_users(link.tb_frame):
        link = link.tb_next
    return link


def fields_hint(error: BaseException) -> str:
    """If a state was asked for a field that it lacks: those that it has."""
    state = getattr(error, "obj", None) if isinstance(error, AttributeError) else None
    fields = [each.name for each in dataclasses.fields(state)] if dataclasses.is_dataclass(state) else []
    if not (fields := list(getattr(state, "_fields", fields))):
        return ""
    hint = did_you_mean(str(getattr(error, "name", "")), fields)
    return f"{type(state).__name__} has the fields {', '.join(fields)}. {hint if hint.endswith('?') else ''}".strip()


def slip_in(error: BaseException) -> str | None:
    """The user's lines and the cause, or None if no file of theirs has a part in it."""
    is_of_a_file = any(_is_in_file(frame) for frame, _ in traceback.walk_tb(error.__traceback__))
    if not (is_of_a_file or isinstance(error, SyntaxError)):
        return None
    frames = [pair for pair in traceback.walk_tb(users_part(error)) if _is_users(pair[0])][-MOST_FRAMES:]
    places = [(each.filename, each.lineno, each.line) for each in traceback.StackSummary.extract(iter(frames))]
    cause = str(error)
    if isinstance(error, SyntaxError):
        places, cause = [*places, (error.filename or "", error.lineno, error.text)], error.msg
    lines = [f"{file}, line {number}:\n    {(line or '').strip()}" for file, number, line in dict.fromkeys(places)]
    return "\n".join([*lines, f"{type(error).__name__}: {cause}", fields_hint(error)]).strip() if lines else None


def told_plainly(function: Callable[Terms, Result]) -> Callable[Terms, Result]:
    """For a call from Python: an exception of the user's code keeps its type, and loses rlkit's frames."""

    @functools.wraps(function)
    def call(*terms: Terms.args, **keywords: Terms.kwargs) -> Result:
        try:
            return function(*terms, **keywords)
        except RlkitError as error:
            error.__traceback__ = users_part(error)
            raise
        except Exception as error:
            if own := users_part(error):
                error.__traceback__ = own
                if hint := fields_hint(error):
                    error.add_note(hint)
            raise

    return call
