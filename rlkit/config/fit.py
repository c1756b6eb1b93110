"""Refuses plugins that cannot work together, from what they declare."""

from typing import Any

from rlkit.compiler.choice import compiling
from rlkit.config.defaults import defaults_of
from rlkit.config.players import is_spelled
from rlkit.config.registry import SECTIONS, registry
from rlkit.config.setup import Setup, instance_of
from rlkit.config.values import is_unset
from rlkit.contracts.game_tools import is_storable
from rlkit.contracts.plugin import Plugin
from rlkit.errors import BadInput, Misfit


def _fitting(kind: str, game: Any) -> str:
    classes = {name: registry().entries[kind][name][0].cls for name in registry().names(kind)}
    whole = {name: cls for name, cls in classes.items() if not any(map(is_unset, defaults_of(cls).values()))}
    return ", ".join(name for name, cls in whole.items() if instance_of(cls, defaults_of(cls)).misfit(game) is None)


def require_fit(setup: Setup) -> None:
    config, game = setup.config, setup.game
    name, rival = config["game"]["name"], str(config["rival"])
    said = {kind: (config[kind]["name"], setup.unbound(kind)) for kind in ("learner", *SECTIONS[1:])}
    said |= {"rival": (rival, setup.rival)} if setup.rival and is_spelled(rival) else {}  # a mere name may be left out
    if setup.settings.restarts and not is_storable(game):
        raise Misfit(f"restarts needs a compiled game whose states can be stored, and {name} is none. Use restarts=0.")
    if setup.settings.openings and not game.copyable:
        raise Misfit(f"openings needs a game whose states can be copied, and {name} is none. Use openings=0.")
    if said["search"][1] and said["learner"][1].searches:
        raise Misfit(f"learner={said['learner'][0]} searches by itself, so leave search={said['search'][0]} out.")
    if said["search"][1] and said["learner"][1].has_policy:
        raise Misfit(
            f"search={said['search'][0]} needs the values of moves, and learner={said['learner'][0]} learns chances."
        )
    with compiling(setup.mode):  # a plugin may have the game listed
        for kind, (text, plugin) in said.items():
            if plugin and kind in ("opponent", "rival") and game.players != 2:
                raise Misfit(f"{kind}={text} needs a game for two players, and {name} has one.")
            if isinstance(plugin, Plugin) and (lack := plugin.misfit(game)):
                raise Misfit(
                    f"{kind}={text} needs {lack}, which game={name} does not offer.\n"
                    + f"These {plugin.kind}s fit: {_fitting(plugin.kind, game)}." * (kind != "search")
                )
        if (other := setup.exam_game) is game:
            return
        if (type(other), other.move_count, other.observation) != (type(game), game.move_count, game.observation):
            raise BadInput("grade_on gives a game with other moves or observations than the one trained on.")
        for kind in ("learner", "encoder"):
            if lack := said[kind][1].misfit(other):
                raise Misfit(f"{kind}={said[kind][0]} needs {lack}, which the game of grade_on does not offer.")
