"""`rlkit key=value …`: one run, or a sweep."""

import yaml
from hydra.types import RunMode

from rlkit.cli import single
from rlkit.cli.arguments import Parser
from rlkit.config.compose import composer_for
from rlkit.config.overrides import read_word, single_value
from rlkit.config.resolver import resolve
from rlkit.config.text_files import user_path
from rlkit.errors import BadInput
from rlkit.runs import trainer
from rlkit.storage.folder import new_folder


def run(argv: list[str]) -> None:
    parser = Parser()
    parser.add_argument("words", nargs="*")
    parser.add_argument("-m", "--multirun", action="store_true")
    parser.add_argument("-cd", "--config-dir", type=lambda text: user_path(text).absolute())
    parser.add_argument("-c", "--cfg", action="store_true")
    parser.add_argument("-sc", "--shell-completion", action="store_true")
    options = parser.parse_intermixed_args(argv)
    composer = composer_for(options.config_dir)
    if options.shell_completion:
        from rlkit.cli.completion import complete

        complete(options.words, composer)
        return
    typed = [read_word(word) for word in options.words if not (options.cfg and word == "job")]
    words = [word for word in typed if not word.is_hydras]
    fixed = [(word.key, word.values[0]) for word in words if not word.is_sweep]
    master, _ = composer.composed(fixed, [word.text for word in typed if word.is_hydras])
    is_sweep = options.multirun or master.hydra.mode == RunMode.MULTIRUN or master.hydra.sweeper.get("params")
    if is_sweep and not options.cfg:
        from rlkit.cli import sweep

        sweep.start(words, master, composer, options.config_dir)
        return
    if any(word.key.startswith(("hydra/launcher", "hydra/sweeper")) for word in typed):
        raise BadInput("Launchers and sweepers run sweeps: add -m.")
    setup = resolve(composer.said([(word.key, single_value(word)) for word in words]))
    if options.cfg:
        print(yaml.safe_dump(setup.config, sort_keys=False, allow_unicode=True), end="")
        return
    name = "_".join(setup.config[kind]["name"] for kind in ("game", "learner"))
    path = user_path(setup.launch.out) if setup.launch.out else new_folder(name)
    single.watched(lambda watcher: trainer.train_run(setup, path, watcher))
