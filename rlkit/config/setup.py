"""A complete config, and the plugins that it stands for."""

import functools
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from rlkit.compiler.fingerprint import sources_fixed
from rlkit.compiler.marks import compiled, is_compiled
from rlkit.config.defaults import defaults_of
from rlkit.config.registry import registry
from rlkit.config.settings import Launch, Settings
from rlkit.config.values import checked, fields_of
from rlkit.contracts.encoder import Encoder
from rlkit.contracts.exploration import Exploration
from rlkit.contracts.game import Game
from rlkit.contracts.learner import Learner
from rlkit.contracts.plugin import Plugin
from rlkit.contracts.reward import Reward
from rlkit.errors import BadInput, did_you_mean
from rlkit.version import PACKAGE, __version__


class Plugins(NamedTuple):
    game: Game[Any]
    reward: Reward
    learner: Learner[Any]
    exploration: Exploration[Any]
    opponent: Learner[Any] | None  # in training; a saved one comes from its folder
    rival: Learner[Any] | None  # in grading, where the game is too large to solve


@compiled
class AsItIs(Encoder):
    """The encoder of opponents that do not learn."""


def _instance(cls: Any, section: dict[str, Any]) -> Any:
    return cls(**{name: section[name] for name in fields_of(cls)})


_games: dict[Any, Game[Any]] = {}


def built_game(cls: Any, section: dict[str, Any], trusted: bool) -> Game[Any]:
    """The last few games are kept, so that a sweep solves each of them once."""
    key = cls, json.dumps(section, default=id), trusted
    game = _games.pop(key, None) or _instance(cls, section).built(trusted)
    if not isinstance(getattr(game, "move_count", None), int) or game.move_count < 1 or game.players not in (1, 2):
        raise BadInput(f"{cls.__name__} needs a `move_count` of at least 1, and `players` must be 1 or 2.")
    _games[key] = game
    if len(_games) > 4:
        del _games[next(iter(_games))]
    return game


@contextmanager
def afresh() -> Iterator[None]:
    """Frames a command or a call from Python. Code and constants may have changed since the last one."""
    _games.clear()
    with sources_fixed():
        yield


@dataclass(frozen=True)
class Setup:
    config: dict[str, Any]
    classes: dict[str, Any]
    trusted: bool
    launch: Launch = Launch()

    @functools.cached_property
    def settings(self) -> Settings:
        settings: Settings = _instance(Settings, self.config)
        return settings

    def altered(self, **settings: Any) -> "Setup":
        other = replace(self, config=self.config | settings)
        vars(other).update(game=self.game, exam_game=self.exam_game)
        return other

    @property
    def seeds(self) -> range:
        return range(self.settings.seed, self.settings.seed + self.settings.seeds)

    @functools.cached_property
    def game(self) -> Game[Any]:
        return built_game(self.classes["game"], self.config["game"], self.trusted)

    @functools.cached_property
    def exam_game(self) -> Game[Any]:
        """The game to be graded on: the same, but for the settings in `grade_on`."""
        if not self.settings.grade_on:
            return self.game
        cls, section = self.classes["game"], dict(self.config["game"])
        for name, value in self.settings.grade_on.items():
            if name not in fields_of(cls):
                raise BadInput(f"grade_on.{name} is no setting of the game. {did_you_mean(name, fields_of(cls))}")
            value = section[name] | value if isinstance(section[name], dict) and isinstance(value, dict) else value
            section[name] = checked(f"grade_on.{name}", value, fields_of(cls)[name])
        _instance(cls, section).validate()
        return built_game(cls, section, self.trusted)

    def require_same_shape(self, other: Game[Any], setting: str) -> None:
        game = self.game
        if (type(other), other.move_count, other.observation) != (type(game), game.move_count, game.observation):
            raise BadInput(f"{setting} gives a game with other moves or observations than the one trained on.")

    def unbound(self, kind: str) -> Any:
        cls = self.classes[kind]
        return _instance(cls, self.config[kind]) if cls and issubclass(cls, Plugin) else None

    def _bound_to(self, game: Game[Any]) -> Plugins:
        encoder, gamma = self.unbound("encoder").bind(game=game), self.settings.gamma
        fixed = {"game": game, "encoder": AsItIs().bind(game=game), "gamma": gamma}
        opponent, rival = self.unbound("opponent"), None
        if self.settings.rival and game.players == 2:
            cls = registry().entry("learner", self.settings.rival).cls
            rival = _instance(cls, defaults_of(cls))
        return Plugins(
            game,
            self.unbound("reward").bind(game=game),
            self.unbound("learner").bind(game=game, encoder=encoder, gamma=gamma),
            self.unbound("exploration").bind(game=game),
            opponent and opponent.bind(**fixed),
            rival.bind(**fixed) if rival and not rival.misfit(game) else None,
        )

    @functools.cached_property
    def _shared(self) -> tuple[Plugins, Plugins]:
        plugins = self._bound_to(self.game)
        return plugins, plugins if self.exam_game is self.game else self._bound_to(self.exam_game)

    def plugins(self) -> Plugins:
        """For training. A game that cannot be copied has a life of its own, so each caller gets a new one."""
        return self._shared[0] if self.game.copyable else self._bound_to(self.game.bind())

    def exam_plugins(self) -> Plugins:
        return self._shared[1] if self.game.copyable else self._bound_to(self.exam_game.bind())

    @functools.cached_property
    def is_compiled(self) -> bool:
        others = [self.unbound(kind) for kind in self.classes if kind != "game"]
        return self.settings.compile and all(is_compiled(plugin) for plugin in (self.game, *others) if plugin)

    def foreign_classes(self) -> list[type]:
        """The plugins that do not come with rlkit."""
        plugins = [cls for cls in self.classes.values() if cls and issubclass(cls, Plugin)]
        return [cls for cls in plugins if getattr(registry().entry_of(cls), "package", None) != PACKAGE]

    def versions(self) -> dict[str, str]:
        entries = [registry().entry_of(cls) for cls in self.classes.values() if cls]
        return {entry.package: entry.version for entry in entries if entry} | {PACKAGE: __version__}
