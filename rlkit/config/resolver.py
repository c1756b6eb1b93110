"""Completes what a user said to a full, checked config.

What was said wins; then what a plugin suggests; then the default in the setting's own YAML.
"""

import itertools
import math
from contextlib import suppress
from typing import Any

from rlkit.compiler.choice import compiling
from rlkit.config.absent import STAND_INS
from rlkit.config.defaults import Layer, blocks_in, layers_of, main_config, require_sound
from rlkit.config.fit import require_fit
from rlkit.config.players import class_of, lasting
from rlkit.config.registry import KINDS, SECTIONS, registry
from rlkit.config.sections import section_from
from rlkit.config.settings import TOTALS, Launch, Settings
from rlkit.config.setup import Setup, built_game, instance_of, mode_for
from rlkit.config.user_files import names_file
from rlkit.config.values import checked, completed, fields_of, is_unset, no_such_setting
from rlkit.contracts.game import Game
from rlkit.contracts.game_tools import is_storable, pinned_by
from rlkit.contracts.plugin import Plugin
from rlkit.errors import BadInput, did_you_mean
from rlkit.grading.model import LIMITS, OBSTACLES, TOO_LARGE
from rlkit.grading.solver import tested

MOST_ROUNDS = 20
SAID = "said"


def _is_absent(kind: str, section: dict[str, Any], cls: Any, stored: bool) -> bool:
    if cls:
        return cls is STAND_INS[kind] and section["name"] != cls.__name__
    return stored and isinstance(section.get("name"), str) and section["name"] not in registry().names(kind)


