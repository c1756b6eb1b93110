"""Where Hydra finds configs: the registry's names, and folders of YAML as people save it."""

from pathlib import Path
from typing import Any, cast

from hydra.core.object_type import ObjectType
from hydra.plugins.config_source import ConfigResult, ConfigSource
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from rlkit.config.defaults import MAIN_CONF, main_config
from rlkit.config.dotted import nested
from rlkit.config.hydra_internals import FileConfigSource
from rlkit.config.players import is_spelled, section_of
from rlkit.config.presets import GROUPS, names_in
from rlkit.config.registry import KINDS, SECTIONS
from rlkit.config.text_files import read_text, read_yaml
from rlkit.config.user_files import names_file
from rlkit.errors import BadInput

FILE = "file-"


def option_for(name: str) -> str:
    """Hydra would read a file's folders as config groups."""
    return FILE + name.encode(errors="surrogateescape").hex() if names_file(name) else name


class PluginNames(ConfigSource):
    """`game=nim` composes to the name alone, so that the result holds only what somebody said.

    The plugin's own YAML comes in later, beneath the suggestions of the other plugins.
    """

    @staticmethod
    def scheme() -> str:
        return "names"

    def load_config(self, config_path: str) -> ConfigResult:
        name = config_path.removesuffix(".yaml").partition("/")[2]
        name = bytes.fromhex(name[len(FILE) :]).decode(errors="surrogateescape") if name.startswith(FILE) else name
        return ConfigResult(self.provider, self.full_path(), OmegaConf.create({"name": name}), {"package": None})

    def available(self) -> bool:
        return True

    def is_group(self, config_path: str) -> bool:
        return config_path in ("", *SECTIONS)

    def is_config(self, config_path: str) -> bool:
        group, _, name = config_path.removesuffix(".yaml").partition("/")
        return name in names_in(group) or (group in KINDS and name.startswith(FILE))

    def list(self, config_path: str, results_filter: ObjectType | None) -> list[str]:
        if config_path == "":
            return [] if results_filter == ObjectType.CONFIG else [*SECTIONS]
        return [] if results_filter == ObjectType.GROUP else names_in(config_path)


def _as_overrides(experiment: dict[str, Any]) -> dict[str, Any]:
    """An experiment may be written like a command line: `learner: sarsa` and `learner.alpha: 0.5`."""
    content = nested(experiment.items())
    chosen = list(content.pop("defaults", []))
    for group in SECTIONS:
        if content.get(group, "") is None:
            raise ValueError(f"`{group}:` has no value. Give it a name, or delete the line.")
        section = {"name": content.pop(group)} if isinstance(content.get(group), str) else content.get(group)
        if group == "opponent" and isinstance(section, dict) and is_spelled(str(section.get("name"))):
            section = section_of(section.pop("name")) | section
            content[group] = section
        if isinstance(section, dict) and (name := section.get("name")):
            if "," in str(name):
                raise ValueError(f"to sweep over {group}, put `{group}: {name}` under `hydra.sweeper.params:`")
            chosen.append({f"override /{group}": option_for(section.pop("name"))})
    return content | {"defaults": chosen}


def _with_bases(file: Path) -> dict[str, Any]:
    """A primary config on top of the files beside it that its `defaults` name, since each may choose plugins."""
    _require_sound_defaults(file, content := read_yaml(file), "")
    own, parts, defaults = _as_overrides(content), [], list[Any]()
    for entry in [*own["defaults"], *["_self_"] * ("_self_" not in own["defaults"])]:
        if (
            isinstance(entry, str)
            and "/" not in entry
            and (base := file.with_name(entry).with_suffix(".yaml")).exists()
        ):
            parts.append(inherited := _with_bases(base))
            defaults = [*inherited["defaults"], *defaults]
        else:
            parts += [own] * (entry == "_self_")
            defaults += [entry] * (entry != "_self_")
    return cast(dict[str, Any], OmegaConf.to_container(OmegaConf.merge(*parts))) | {"defaults": defaults}


def _as_primary(own: dict[str, Any]) -> DictConfig:
    """A user's primary config takes the place of rlkit's, whose groups and Hydra settings it keeps."""
    groups, others, overrides = dict.fromkeys(GROUPS), [], []
    for entry in main_config()["defaults"][1:] + own.pop("defaults"):
        key, name = next(iter(entry.items())) if isinstance(entry, dict) else (entry, None)
        if (group := key.removeprefix("override ").lstrip("/")) in GROUPS:
            groups[group] = name
        elif group.startswith("hydra/"):
            overrides.append({f"override {group}": name})
        else:
            others.append(entry)
    *plugins, experiment = ({group: name} for group, name in groups.items())
    last = [experiment, "_self_"] if groups["experiment"] else ["_self_", experiment]  # it builds on one that it names
    defaults = [*plugins, *others, *last, *overrides]
    return cast(DictConfig, OmegaConf.merge({"hydra": main_config()["hydra"]}, own, {"defaults": defaults}))


def _require_sound_defaults(file: Path, content: dict[str, Any], group: str) -> None:
    defaults = content.get("defaults", [])
    if not isinstance(defaults, list):
        raise BadInput(f"{file}: `defaults` must be a list, as in `defaults: [{defaults}]`.")
    if group in SECTIONS and (file.stem in defaults or not (defaults or "name" in content)):
        raise BadInput(
            f"{file} must say which {group} it builds on, as in `defaults: [NAME]`. See `rlkit list {group}`."
        )


class YamlFolder(FileConfigSource):
    """A folder; or one file, which is the user's primary config."""

    @staticmethod
    def scheme() -> str:
        return "yaml"

    def is_config(self, config_path: str) -> bool:
        is_primary = config_path.removesuffix(".yaml") == "config"
        return is_primary if Path(self.path).is_file() else super().is_config(config_path)

    def available(self) -> bool:
        return True

    def load_config(self, config_path: str) -> ConfigResult:
        is_primary = Path(self.path).is_file()
        file = Path(self.path) if is_primary else Path(self.path, self._normalize_file_name(config_path))
        try:
            header, content = self._get_header_dict(read_text(file)), read_yaml(file)
            if file == MAIN_CONF / "config.yaml":  # its values are defaults too
                content = {key: content[key] for key in ("defaults", "hydra")}
            _require_sound_defaults(file, content, config_path.partition("/")[0])
            if not content:
                raise ValueError("it holds no settings.")
            is_global = header["package"] in (None, "_global_")
            is_experiment = is_global and config_path.startswith("experiment/")
            content = _as_overrides(content) if is_experiment else content
            config = _as_primary(_with_bases(file)) if is_primary else OmegaConf.create(content)
        except BadInput:
            raise
        except (OmegaConfBaseException, ValueError) as error:
            raise BadInput(f"{file}: {str(error).splitlines()[0]}") from None
        header["package"] = "_global_" if is_experiment else header["package"]
        return ConfigResult(self.provider, self.full_path(), config, header)
