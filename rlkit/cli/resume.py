"""`rlkit resume DIR`."""

from rlkit.cli import single, sweep
from rlkit.cli.arguments import given, unsafe
from rlkit.cli.train import config_words, parser_of_configs, request_of
from rlkit.config.settings import Settings
from rlkit.config.values import completed
from rlkit.runs.trainer import CHANGEABLE, resume_run
from rlkit.sweeps.plan import Plan, is_sweep
from rlkit.sweeps.sweep import resume_sweep


def run(argv: list[str]) -> None:
    options = parser_of_configs("resume").with_folder().parse_intermixed_args(argv)
    path, words = options.folder, options.words
    if not is_sweep(path):
        single.watched(lambda watcher: resume_run(path, completed(Settings, given(words, CHANGEABLE)), watcher))
        return
    stored, for_hydra = Plan.read(path).proposing or [], [word for word in words if word.lstrip("+")[:5] == "hydra"]
    changes = given([word for word in words if word not in (*for_hydra, *stored) or word[:5] == "game."], CHANGEABLE)
    is_vouched_for = {*unsafe(stored)} <= {*words, *config_words(options)}
    again = [word for word in stored if is_vouched_for and word not in for_hydra and not word.startswith("--")]
    request = request_of(options, [*again, *for_hydra], multirun=True)
    sweep.show(resume_sweep(path, request, completed(Settings, changes), sweep.observed))
