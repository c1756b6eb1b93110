"""Hydra's tab completion, over the settings that a command line would end up with."""

from typing import Any

from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra._internal.hydra import Hydra
from omegaconf import DictConfig, OmegaConf

from rlkit.config.compose import Composer
from rlkit.config.overrides import read_word
from rlkit.config.resolver import resolve
from rlkit.errors import BadInput


class _Settled(ConfigLoaderImpl):
    def __init__(self, composer: Composer) -> None:
        super().__init__(composer.search_path)
        self.composer = composer

    def load_configuration(self, config_name: str | None, overrides: list[str], *_: Any, **__: Any) -> DictConfig:
        try:
            words = [word for word in map(read_word, overrides) if word.values and not word.is_hydras]
            return OmegaConf.create(resolve(self.composer.said([(word.key, word.values[0]) for word in words])).config)
        except BadInput:
            return OmegaConf.create()


def complete(words: list[str], composer: Composer) -> None:
    try:
        Hydra("rlkit", _Settled(composer)).shell_completion("config", words)
    except ValueError as error:
        raise BadInput(f"{str(error).splitlines()[0]}. Try: rlkit -sc install=bash") from None
