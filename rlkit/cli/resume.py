"""`rlkit resume DIR`."""

from rlkit.cli import single, sweep
from rlkit.cli.arguments import Parser, given
from rlkit.config.compose import Composer
from rlkit.runs import finish
from rlkit.runs.run import setup_from
from rlkit.storage.folder import locked
from rlkit.sweeps.jobs import Worker
from rlkit.sweeps.plan import Plan, is_sweep

CHANGEABLE = ("steps", "episodes", "memory_limit", "save_every", "workers")


def run(argv: list[str]) -> None:
    options = Parser("resume").with_folder().parse_args(argv)
    path = options.folder
    for_hydra = [word for word in options.words if word.lstrip("+").startswith("hydra") and is_sweep(path)]
    changes = given([word for word in options.words if word not in for_hydra], CHANGEABLE)
    if changes.keys() & {"steps", "episodes"}:
        changes = {"steps": None, "episodes": None, "overtime": 0} | changes
    if not is_sweep(path):
        single.watched(lambda watcher: finish.resume(path, changes, watcher))
        return
    composer = Composer()
    master, _ = composer.composed([], for_hydra)
    with locked(path):
        setup_from(next(job.config for job in Plan.read(path).jobs if job.config), changes)  # refuses bad changes
        sweep.finish(Worker(path.resolve(), changes, trusted=False), path, master, composer)
