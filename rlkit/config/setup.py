"""A complete config, and the plugins that it stands for."""

import functools
import inspect
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from rlkit.compiler.choice import Mode, has_numba
from rlkit.compiler.fingerprint import is_foreign, sources_fixed
from rlkit.compiler.marks import is_marked
from rlkit.compiler.rounding import may_round
from rlkit.config import user_files
from rlkit.config.absent import missing
from rlkit.config.players import ROLES, SavedPlayer, label, spelled
from rlkit.config.registry import registry
from rlkit.config.settings import Launch, Settings
from rlkit.config.values import checked, completed, fields_of, updated
from rlkit.contracts.exploration import Exploration
from rlkit.contracts.game import Game
from rlkit.contracts.game_tools import built_from, is_fast
from rlkit.contracts.learner import Learner
from rlkit.contracts.observation import Number
from rlkit.contracts.plugin import Plugin
from rlkit.contracts.reward import Reward
from rlkit.errors import BadInput, did_you_mean
from rlkit.grading.solver import solution_of
from rlkit.version import PACKAGE, __version__


class Plugins(NamedTuple):
    game: Game[Any]
    reward: Reward
    learner: Learner[Any]
    exploration: Exploration[Any]


def instance_of(cls: Any, section: dict[str, Any]) -> Any:
    return cls(**{name: section[name] for name in fields_of(cls)})


_games: dict[Any, Game[Any]] = {}


def built_game(cls: Any, section: dict[str, Any], trusted: bool) -> Game[Any]:
    """The last few games are kept, so that a sweep solves each of them once."""
    key = cls, json.dumps(section, default=id), trusted
    if not (game := _games.pop(key, None)):
        game = built_from(instance_of(cls, section), trusted)
    if not isinstance(getattr(game, "move_count", None), int) or game.move_count < 1 or game.players not in (1, 2):
        raise BadInput(f"{cls.__name__} needs a `move_count` of at least 1, and `players` must be 1 or 2.")
    if isinstance(inspect.getattr_static(game, "observation"), Number):
        raise BadInput(f"{cls.__name__}.observation must be a list, as in [rlkit.Number(…)].")
    _games[key] = game
    if len(_games) > 4:
        del _games[next(iter(_games))]
    return game


def mode_for(mode: Mode, classes: list[Any]) -> Mode:
    """`compile` as it applies. Where the choice could change the result, the config alone makes it."""
    return has_numba() and (True if mode == "auto" and any(map(may_round, filter(is_marked, classes))) else mode)


@contextmanager
def afresh() -> Iterator[None]:
    """Frames a command or a call from Python. Code and constants may have changed since the last one."""
    _games.clear()
    user_files.forget()
    with sources_fixed():
        yield


