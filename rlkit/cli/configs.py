"""Hydra's questions about a command line: --cfg, --info and tab completion."""

import argparse
import copy
import json
from collections.abc import Iterator
from typing import Any

import yaml
from omegaconf import DictConfig, OmegaConf

from rlkit.config.dotted import flat
from rlkit.config.hydra_internals import ConfigLoaderImpl, Hydra
from rlkit.config.overrides import read_word
from rlkit.config.registry import SECTIONS
from rlkit.config.request import Pairs, Request
from rlkit.config.resolver import SAID
from rlkit.config.setup import Setup
from rlkit.errors import BadInput, did_you_mean
from rlkit.sweeps import planning

CHOICES = {
    "cfg": ("job", "hydra", "all"),
    "info": ("all", "config", "defaults", "defaults-tree", "plugins", "searchpath"),
}


def _jobs(request: Request) -> Iterator[tuple[str, Setup | None, Pairs]]:
    """Each with its heading."""
    if not request.is_sweep:
        yield "", request.setup(), request.pairs
    elif not request.is_grid:
        _, pairs, setup, _ = planning.unswept(request)
        yield "# before the sweeper's choices\n", setup, pairs
    for job, pairs, setup, _ in list(planning.grid(request)) if request.is_sweep and request.is_grid else ():
        heading = " ".join(f"{job.folder}: {' '.join(job.overrides)}".split())
        yield f"--- # job {heading}{f' is skipped: {job.skipped}' if job.skipped else ''}\n", setup, pairs


class _Resolved(ConfigLoaderImpl):
    """Shows Hydra the settings that a command line ends up with."""

    def __init__(self, request: Request, is_half_typed: bool) -> None:
        super().__init__(request.composer.search_path)
        self.request, self.is_half_typed = request, is_half_typed

    def load_configuration(self, config_name: str | None, overrides: list[str], *__: Any, **___: Any) -> DictConfig:
        if not self.is_half_typed:
            _, setup, pairs = next(job for job in _jobs(self.request) if job[1])
            return copy.deepcopy(self.request.full(setup.config if setup else {}, pairs))
        try:
            words = [word for word in map(read_word, overrides) if word.values and not word.is_hydras]
            pairs = [(word.key, word.values[0]) for word in words]
            return OmegaConf.create(Request.of(pairs, self.request.composer).setup().config)
        except BadInput:
            return OmegaConf.create()


def _inline(value: Any) -> str:
    style = '"' if "\\n" in json.dumps(value) else None
    text = yaml.safe_dump([value], default_flow_style=True, default_style=style, allow_unicode=True, width=10**9)
    return text.strip()[1:-1]


def _annotated(request: Request, setup: Setup, pairs: Pairs, package: str) -> Iterator[str]:
    """The config as YAML, with each value's source beside it."""
    said, values = flat(request.composer.said(pairs)), flat(setup.config)
    if not (keys := [key for key in values if package in ("", key, key.partition(".")[0])]):
        raise BadInput(f"--package {package} is not in the config. {did_you_mean(package, [*SECTIONS, *values])}")
    for key in keys:
        kind, _, name = key.rpartition(".")
        source = request.composer.speaker(key, pairs) if setup.sources[key] == SAID else setup.sources[key]
        source += f" as {said[key]}" if "${" in repr(said.get(key)) else ""
        if name == "name" and not package:
            yield f"{kind}:"
        line = f"{'  ' * bool(kind and not package)}{name}: {_inline(values[key])}"
        yield f"{line:<30} # {' '.join(source.split())}"


def answer(request: Request, options: argparse.Namespace) -> None:
    for option, choices in CHOICES.items():
        if getattr(options, option) not in (None, *choices):
            raise BadInput(f"--{option} {getattr(options, option)} is not known. Choose from: {', '.join(choices)}.")
    hydra, package = Hydra("rlkit", _Resolved(request, options.shell_completion)), options.package or ""
    if options.shell_completion:
        try:
            hydra.shell_completion("config", options.words)
        except ValueError as error:
            raise BadInput(f"{str(error).splitlines()[0]}. Try: rlkit -sc install=bash") from None
    elif options.info:
        next(_jobs(request))  # Hydra would show bad input as a traceback
        hydra.show_info(options.info, "config", [*request.composer.hydra_words(request.fixed), *request.for_hydra])
    for number, (heading, setup, pairs) in enumerate(_jobs(request) if options.cfg else ()):
        print(heading, end="")
        is_hydras = package.partition(".")[0] == "hydra"
        if setup and options.cfg != "job" and (is_hydras or not package):
            full, key = request.full(setup.config, pairs, number), package or "hydra"
            own = request.read(full, key) if options.resolve else request.unresolved(key, full)
            tree = own if package and isinstance(own, dict) else {key.rpartition(".")[2]: own}
            print(OmegaConf.to_yaml(tree), end="")
        elif setup and options.cfg == "hydra":
            raise BadInput(f"--package {package} is not in Hydra's config, whose keys begin with hydra.")
        if setup and options.cfg != "hydra" and not (is_hydras and options.cfg == "all"):
            print(*_annotated(request, setup, pairs, package), sep="\n")
