"""The errors that the command line shows as a short message, without a traceback."""

import difflib
from collections.abc import Iterable


class RlkitError(Exception):
    """Something went wrong that the message explains in full."""

    status = 1


class BadInput(RlkitError, ValueError):
    """A setting, a name or a file is not what it has to be."""

    status = 2


class Misfit(BadInput):
    """The plugins are each in order, but cannot work together."""


class Diverged(RlkitError):
    """The agent's numbers have become infinite or NaN."""

    def __str__(self) -> str:
        return (
            "Learning diverged: the agent's numbers are no longer finite, and they were not saved.\n"
            "Lower the learning rate, gamma or the size of the rewards."
        )


class Interrupted(KeyboardInterrupt):
    """Ctrl-C or SIGTERM. The message says how to go on."""


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A sentence that names the likeliest of `known`, or all of them."""
    names = {name.lower(): name for name in known}
    word = typed.lower()
    same_ending = [name for name in names if name.split(".")[-1] == word.split(".")[-1]]
    same_letters = [name for name in names if sorted(name) == sorted(word)]
    close = same_ending or same_letters or difflib.get_close_matches(word, names, n=1, cutoff=0.65)
    if close:
        return f"Did you mean {' or '.join(names[name] for name in close)}?"
    return f"Choose from: {', '.join(names.values()) or '(none)'}."
