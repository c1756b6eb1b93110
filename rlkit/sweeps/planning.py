"""From a command's words to checked jobs: a whole grid, or what an optimising sweeper proposes."""

import itertools
import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock
from hydra.core.override_parser.types import Glob

from rlkit.config.fit import require_fit
from rlkit.config.overrides import MOST_JOBS, Word, pairs_of
from rlkit.config.presets import GROUPS
from rlkit.config.request import Pairs, Request, as_overrides
from rlkit.config.resolver import Resolver
from rlkit.config.sections import is_code
from rlkit.config.setup import Setup
from rlkit.config.values import typed
from rlkit.errors import BadInput, Misfit
from rlkit.storage.files import as_stored
from rlkit.storage.folder import require_empty
from rlkit.sweeps.plan import Job, Plan
from rlkit.training.players import keep_saved_players

NOT_USED = "–"  # a swept setting that the job's plugins do not have


class Planned(NamedTuple):
    job: Job
    pairs: Pairs
    setup: Setup | None  # unless it is skipped
    ignored: dict[str, BadInput]  # settings that its plugins do not have


def _values(word: Word, request: Request) -> list[Any]:
    values = word.values
    if values and isinstance(values[0], Glob):
        values = values[0].filter(request.composer.options(word.key)) if word.key in GROUPS else []
    if not values:
        raise BadInput(f"{word.text} gives no list of values to sweep over. Write them out, as in gamma=0.5,0.9")
    return values


def _label(value: Any, among: Sequence[Any] = ()) -> str:
    """Two functions may have one name, and are two jobs all the same."""
    text = value if isinstance(value, str) else typed(value).removesuffix(".0")  # 2e7 is a float
    alike = [id(each) for each in among if _label(each) == text] if is_code(value) and value is not text else []
    return f"{text} ({alike.index(id(value)) + 1})" if len({*alike}) > 1 else text


def plan_job(request: Request, pairs: Pairs, swept: set[str], number: int) -> Planned:
    resolver, setup, reason, folder = None, None, None, str(number)
    try:
        resolver = Resolver(request.said(pairs, number), partial_ok=True, trusted=True)
        require_fit(setup := resolver.setup())
        keep_saved_players(setup, None)
        if request.unresolved("hydra.sweep.subdir") != "${hydra.job.num}":
            folder = str(request.read(request.full(setup.config, pairs, number), "hydra.sweep.subdir"))
    except BadInput as error:
        is_proposed = not request.is_grid and str(error).partition("=")[0] in swept  # a value out of range
        if not (is_proposed or isinstance(error, Misfit)):
            raise
        setup, reason = None, str(error).partition("\n")[0]
    ignored = resolver.ignored if resolver else {}
    among = {word.key: word.values for word in request.words if word.key in GROUPS}
    varied = {
        key: NOT_USED if key in ignored else _label(value, among.get(key, [])) for key, value in pairs if key in swept
    }
    return Planned(
        Job(varied, setup.config if setup else None, reason, folder, as_overrides(pairs)), pairs, setup, ignored
    )


def grid(request: Request) -> Iterator[Planned]:
    """Every job, checked. A setting applies to the jobs whose plugins have it."""
    swept = {word.key for word in request.words if word.is_sweep}
    values = [_values(word, request) for word in request.words]
    if "out" in swept or "workers" in swept:
        raise BadInput("out and workers hold for the whole sweep, and cannot be swept.")
    if (count := math.prod(map(len, values))) > MOST_JOBS:
        raise BadInput(f"This sweep has {count:,} jobs, and the limit is {MOST_JOBS:,}. For many seeds use seeds=N.")
    seen, unused, reasons = set[str](), None, []
    for chosen in itertools.product(*values):
        planned = plan_job(request, [(word.key, value) for word, value in zip(request.words, chosen)], swept, len(seen))
        unused = {key: error for key, error in planned.ignored.items() if unused is None or key in unused}
        if (key := json.dumps(planned.job[:2])) not in seen:
            seen.add(key)
            reasons.append(planned.job.skipped)
            yield planned
    if unused:
        raise next(iter(unused.values()))
    if all(reasons):
        raise BadInput(f"No job of this sweep can work. {reasons[0]}")


def unswept(request: Request) -> Planned:
    """What an optimising sweeper's jobs have in common."""
    pairs = [(word.key, word.values[0]) for word in request.words if word.values]
    return Planned(Job({}, None, None, "", []), pairs, Resolver(request.said(pairs), True, True).setup(), {})


def proposed(request: Request, path: Path, overrides: list[str]) -> Job:
    """A sweeper's job, from the plan if it has been proposed before, and else added to it."""
    own = dict(pairs_of(overrides))
    pairs = list(({word.key: word.values[0] for word in request.words if not word.is_sweep} | own).items())
    with FileLock(path / ".planning"):  # a launcher's processes may all be here at once
        plan = Plan.read(path)
        job, _, _, ignored = plan_job(request, pairs, set(own), len(plan.jobs))
        for error in (error for error in ignored.values() if own.keys().isdisjoint(GROUPS)):
            raise error
        if known := [each for each in plan.jobs if list(each[:2]) == as_stored(job[:2])]:
            return known[0]
        grown = plan._replace(jobs=[*plan.jobs, job]).checked()
        require_empty(path / job.folder)
        grown.write(path)
    return job
