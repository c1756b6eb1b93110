"""`rlkit resume DIR`."""

from rlkit.cli import single, sweep
from rlkit.cli.arguments import given, unsafe
from rlkit.cli.train import config_words, parser_of_configs, request_of
from rlkit.config.overrides import read_word
from rlkit.config.registry import KINDS
from rlkit.config.settings import Settings
from rlkit.config.user_files import names_file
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
    files = {
        word.text: word for word in map(read_word, words) if word.key in KINDS and any(map(names_file, word.values))
    }
    code = {word.key: [*filter(names_file, word.values)] for word in files.values()}
    others = [word for word in words if word not in (*for_hydra, *stored, *files) or word[:5] == "game."]
    is_vouched_for = {*unsafe(stored)} <= {*words, *config_words(options)}
    again = [word for word in stored if is_vouched_for and word not in for_hydra and not word.startswith("--")]
    request = request_of(options, [*again, *for_hydra], multirun=True)
    sweep.show(resume_sweep(path, request, completed(Settings, given(others, CHANGEABLE)), code, sweep.observed))
