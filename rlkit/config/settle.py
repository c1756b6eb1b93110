"""Completes what a user said to a full, checked config."""

import dataclasses
from typing import Any

from rlkit.config.defaults import Suggestions, defaults_of, main_config, require_sound
from rlkit.config.registry import SECTIONS, registry
from rlkit.config.settings import Launch, SavedOpponent, Settings
from rlkit.config.setup import Setup, built_game
from rlkit.config.values import checked, fields_of, is_unset
from rlkit.errors import BadInput, Misfit, did_you_mean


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
    own = {} if plugin is cls else {name: getattr(plugin, name) for name in fields_of(cls)}
    own = {name: value for name, value in own.items() if not is_unset(value)}
    return own | section | {"name": vars(cls).get("name", cls.__name__)}, cls


class Settler:
    """Settles the game, then each plugin that may depend on those before, and then all their settings."""

    def __init__(self, said: dict[str, Any], partial_ok: bool, trusted: bool) -> None:
        sections = {kind: _section(kind, said.get(kind)) for kind in SECTIONS}
        self.said = {kind: section for kind, (section, _) in sections.items()}
        self.classes: dict[str, Any] = {kind: cls for kind, (_, cls) in sections.items() if cls}
        self.rest = {key: value for key, value in said.items() if key not in SECTIONS and not is_unset(value)}
        self.names: dict[str, str] = {}
        self.suggestions, self.partial_ok, self.trusted = Suggestions(), partial_ok, trusted
        self.ignored: dict[str, BadInput] = {}  # settings that the chosen plugins do not have

    def choose(self, kind: str) -> None:
        name = str(self.said[kind].get("name") or self.suggestions.current()[kind])
        if kind == "opponent" and kind not in self.classes:
            if name not in registry().opponents():
                hint = did_you_mean(name, registry().opponents())
                raise BadInput(f"opponent={name} is no player that works without training. {hint}")
            special = {"self": None, "saved": SavedOpponent}
            self.classes[kind] = special[name] if name in special else registry().entry("learner", name).cls
        elif kind not in self.classes:
            self.classes[kind] = registry().entry(kind, name).cls
        self.names[kind] = self.suggestions.facts[kind] = name

    def suggestions_of(self, kind: str) -> list[dict[str, Any]]:
        own = self.said[kind].get("suggest", {})
        require_sound(own, f"{kind}.suggest")
        return [defaults_of(self.classes[kind])["suggest"], own]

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
        own_yaml, preset = self.suggestions_of("game")
        self.suggestions.add(own_yaml, game.suggest(), preset)
        self.choose("opponent")
        for kind in ("learner", "encoder", "reward", "exploration"):
            self.choose(kind)
            self.suggestions.add(*self.suggestions_of(kind))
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


def settle(said: dict[str, Any], trusted: bool = True) -> Setup:
    """The checked setup. `trusted` is False for a config that was read from a run's folder."""
    setup = Settler(said, False, trusted).setup()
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
    """Refuse plugins that cannot work together, from what they declare."""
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
    if setup.settings.rival not in (None, *registry().opponents()[1:-1]):
        hint = did_you_mean(str(setup.settings.rival), registry().opponents()[1:-1])
        raise BadInput(f"rival={setup.settings.rival} is no player that works without training. {hint}")
