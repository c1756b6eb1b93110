"""Runs the checks that belong to a plugin's kind."""

import inspect
import traceback
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from rlkit.checks import encoders, explorations, games, learners, rewards
from rlkit.checks.trial import Flaw, Remark, Trial, compiled_equals_plain, repeats_under_a_seed, resumes_exactly
from rlkit.config.functions import PARAMETERS
from rlkit.config.registry import KINDS, registry
from rlkit.config.slips import slip_in
from rlkit.config.user_files import candidates, definition_in, names_file
from rlkit.errors import BadInput, RlkitError, did_you_mean

MODULES = dict(zip(KINDS, (games, encoders, rewards, learners, explorations)))


class Finding(NamedTuple):
    check: str
    failed: bool
    text: str

    def __str__(self) -> str:
        return f"{'FAIL' if self.failed else 'ok  '}  {self.check}" + (f"\n      {self.text}" if self.text else "")


def _finding(check: Callable[[Trial], None], trial: Trial) -> Finding:
    title = f"{trial.kind}: {check.__doc__}"
    try:
        check(trial)
    except (Flaw, Remark, RlkitError) as said:
        return Finding(title, not isinstance(said, Remark), str(said))
    except Exception as error:
        where = slip_in(error) or "".join(traceback.format_exception(error, limit=-2)[1:]).rstrip()
        return Finding(title, True, f"It raised an exception. Mend it here:\n{where}")
    return Finding(title, False, "")


def _kind_of(thing: Any) -> str:
    """A function's is told by how many parameters it has."""
    if inspect.isfunction(thing):
        count = sum(each.default is each.empty for each in inspect.signature(thing).parameters.values())
        return next((kind for kind, names in PARAMETERS.items() if len(names) == count), "")
    return str(thing.kind) if getattr(thing, "kind", None) in KINDS else ""


def _kinds_of(plugin: Any) -> list[str]:
    if names_file(plugin) and plugin.lower().endswith(".py"):
        found = [(kind, each) for kind in KINDS for each in candidates(kind, plugin).values()]
        kinds = [kind for kind, each in found if _kind_of(each) == kind]
    elif names_file(plugin) or not isinstance(plugin, str):
        kinds = [_kind_of(definition_in("", plugin) if isinstance(plugin, str) else plugin)]
    else:
        return _installed_kinds(plugin)
    if not any(kinds):
        raise BadInput(f"{plugin!r} is no plugin. Give a name, a function, or a subclass of one of the five contracts.")
    return list(dict.fromkeys(kinds))


def _installed_kinds(plugin: str) -> list[str]:
    if kinds := [kind for kind in KINDS if plugin in registry().names(kind)]:
        return kinds
    hint = did_you_mean(plugin, [name for kind in KINDS for name in registry().names(kind)])
    raise BadInput(f"No installed plugin is named '{plugin}'. {hint if hint.endswith('?') else 'Is it installed?'}")


def findings(plugin: Any, pairs: list[tuple[str, Any]]) -> Iterator[Finding]:
    for kind in _kinds_of(plugin):
        trial, failed = Trial(kind, plugin, pairs), False
        trial.first_setup()  # bad settings are the user's input, not the plugin's flaw
        for check in MODULES[kind].CHECKS:
            yield (finding := _finding(check, trial))
            failed |= finding.failed
        for check in () if failed else (repeats_under_a_seed, resumes_exactly, compiled_equals_plain):
            yield _finding(check, trial)
