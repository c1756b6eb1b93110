"""`rlkit key=value …`: one run, or a sweep."""

import argparse
import sys
from pathlib import Path

from rlkit.cli import single
from rlkit.cli.arguments import Parser
from rlkit.config.compose import Composer, standard_composer
from rlkit.config.overrides import read_word
from rlkit.config.request import Request
from rlkit.config.text_files import user_path


def parser_of_configs(command: str = "") -> Parser:
    parser = Parser(command)
    parser.add_argument("-cd", "--config-dir", "-cp", "--config-path", type=lambda text: user_path(text).absolute())
    parser.add_argument("-cn", "--config-name")
    return parser


def config_words(options: argparse.Namespace) -> list[str]:
    given = {"dir": options.config_dir, "name": options.config_name}
    return [f"--config-{name}={value}" for name, value in given.items() if value]


def request_of(options: argparse.Namespace, words: list[str], multirun: bool) -> Request:
    folder, name = options.config_dir, options.config_name
    primary = name and (folder or Path.cwd()) / user_path(name if name.endswith((".yaml", ".yml")) else f"{name}.yaml")
    composer = Composer(folder, primary) if folder or name else standard_composer()
    return Request([read_word(word) for word in words], composer, multirun)


def run(argv: list[str]) -> None:
    parser = parser_of_configs()
    parser.add_argument("words", nargs="*")
    parser.add_argument("-m", "--multirun", action="store_true")
    parser.add_argument("-c", "--cfg", nargs="?", const="job")
    parser.add_argument("-i", "--info", nargs="?", const="all")
    parser.add_argument("-p", "--package")
    parser.add_argument("--resolve", action="store_true")
    parser.add_argument("-sc", "--shell-completion", action="store_true")
    options = parser.parse_intermixed_args(argv)
    for name, usual in ("cfg", "job"), ("info", "all"):
        if "=" in (word := getattr(options, name) or ""):  # a setting has followed the bare option
            vars(options).update({name: usual, "words": [*options.words, word]})
    if (options.package or options.resolve) and not options.cfg:
        parser.error("--package and --resolve go with --cfg")
    request = request_of(options, [] if options.shell_completion else options.words, options.multirun)
    if options.cfg or options.info or options.shell_completion:
        from rlkit.cli import configs

        configs.answer(request, options)
    elif request.is_sweep:
        from rlkit.cli import sweep
        from rlkit.sweeps.sweep import start_sweep

        print("Planning the sweep.", file=sys.stderr)
        sweep.show(start_sweep(request, [*config_words(options), *options.words], sweep.observed))
    else:
        single.train(request)