class Resolver:
    """Resolves the game, then each plugin that may depend on those before, and then all their settings."""

    def __init__(self, said: dict[str, Any], partial_ok: bool, trusted: bool, stored: bool = False) -> None:
        sections = {kind: section_from(kind, said.get(kind), not stored) for kind in SECTIONS}
        self.said = {kind: section for kind, (section, _) in sections.items()}
        self.given = {kind: cls for kind, (_, cls) in sections.items() if cls}
        self.absent = [kind for kind in KINDS if _is_absent(kind, *sections[kind], stored)]
        self.given |= {kind: STAND_INS[kind] for kind in self.absent}
        self.classes: dict[str, Any] = dict(self.given)
        self.rest = {key: value for key, value in said.items() if key not in SECTIONS}
        self.names: dict[str, str] = {}
        self.facts: dict[str, str] = {}  # that the conditions of blocks ask about
        self.heard: dict[str, list[Layer]] = {}  # the suggestions of each kind of plugin
        self.sources: dict[str, str] = {}  # where each value comes from
        self.partial_ok, self.trusted = partial_ok, trusted
        self.stored = stored  # a run's own config, to which no suggestion may add
        self.ignored: dict[str, BadInput] = {}  # settings that the chosen plugins do not have

    def offers(self, cls: type) -> tuple[list[Layer], list[Layer]]:
        """The defaults and the suggestions that hold, weakest first."""
        facts = {f"{name}={value}" for name, value in self.facts.items()}
        plain = [layer for layer in itertools.chain(*self.heard.values()) if isinstance(layer[1], dict)]
        suggested = [*plain, *(block for layer in plain for block in blocks_in(layer, facts))]
        defaults = [each for layer in layers_of(cls) for each in (layer, *blocks_in(layer, facts))]
        return defaults, [(f"suggested by {source}", layer) for source, layer in suggested]

    def choose(self, kind: str) -> None:
        layers = [*itertools.chain(*self.offers(Settings)), (SAID, {kind: self.said[kind].get("name")})]
        self.sources[f"{kind}.name"], name = [(source, each[kind]) for source, each in layers if each.get(kind)][-1]
        if not isinstance(name, str):
            self.check_suggestions()
        if kind == "exploration" and not self.said[kind].get("name") and self.means_the_usual(kind, name):
            self.sources[f"{kind}.name"], name = "the usual one with the settings that were given", main_config()[kind]
        if names_file(name) and kind not in self.given:
            raise BadInput(f"A suggestion cannot name the file {name}. Give {kind}={name} yourself.")
        if kind not in self.given:
            self.classes[kind] = class_of(kind, name)
        self.names[kind] = name
        self.facts[kind] = vars(self.classes[kind]).get("name", name) if names_file(name) else name

    def means_the_usual(self, kind: str, suggested: str) -> bool:
        """A setting such as epsilon keeps its usual meaning, though the suggested plugin has one of the same name."""
        if suggested == main_config()[kind] or suggested not in registry().names(kind):
            return False
        usual, other = (fields_of(class_of(kind, name)).keys() for name in (main_config()[kind], suggested))
        given = self.said[kind].keys() - {"name", "suggest"}
        return bool(given and given <= usual and usual & other)

    def ask(self, kind: str, plugin: Any) -> None:
        """Take in what a plugin suggests: in its YAML, in its `suggest` method, and in a preset."""
        cls = self.classes[kind]
        in_yaml = [
            (at.removeprefix("default in "), each["suggest"]) for at, each in layers_of(cls) if "suggest" in each
        ]
        own = (f"{cls.__name__}.suggest()", plugin.suggest()), (f"{kind}.suggest", self.said[kind].get("suggest", {}))
        self.heard[kind] = [*in_yaml[-1:], *own]

    def check_suggestions(self) -> None:
        for where, suggested in itertools.chain(*self.heard.values()):
            require_sound(suggested, f"The `suggest` in {where}" if where.endswith(".yaml") else where, self.classes)

    def choose_plugins(self, game: Any) -> None:
        """Each may suggest any other, so go round until no choice changes."""
        rounds: list[Any] = []
        while len(rounds) < 2 or rounds[-1] != rounds[-2]:
            if rounds and rounds[-1] in rounds[:-1]:
                kinds = [kind for kind in SECTIONS if rounds[-1][0][kind] != rounds[-2][0][kind]]
                raise BadInput(
                    f"The plugins' suggestions go round in a circle. Name the {' and the '.join(kinds or ['learner'])}."
                )
            self.choose("opponent")
            self.choose("search")
            for kind in ("learner", "encoder", "reward", "exploration"):
                self.choose(kind)
                if not self.stored:
                    self.ask(kind, self.draft(kind, game))
            rounds.append((dict(self.names), repr(self.heard)))
            if len(rounds) > MOST_ROUNDS:
                raise BadInput("A plugin's `suggest` gives another answer each time it is asked.")

    def draft(self, kind: str, game: Any) -> Any:
        """The plugin as it stands so far, for its `suggest` method."""
        cls = self.classes[kind]
        if cls.suggest is Plugin.suggest:
            return Plugin()
        plugin = cls(**self.values(cls, f"{kind}.", self.said[kind])).bind(game=game)
        if kind == "learner":
            self.choose("encoder")
            encoder = self.classes["encoder"]
            values = self.values(encoder, "encoder.", self.said["encoder"])
            gamma = self.values(Settings, "", self.rest)["gamma"]
            vars(plugin).update(encoder=encoder(**values).bind(game=game), gamma=gamma)
        return plugin

    def values(self, cls: Any, prefix: str, said: dict[str, Any]) -> dict[str, Any]:
        fields, (layers, suggested) = fields_of(cls), self.offers(cls)
        keys = {prefix + name: name for name, field in fields.items() if field.limits.suggested}
        for source, layer in suggested:
            own = {keys[key]: value for key, value in layer.items() if key in keys}
            layers.append((source, completed(cls, own) if cls is Settings else own))
        earlier = {name: field.limits.earlier for name, field in fields.items() if not is_unset(field.limits.earlier)}
        layers += [("as before this setting existed", earlier)] * self.stored
        layers += [("off, as its partner was given alone", completed(cls, said)), (SAID, said)]
        found = {name: (source, each[name]) for source, each in layers for name in each}
        self.sources |= {prefix + name: found[name][0] for name in fields}
        return {name: checked(prefix + name, found[name][1], field) for name, field in fields.items()}

    def section(self, kind: str) -> dict[str, Any]:
        cls, said = self.classes[kind], self.said[kind]
        if kind in self.absent:
            return dict(said)
        fields = fields_of(cls) if cls else {}
        for name in said.keys() - fields.keys() - {"name", "suggest"}:
            error = no_such_setting(f"{kind}={self.names[kind]}", f"{kind}.", name, fields)
            if not self.partial_ok:
                raise error
            self.ignored[f"{kind}.{name}"] = error
        values = self.values(cls, f"{kind}.", said) if cls else {}
        if hasattr(cls, "validate"):
            cls(**values).validate()
        return {"name": self.names[kind], **values}

    def refuse_unknown(self) -> None:
        known = [*fields_of(Settings), *fields_of(Launch)]
        for key in self.rest.keys() - {*known}:
            dotted = [f"{kind}.{name}" for kind, cls in self.classes.items() if cls for name in fields_of(cls)]
            hint = did_you_mean(str(key), [*known, *SECTIONS, "experiment", *dotted])
            hint = hint if hint.endswith("?") else "`rlkit --help` lists them."
            raise BadInput(f"There is no setting '{key}'. {hint}")

    def has_large_board(self, game: Any) -> bool:
        """Too large to list. It takes time to tell, so it is asked only if the way to learn is left open."""
        if any(self.said[kind].get("name") for kind in ("learner", "encoder", "reward")) or not game.copyable:
            return False
        if type(game).cells is Game.cells or not hasattr(game, "board_shape"):
            return False
        with suppress(TypeError, ValueError, OverflowError):  # the encoder tells what is wrong with these
            if float(getattr(game, "cell_kinds", 3)) ** math.prod(game.board_shape) <= LIMITS[False]:
                return False
        if not game.finite:
            return True
        settings = self.values(Settings, "", self.rest)
        with compiling(mode_for(settings["compile"], [type(game)])):
            return tested(game, settings["memory_limit"]).obstacle == OBSTACLES[TOO_LARGE]

    def setup(self) -> Setup:
        self.choose("game")
        config: dict[str, Any] = {"game": self.section("game")}
        pinned = pinned_by(instance_of(self.classes["game"], config["game"])) if self.trusted else {}
        config["game"] |= pinned
        self.sources |= {f"game.{name}": "filled in by the game" for name in pinned if name not in self.said["game"]}
        game = built_game(self.classes["game"], config["game"], self.trusted)
        self.facts["players"] = str(game.players)
        if not self.stored:
            self.ask("game", game)
            self.facts |= {"board": "large"} if self.has_large_board(game) else {}
        self.choose_plugins(game)
        self.check_suggestions()
        config |= {kind: self.section(kind) for kind in SECTIONS[1:]}
        self.refuse_unknown()
        launch = Launch(**self.values(Launch, "", self.rest))
        return Setup(
            config | self.settings(config, game), self.classes, self.trusted, launch, self.sources, tuple(self.absent)
        )

    def settings(self, config: dict[str, Any], game: Any) -> dict[str, Any]:
        zeros = {}  # a suggestion must not make the run pointless or impossible
        if not self.classes["learner"].trains and self.rest.keys().isdisjoint(TOTALS):
            zeros["steps"] = "a baseline does not train"
        if not is_storable(game) and "restarts" not in self.rest:
            zeros["restarts"] = "this game allows none"
        settings = self.values(Settings, "", dict.fromkeys(zeros, 0) | self.rest)
        self.sources |= {key: why for name, why in zeros.items() for key in completed(Settings, {name: 0})}
        if settings["steps"] is None and settings["episodes"] is None:
            raise BadInput("steps and episodes are both null, so training would never end. Give one of them.")
        if settings["evaluate_episodes"] and settings["evaluate_every"] is not None:
            raise BadInput("evaluate_every and evaluate_episodes both space the curve's points. Set one to null.")
        if (settings["log_episodes"] or 1) % settings["log_block"]:
            raise BadInput(
                f"log_episodes={settings['log_episodes']} must be 1, 2, … times log_block={settings['log_block']}."
            )
        if settings["decay_steps"] is None and settings["decay_episodes"] is None:
            settings |= {"decay_steps": settings["steps"], "decay_episodes": settings["episodes"]}
            self.sources |= dict.fromkeys(("decay_steps", "decay_episodes"), "follows the budget")
        settings["rival"] = settings["rival"] and lasting(settings["rival"])
        if settings["grade_on"] and self.trusted and "game" not in self.absent:
            pinned = pinned_by(Setup(config | settings, self.classes, True).exam_game)
            settings["grade_on"] = {name: pinned.get(name, value) for name, value in settings["grade_on"].items()}
        return settings


def resolve(said: dict[str, Any], trusted: bool = True, stored: bool = False) -> Setup:
    """The checked setup. `trusted` is False for a config that was read from a run's folder."""
    setup = Resolver(said, False, trusted, stored).setup()
    if "game" not in setup.absent:
        require_fit(setup)
    return setup
