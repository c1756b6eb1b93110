"""Completes what a user said to a full, checked config."""

import dataclasses
import itertools
from typing import Any

from rlkit.compiler.calls import compiling
from rlkit.config.defaults import Suggestions, defaults_of, main_config, require_sound
from rlkit.config.registry import SECTIONS, registry
from rlkit.config.settings import Launch, SavedOpponent, Settings
from rlkit.config.setup import Setup, built_game
from rlkit.config.values import checked, fields_of, is_unset, settings_of
from rlkit.contracts.plugin import Plugin
from rlkit.errors import BadInput, Misfit, did_you_mean

MOST_ROUNDS = 20


def _section(kind: str, said: Any) -> tuple[dict[str, Any], Any]:
    """What was said about a plugin, from a name, a mapping, a class or an object; and the class if given."""
    if isinstance(said, str | None):
        return ({} if said is None else {"name": said}), None
    section = dict(said) if isinstance(said, dict) else {"name": said}
    plugin = section.get("name")
    if isinstance(plugin, str | None):
        return section, None
    cls = plugin if isinstance(plugin, type) else type(plugin)
    wanted = "learner" if kind == "opponent" else kind
    if getattr(cls, "kind", None) != wanted:
        raise BadInput(f"{kind}={plugin!r} must be a name, or a subclass of rlkit.{wanted.title()} or its instance.")
    return settings_of(plugin) | section | {"name": vars(cls).get("name", cls.__name__)}, cls


