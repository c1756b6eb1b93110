"""`rlkit resume DIR`."""

from rlkit.cli import single, sweep
from rlkit.cli.arguments import Parser, given
from rlkit.config.compose import standard_composer
from rlkit.runs import trainer
from rlkit.storage.folder import locked
from rlkit.sweeps.jobs import Worker
from rlkit.sweeps.plan import is_sweep, raise_budget


def run(argv: list[str]) -> None:
    options = Parser("resume").with_folder().parse_args(argv)
    path = options.folder
    for_hydra = [word for word in options.words if word.lstrip("+").startswith("hydra") and is_sweep(path)]
    changes = given([word for word in options.words if word not in for_hydra], trainer.CHANGEABLE)
    if changes.keys() & {"steps", "episodes"}:
        changes = {"steps": None, "episodes": None, "overtime": 0} | changes
    if not is_sweep(path):
        single.watched(lambda watcher: trainer.resume_run(path, changes, watcher))
        return
    composer = standard_composer()
    master, _ = composer.composed([], for_hydra)
    with locked(path):
        if changes:
            raise_budget(path, changes)
        others = {name: value for name, value in changes.items() if name not in ("steps", "episodes", "overtime")}
        sweep.finish(Worker(path.resolve(), others, trusted=False), path, master, composer)
