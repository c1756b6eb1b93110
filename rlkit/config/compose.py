"""Has Hydra compose the named configs, and puts the typed values on top."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hydra.core.config_search_path import SearchPathQuery
from hydra.core.utils import setup_globals
from hydra.errors import HydraException, MissingConfigException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from rlkit.config.defaults import MAIN_CONF
from rlkit.config.dotted import flat, nested
from rlkit.config.hydra_internals import ConfigLoaderImpl, SourcesRegistry, create_config_search_path
from rlkit.config.overrides import Word, read_word
from rlkit.config.players import class_of, is_spelled
from rlkit.config.presets import GROUPS, config_files, names_in
from rlkit.config.registry import KINDS, SECTIONS, registry
from rlkit.config.sections import section_from
from rlkit.config.settings import Settings
from rlkit.config.sources import PluginNames, YamlFolder, option_for
from rlkit.config.text_files import read_yaml, user_path
from rlkit.config.user_files import names_file
from rlkit.config.values import completed, fields_of, typed
from rlkit.errors import BadInput, did_you_mean

EXTRAS = {"joblib": "parallel", "submitit_local": "slurm", "submitit_slurm": "slurm"}


def _names_group(key: str, value: Any) -> bool:
    return key in GROUPS and isinstance(value, str) and not (key == "opponent" and is_spelled(value))


class Composer:
    def __init__(self, config_dir: Path | None = None, primary: Path | None = None) -> None:
        self.config_dir, self.primary = config_dir, primary
        if config_dir and not config_dir.is_dir():
            raise BadInput(f"--config-dir {config_dir}: there is no such folder.")
        if primary and not primary.is_file():
            raise BadInput(f"--config-name: there is no file {primary}.")
        folders = [MAIN_CONF, *registry().conf_folders, *filter(None, [config_dir, primary and primary.parent])]
        self.folders = list(dict.fromkeys(folder.resolve() for folder in folders))
        self.files = config_files(self.folders)
        setup_globals()
        self.search_path = create_config_search_path(None)
        SourcesRegistry.instance().register(PluginNames)
        SourcesRegistry.instance().register(YamlFolder)
        for path in ("names://", *(f"yaml://{place}" for place in (primary, *self.folders) if place)):
            self.search_path.prepend("rlkit", path, anchor=SearchPathQuery(provider="schema"))
        self._composed: dict[tuple[str, ...], tuple[DictConfig, dict[str, Any]]] = {}

    def options(self, group: str) -> list[str]:
        return sorted({*names_in(group), *(name for kind, name in self.files if kind == group)})

    def _choice(self, group: str, name: str) -> str:
        if group in KINDS and names_file(name):
            return f"{group}={option_for(name)}"
        if name not in self.options(group):
            near = [file for folder in self.folders for file in (*folder.glob(f"{group}/*.*"), *folder.glob("*.y*ml"))]
            stray = next((file for file in near if file.name.startswith(f"{name}.")), None)
            hint = f"Move {stray} to {group}/{name}.yaml there." if stray else did_you_mean(name, self.options(group))
            hint = f"For the file, write {group}={name}.py" if user_path(f"{name}.py").is_file() else hint
            problem = "run's folder, and no player that works without training," if group == "opponent" else group
            raise BadInput(f"There is no {problem} named '{name}'. {hint}")
        return f"{group}='{name}'"

    def hydra_words(self, pairs: Sequence[tuple[str, Any]]) -> tuple[str, ...]:
        """What Hydra is told of `pairs`: the groups that they name."""
        named = {key: value for key, value in pairs if _names_group(key, value)}
        return tuple(self._choice(group, name) for group, name in named.items())

    def composed(
        self, pairs: Sequence[tuple[str, Any]], hydra_words: Sequence[str] = ()
    ) -> tuple[DictConfig, dict[str, Any]]:
        """Hydra's config for the groups that `pairs` name, and its settings as plain data."""
        words = (*self.hydra_words(pairs), *hydra_words)
        if words not in self._composed:
            try:
                config = ConfigLoaderImpl(self.search_path).load_configuration("config", list(words), RunMode.MULTIRUN)
            except BadInput:
                raise
            except RecursionError:
                raise BadInput("Some configs build on each other in a circle. Look at their `defaults`.") from None
            except (HydraException, OmegaConfBaseException, ValueError, AttributeError) as error:
                raise explained(error) from None
            plain: Any = OmegaConf.to_container(
                OmegaConf.masked_copy(config, [str(key) for key in config if key != "hydra"])
            )
            self._composed[words] = config, plain
        return self._composed[words]

    def said(self, pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
        """All that was said: in presets, in the experiment, and as `pairs` of dotted keys and values."""
        typed = [pair for pair in pairs if not _names_group(*pair)]
        off = completed(Settings, dict(typed)).keys() - dict(typed).keys()  # so a typed budget replaces an experiment's
        said = {key: value for key, value in self.composed(pairs)[1].items() if key not in off}
        in_files = [pair for pair in pairs if pair[0] == "experiment"]
        for kind, section in self.composed(in_files)[1].items() if in_files or self.primary else ():
            name = said[kind].get("name") if kind in SECTIONS and "name" in section else None
            if name and name != section["name"]:  # what a file sets for the plugin that was replaced goes with it
                cls = section_from(kind, name)[1]
                cls = cls or class_of(kind, name)
                lost = section.keys() - {"name", *(fields_of(cls) if cls else ())}
                said[kind] = {key: value for key, value in said[kind].items() if key not in lost}
        return nested(typed, said)

    def speaker(self, key: str, pairs: Sequence[tuple[str, Any]]) -> str:
        """Who said a dotted key: the command line, the experiment, the primary config or a preset."""
        chosen, group = self.composed(pairs)[0].hydra.runtime.choices, key.partition(".")[0]
        files = self.files.get(("experiment", chosen.get("experiment"))), self.primary
        if self.primary and not any(name == "experiment" for name, _ in pairs):  # it builds on its own experiment
            files = files[::-1]
        if any(name == group and not _names_group(name, value) for name, value in pairs):
            return "typed"
        speakers = [("typed", pairs), *((f"in {file}", read_yaml(file).items()) for file in files if file)]
        for name in (name for name, said in speakers if key in flat(nested(said))):
            return name
        return (
            f"in {self.files.get((group, chosen.get(group))) or next(filter(None, files), 'a preset')} or its defaults"
        )


def experiment_words(config: DictConfig) -> list[Word]:
    """The settings that an experiment sweeps over."""
    params: Any = config.hydra.sweeper.get("params")
    texts: Any = OmegaConf.to_container(params) if params else {}
    return [
        read_word(f"{key}={','.join(map(typed, value)) if isinstance(value, list) else value}")
        for key, value in texts.items()
    ]


def explained(error: Exception) -> BadInput:
    if isinstance(error, MissingConfigException) and error.missing_cfg_file:
        group, _, name = error.missing_cfg_file.rpartition("/")
        if name in EXTRAS:
            return BadInput(f'{group}={name} is not installed. In rlkit\'s folder: pip install ".[{EXTRAS[name]}]"')
        return BadInput(
            f"There is no {group or 'config'} named '{name}'. {did_you_mean(name, error.options or names_in(group))}"
        )
    lines = [line for line in f"{error}\n{error.__cause__ or ''}".splitlines() if line.strip() and line[0] not in " \t"]
    return BadInput("\n".join(lines[:3]))


@functools.cache
def standard_composer() -> Composer:
    return Composer()