@dataclass(frozen=True)
class Setup:
    config: dict[str, Any]
    classes: dict[str, Any]
    trusted: bool
    launch: Launch = Launch()
    sources: dict[str, str] = field(default_factory=dict)  # where each value comes from
    absent: tuple[str, ...] = ()  # the kinds whose code a saved run was opened without
    home: Path | None = None  # the run's folder, which keeps its saved players
    packages: str = ""  # a sentence on those that it was trained with
    met: tuple[Any, ...] = ()  # the plugin classes of its saved players

    @functools.cached_property
    def settings(self) -> Settings:
        settings: Settings = instance_of(Settings, self.config)
        return settings

    def copy(self, **fields: Any) -> "Setup":
        other = replace(self, **fields)
        vars(other).update(game=self.game, exam_game=self.exam_game)
        return other

    def require(self, *kinds: str) -> None:
        """That the code of these plugins is at hand."""
        if names := {kind: self.config[kind]["name"] for kind in kinds if kind in self.absent}:
            raise missing(names, self.home, self.packages)

    def altered(self, **settings: Any) -> "Setup":
        return self.copy(config=self.config | settings)

    def at(self, home: Path | None) -> "Setup":
        return self.copy(home=home)

    def changed(self, key: str, value: float | None) -> "Setup":
        """With another value for a number that the shape of no memory depends on."""
        owners = {"": Settings} | {kind: self.classes[kind] for kind in ("learner", "exploration", "reward")}
        fields = {"gamma": fields_of(Settings)["gamma"]}
        for kind in filter(None, owners):
            own = fields_of(owners[kind]).items()
            fields |= {f"{kind}.{name}": each for name, each in own if each.hint in (float, float | None)}
        if key not in fields:
            raise BadInput(f"{key} cannot be changed in training. {did_you_mean(key, fields)}")
        kind, _, name = key.rpartition(".")
        new = completed(owners[kind], {name: checked(key, value, fields[key])})
        other = self.altered(**({kind: self.config[kind] | new} if kind else new))
        other.unbound(kind or "learner").validate()
        return other

    @property
    def seeds(self) -> range:
        return range(self.settings.seed, self.settings.seed + self.settings.seeds)

    def own_seed(self, seed: Any, folder: Path | None) -> int:
        """None stands for the first one."""
        if seed is not None and (isinstance(seed, bool) or seed not in self.seeds):
            seeds = f"seeds {self.seeds[0]} to {self.seeds[-1]}" if len(self.seeds) > 1 else f"seed {self.seeds[0]}"
            raise BadInput(f"seed={seed} is not in {folder}, which has {seeds}.")
        return self.seeds[0] if seed is None else int(seed)

    @property
    def draws_once(self) -> bool:
        return self.classes["game"].draw_once is not Game.draw_once

    def for_seed(self, seed: int) -> "Setup":
        """With the game as it is drawn for that seed."""
        if not self.draws_once:
            return self
        other, game = replace(self), self.game.bind(_seed=seed)
        vars(other).update(game=game, exam_game=self.exam_game.bind(_seed=seed) if self.settings.grade_on else game)
        return other

    @functools.cached_property
    def game(self) -> Game[Any]:
        return built_game(self.classes["game"], self.config["game"], self.trusted)

    @functools.cached_property
    def exam_game(self) -> Game[Any]:
        """The game to be graded on: the same, but for the settings in `grade_on`."""
        if not self.settings.grade_on or "game" in self.absent:
            return self.game
        cls, own = self.classes["game"], self.config["game"]
        changes = {
            name: own[name] | value if isinstance(own.get(name), dict) and isinstance(value, dict) else value
            for name, value in self.settings.grade_on.items()
        }
        section = own | updated(cls, own, changes, "The game", "grade_on.")
        instance_of(cls, section).validate()
        return built_game(cls, section, self.trusted)

    def unbound(self, kind: str) -> Any:
        return self.classes[kind] and instance_of(self.classes[kind], self.config[kind])

    @functools.cached_property
    def rival(self) -> Any:
        return self.settings.rival and spelled("rival", self.settings.rival)

    def player(self, role: str) -> Any:
        """The `opponent` or the `rival`, if there is one that fits: a baseline, or a `SavedPlayer`."""
        if role == "opponent":
            return self.unbound(role)
        if self.game.players != 2 or not self.rival:
            return None
        return self.rival if isinstance(self.rival, SavedPlayer) or not self.rival.misfit(self.game) else None

    @property
    def has_ladder(self) -> bool:
        """Its rival's depth is left open, in a game that cannot be solved. It is then raised until the agent loses."""
        return getattr(self.player("rival"), "depth", 0) is None and not solution_of(self.exam_game)

    def label(self, role: str) -> str:
        labels = [label(found) for each in ROLES if (found := self.player(each))]
        return label(self.player(role), in_full=len(set(labels)) < len(labels))

    def bound_to(self, game: Game[Any]) -> Plugins:
        self.require(*["game"] * (game is self.game), "encoder", "learner")
        encoder = self.unbound("encoder").bind(game=game)
        learner = self.unbound("learner").bind(game=game, encoder=encoder, gamma=self.settings.gamma)
        return Plugins(
            game, self.unbound("reward").bind(game=game), learner, self.unbound("exploration").bind(game=game)
        )

    @functools.cached_property
    def _shared(self) -> tuple[Plugins, Plugins]:
        plugins = self.bound_to(self.game)
        return plugins, plugins if self.exam_game is self.game else self.bound_to(self.exam_game)

    def plugins(self) -> Plugins:
        """For training. A game that cannot be copied has a life of its own, so each caller gets a new one."""
        return self._shared[0] if self.game.copyable else self.bound_to(self.game.bind(_seed=self.game._seed))

    def exam_plugins(self) -> Plugins:
        return self._shared[1] if self.game.copyable else self.bound_to(self.exam_game.bind(_seed=self.game._seed))

    @property
    def plugin_classes(self) -> list[Any]:
        return [cls for cls in self.classes.values() if cls and issubclass(cls, Plugin)]

    @functools.cached_property
    def mode(self) -> Mode:
        return mode_for(self.settings.compile, [*self.plugin_classes, *self.met])

    @property
    def is_fast(self) -> bool:
        """Whether all its plugins can run at machine speed."""
        return (
            bool(self.mode)
            and is_fast(self.game)
            and all(is_marked(cls) for cls in self.plugin_classes if cls.kind != "game")
        )

    def foreign_compiled_classes(self) -> list[type]:
        """Those that do not come with rlkit."""
        return [cls for cls in self.plugin_classes if is_marked(cls) and is_foreign(cls)]

    def versions(self) -> dict[str, str]:
        entries = [registry().entry_of(cls) for cls in self.classes.values() if cls]
        return {entry.package: entry.version for entry in entries if entry} | {PACKAGE: __version__}
