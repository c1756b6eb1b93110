"""What one command or call asks for: rlkit's settings, Hydra's own, and the interpolations between them."""

import copy
import functools
import logging
from collections.abc import Sequence
from typing import Any, cast

from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf, flag_override
from omegaconf.errors import OmegaConfBaseException

from rlkit.config.compose import Composer, experiment_words, explained, standard_composer
from rlkit.config.dotted import flat, nested
from rlkit.config.hydra_internals import Callbacks
from rlkit.config.hydra_keys import require_effect
from rlkit.config.overrides import Word, single_value
from rlkit.config.registry import SECTIONS
from rlkit.config.resolver import Resolver, resolve
from rlkit.config.setup import Setup
from rlkit.config.values import typed
from rlkit.errors import BadInput

Pairs = Sequence[tuple[str, Any]]
LITERAL = ("out", "opponent.dir")  # paths are text, whatever is in them
MOST_ROUNDS = 10
log = logging.getLogger("rlkit")


def escaped(value: Any) -> Any:
    """Data that OmegaConf takes as it stands."""
    if isinstance(value, dict):
        return {key: escaped(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [escaped(part) for part in value]
    return value if isinstance(value, int | float | None) else str(value).replace("${", r"\${")


def fill(full: DictConfig, config: dict[str, Any], overrides: list[str], number: int) -> DictConfig:
    """Put a job's settings beside Hydra's own, where interpolations and callbacks look for them."""
    with flag_override(full, "struct", False), flag_override(full.hydra, ["struct", "readonly"], False):
        for key in {*full} - {"hydra"}:
            del full[key]
        full.update(config)
        job, style = full.hydra.job, full.hydra.job.config.override_dirname
        named = sorted(word for word in overrides if word.partition("=")[0] not in ("out", *style.exclude_keys))
        full.hydra.overrides.task, job.num, job.id = escaped(overrides), number, str(number)
        job.override_dirname = escaped(style.item_sep.join(named).replace("=", style.kv_sep))
        chosen = {kind: config[kind].get("name") for kind in SECTIONS if isinstance(config.get(kind), dict)}
        presets = {key: value for key, _, value in (word.partition("=") for word in overrides) if key in SECTIONS}
        full.hydra.runtime.choices.update(chosen | presets)
    return full


def callbacks_of(full: DictConfig) -> Callbacks:
    try:
        return Callbacks(full)
    except (HydraException, OmegaConfBaseException) as error:
        raise BadInput(f"hydra.callbacks: {explained(error)}") from None


def as_overrides(pairs: Pairs) -> list[str]:
    return [f"{key}={value if isinstance(value, str) else typed(value)}" for key, value in pairs]


class Request:
    def __init__(self, words: list[Word], composer: Composer, multirun: bool = False) -> None:
        self.composer, self.typed = composer, words
        self.for_hydra = [word.text for word in words if word.is_hydras]
        own = [word for word in words if not word.is_hydras]
        self.fixed = [(word.key, word.values[0]) for word in own if not word.is_sweep]
        self.master = composer.composed(self.fixed, self.for_hydra)[0]
        hydra = self.master.hydra
        self.is_sweep = bool(multirun or hydra.mode == RunMode.MULTIRUN or hydra.sweeper.get("params"))
        if self.is_sweep and hydra.mode == RunMode.RUN:
            raise BadInput("hydra.mode=RUN has no effect with -m or hydra.sweeper.params, so leave it out.")
        self.is_grid = str(hydra.sweeper._target_).endswith(".BasicSweeper")
        self.words = list({word.key: word for word in [*experiment_words(self.master), *own]}.values())
        if self.for_hydra or composer.config_dir or composer.primary or any(word.text[:5] == "hydra" for word in own):
            require_effect(self.master, words, self.is_sweep)

    @classmethod
    def of(cls, pairs: Pairs, composer: Composer | None = None) -> "Request":
        return cls([Word(key, [value], key) for key, value in pairs], composer or standard_composer())

    @property
    def pairs(self) -> Pairs:
        """Of a single run."""
        return [(word.key, single_value(word)) for word in self.words]

    def setup(self) -> Setup:
        """A run's config.yaml brings the saved players that lie beside it."""
        return resolve(self.said(self.pairs)).at(self.composer.primary and self.composer.primary.parent)

    @functools.cached_property
    def _full(self) -> DictConfig:
        """One for all jobs, so that `${now:…}` is one moment."""
        return copy.deepcopy(self.master)

    def full(self, config: dict[str, Any], pairs: Pairs, number: int = 0) -> DictConfig:
        """Hydra's config with this job's settings in it. It is valid until the next call."""
        return fill(self._full, escaped(config), as_overrides(pairs), number)

    def read(self, full: DictConfig, key: str) -> Any:
        """A value with its interpolations filled in."""
        earlier = HydraConfig.instance().cfg
        try:
            HydraConfig.instance().cfg = cast(Any, full)  # for `${hydra:…}`
            value = OmegaConf.select(full, key, throw_on_missing=True)
            return OmegaConf.to_container(value, resolve=True) if OmegaConf.is_config(value) else value
        except (OmegaConfBaseException, RecursionError) as error:
            raise BadInput(f"{key}: {explained(error)}") from None
        finally:
            HydraConfig.instance().cfg = earlier

    def said(self, pairs: Pairs, number: int = 0) -> dict[str, Any]:
        """An interpolation may refer to a value that nobody said, so the config is worked out until it stands."""
        config = said = self.composer.said(pairs)
        open_ = {key: value for key, value in flat(said).items() if "${" in repr(value) and key not in LITERAL}
        rest, found = {key: value for key, value in flat(said).items() if key not in open_}, None
        for _ in range(MOST_ROUNDS if open_ else 0):
            full = fill(self._full, nested(open_.items(), escaped(config)), as_overrides(pairs), number)
            earlier, found, errors = found, {}, []
            for key in open_:
                try:
                    found[key] = self.read(full, key)
                except BadInput as error:
                    errors.append(error)
            if found == earlier and not errors:
                return said
            try:
                config = Resolver(said := nested((rest | found).items()), True, True).setup().config
            except BadInput as error:
                raise (errors or [error])[0] from None
            if found == earlier:
                raise errors[0]
        if open_:
            raise BadInput(f"{' and '.join(open_)} changes the very value that it refers to. Give that value too.")
        return said

    def unresolved(self, key: str, full: DictConfig | None = None) -> Any:
        parent, _, name = key.rpartition(".")
        node = OmegaConf.select(full or self.master, parent)
        if not (isinstance(node, DictConfig) and name in node.keys()):  # noqa: SIM118 (`in` alone would resolve it)
            raise BadInput(f"{key} is not in the config.")
        return cast(dict[str, Any], OmegaConf.to_container(node))[name]

    def folder(self, setup: Setup, pairs: Pairs) -> str | None:
        """Where the results go, if anybody has said so."""
        key = f"hydra.{'sweep' if self.is_sweep else 'run'}.dir"
        is_typed = {each: any(word.key == each for word in self.typed) for each in (key, "out")}
        if all(is_typed.values()):
            raise BadInput(f"out and {key} both name the folder. Give one of them.")
        if (setup.launch.out and not is_typed[key]) or not self.unresolved(key):
            if "${" in (setup.launch.out or ""):
                log.warning(f"out= is taken as it stands. To have ${{…}} filled in, write {key}= in its place.")
            return setup.launch.out
        return str(self.read(self.full(setup.config, pairs), key))