class Resolver:
    """Settles the game, then each plugin that may depend on those before, and then all their settings."""

    def __init__(self, said: dict[str, Any], partial_ok: bool, trusted: bool, stored: bool = False) -> None:
        sections = {kind: _section(kind, said.get(kind)) for kind in SECTIONS}
        self.said = {kind: section for kind, (section, _) in sections.items()}
        self.given = {kind: cls for kind, (_, cls) in sections.items() if cls}
        self.classes: dict[str, Any] = dict(self.given)
        self.rest = {key: value for key, value in said.items() if key not in SECTIONS and not is_unset(value)}
        self.names: dict[str, str] = {}
        self.heard: dict[str, list[tuple[Any, str]]] = {}  # each suggestion, and where it is from
        self.suggestions, self.partial_ok, self.trusted = Suggestions(), partial_ok, trusted
        self.stored = stored  # a run's own config, to which no suggestion may add
        self.ignored: dict[str, BadInput] = {}  # settings that the chosen plugins do not have

    def choose(self, kind: str) -> None:
        name = self.said[kind].get("name") or self.suggestions.current()[kind]
        if not isinstance(name, str):
            self.check_suggestions()
        if kind == "opponent" and kind not in self.given:
            if name not in registry().opponents():
                hint = did_you_mean(name, registry().opponents())
                raise BadInput(f"opponent={name} is no player that works without training. {hint}")
            special = {"self": None, "saved": SavedOpponent}
            self.classes[kind] = special[name] if name in special else registry().entry("learner", name).cls
        elif kind not in self.given:
            self.classes[kind] = registry().entry(kind, name).cls
        self.names[kind] = self.suggestions.facts[kind] = name

    def ask(self, kind: str, plugin: Any) -> None:
        """Take in what a plugin suggests: in its YAML, in its `suggest` method, and in a preset."""
        own = defaults_of(self.classes[kind])["suggest"], plugin.suggest(), self.said[kind].get("suggest", {})
        names = (
            f"The `suggest` in {self.names[kind]}.yaml",
            f"{self.classes[kind].__name__}.suggest()",
            f"{kind}.suggest",
        )
        self.heard[kind] = list(zip(own, names))
        self.suggestions.layers[kind] = [layer for layer in own if isinstance(layer, dict)]

    def check_suggestions(self) -> None:
        for suggested, where in itertools.chain(*self.heard.values()):
            require_sound(suggested, where, self.classes)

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
            for kind in ("learner", "encoder", "reward", "exploration"):
                self.choose(kind)
                if not self.stored:
                    self.ask(kind, self.draft(kind, game))
            rounds.append((dict(self.names), repr(self.suggestions.layers)))
            if len(rounds) > MOST_ROUNDS:
                raise BadInput("A plugin's `suggest` gives another answer each time it is asked.")

    def draft(self, kind: str, game: Any) -> Any:
        """The plugin as it stands so far, for its `suggest` method."""
        cls = self.classes[kind]
        if cls.suggest is Plugin.suggest:
            return Plugin()
        plugin = cls(**self.values(cls, f"{kind}.", self.said[kind], defaults_of(cls))).bind(game=game)
        if kind == "learner":
            self.choose("encoder")
            encoder = self.classes["encoder"]
            values = self.values(encoder, "encoder.", self.said["encoder"], defaults_of(encoder))
            gamma = self.values(Settings, "", self.rest, main_config())["gamma"]
            vars(plugin).update(encoder=encoder(**values).bind(game=game), gamma=gamma)
        return plugin

    def values(self, cls: Any, prefix: str, said: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
        suggested, values = self.suggestions.current(), {}
        for name, field in fields_of(cls).items():
            takes_suggestion = field.limits.suggested and not any(other in said for other in field.limits.goes_with)
            value = suggested.get(prefix + name, defaults[name]) if takes_suggestion else defaults[name]
            values[name] = checked(prefix + name, said.get(name, value), field)
        return values

    def section(self, kind: str) -> dict[str, Any]:
        cls, said = self.classes[kind], self.said[kind]
        fields = fields_of(cls) if cls else {}
        for name in said.keys() - fields.keys() - {"name", "suggest"}:
            hint = did_you_mean(f"{kind}.{name}", [f"{kind}.{field}" for field in fields]) if fields else ""
            error = BadInput(f"{kind}={self.names[kind]} has no setting {kind}.{name}. {hint}".strip())
            if not self.partial_ok:
                raise error
            self.ignored[f"{kind}.{name}"] = error
        values = self.values(cls, f"{kind}.", said, defaults_of(cls)) if cls else {}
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

    def setup(self) -> Setup:
        self.choose("game")
        config: dict[str, Any] = {"game": self.section("game")}
        plain = self.classes["game"](**{key: value for key, value in config["game"].items() if key != "name"})
        config["game"] |= plain.pinned() if self.trusted else {}
        game = built_game(self.classes["game"], config["game"], self.trusted)
        self.suggestions.facts["players"] = str(game.players)
        if not self.stored:
            self.ask("game", game)
        self.choose_plugins(game)
        self.check_suggestions()
        config |= {kind: self.section(kind) for kind in SECTIONS[1:]}
        self.refuse_unknown()

        if not self.classes["learner"].trains and not self.rest.keys() & {"steps", "episodes"}:
            self.rest["steps"] = 0
        if not game.is_storable:  # a suggestion must not make the run impossible
            self.rest.setdefault("restarts", 0)
        settings = self.values(Settings, "", self.rest, main_config())
        if settings["steps"] is None and settings["episodes"] is None:
            raise BadInput("steps and episodes are both null, so training would never end. Give one of them.")
        if settings["decay_steps"] is None and settings["decay_episodes"] is None:
            settings |= {"decay_steps": settings["steps"], "decay_episodes": settings["episodes"]}
        if settings["grade_on"] and self.trusted:
            pinned = Setup(config | settings, self.classes, True).exam_game.pinned()
            settings["grade_on"] = {name: pinned.get(name, value) for name, value in settings["grade_on"].items()}
        setup = Setup(config | settings, self.classes, self.trusted)
        return dataclasses.replace(setup, launch=Launch(**self.values(Launch, "", self.rest, main_config())))


def resolve(said: dict[str, Any], trusted: bool = True, stored: bool = False) -> Setup:
    """The checked setup. `trusted` is False for a config that was read from a run's folder."""
    setup = Resolver(said, False, trusted, stored).setup()
    require_fit(setup)
    return setup


def _fitting(kind: str, game: Any) -> str:
    fits = []
    for name in registry().names(kind):
        cls = registry().entries[kind][name][0].cls
        values = {key: value for key, value in defaults_of(cls).items() if key != "suggest"}
        if not any(map(is_unset, values.values())) and cls(**values).misfit(game) is None:
            fits.append(name)
    return ", ".join(fits)


def require_fit(setup: Setup) -> None:
    """Refuse plugins that cannot work together, from what they declare. That may list the game."""
    with compiling(setup.settings.compile):
        _require_fit(setup)


def _require_fit(setup: Setup) -> None:
    config, game = setup.config, setup.game
    name, opponent = config["game"]["name"], config["opponent"]["name"]
    if opponent != "self" and game.players != 2:
        raise Misfit(f"opponent={opponent} needs a game for two players, and {name} has one.")
    if setup.settings.restarts and not game.is_storable:
        raise Misfit(f"restarts needs a compiled game whose states can be stored, and {name} is none. Use restarts=0.")
    for kind in SECTIONS[1:]:
        plugin = setup.unbound(kind)
        if plugin and (lack := plugin.misfit(game)):
            raise Misfit(
                f"{kind}={config[kind]['name']} needs {lack}, which game={name} does not offer.\n"
                f"These {plugin.kind}s fit: {_fitting(plugin.kind, game)}."
            )
    if setup.settings.grade_on:
        setup.require_same_shape(setup.exam_game, "grade_on")
        for kind in ("learner", "encoder"):
            if lack := setup.unbound(kind).misfit(setup.exam_game):
                raise Misfit(f"{kind}={config[kind]['name']} needs {lack}, which the game of grade_on does not offer.")
    if setup.settings.rival not in (None, *registry().opponents()[1:-1]):
        hint = did_you_mean(str(setup.settings.rival), registry().opponents()[1:-1])
        raise BadInput(f"rival={setup.settings.rival} is no player that works without training. {hint}")
