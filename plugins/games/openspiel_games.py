"""Loads OpenSpiel's games, and refuses those that rlkit cannot play."""

import functools
import inspect
import json
import re
import subprocess
import sys
from typing import Any

from rlkit import BadInput, Misfit, did_you_mean

# What these games print, with the mover and the legal actions, decides all that can follow. Any other game may also
# depend on its past, through a rule against repeating or a count of moves, so its position is its whole history.
PRINT_ALL = frozenset({
    "breakthrough", "catch", "clobber", "connect_four", "dots_and_boxes", "gomoku", "havannah", "hex", "mnk", "nim",
    "othello", "pentago", "tic_tac_toe", "y",
})  # fmt: skip
BROKEN = {"morpion_solitaire": "a copy of its state reads memory that was never set"}  # so a trial may pass by luck
TRIAL = """
import json, sys, pyspiel
if sys.platform == "linux":  # a broken game may ask for all the memory there is
    import resource
    most = resource.getrlimit(resource.RLIMIT_AS)[1]
    resource.setrlimit(resource.RLIMIT_AS, (2**32 if most < 0 else min(most, 2**32), most))
print(_flaw(pyspiel.load_game(sys.argv[1], json.loads(sys.argv[2]))))
"""


def prints_all(game: Any) -> bool:
    name = game.get_type().short_name
    return (game.get_parameters()["game"]["name"] if name == "misere" else name) in PRINT_ALL


def _flaw(game: "Any") -> str:
    if min(game.max_game_length(), game.num_distinct_actions()) < 1:
        return "it has no moves"
    state, moves = game.new_initial_state(), 0
    if len(str(state)) > 20_000:
        return "its state prints as more than 20,000 characters, which is the limit"
    for number in range(100):
        if not (actions := state.legal_actions()):
            return "" if moves else "it has no moves"
        action, moves = actions[number % len(actions)], moves + (not state.is_chance_node())
        copy = state.child(action)
        state.apply_action(action)
        if (str(copy), copy.legal_actions(), copy.returns()) != (str(state), state.legal_actions(), state.returns()):
            return "a copy of its state plays otherwise than the state itself"
    return ""


@functools.cache
def _flaw_from_afar(short: str, parameters: str) -> str:
    """Some games, and many wrong parameters, take the whole process down. So another one tries them first."""
    command = [sys.executable, "-c", f"{inspect.getsource(_flaw)}\n{TRIAL}", short, parameters]
    try:
        tried = subprocess.run(command, capture_output=True, text=True, timeout=30)
    except subprocess.TimeoutExpired:
        return "it does not answer within 30 seconds"
    if tried.returncode == 1:  # an exception
        return "".join(re.findall(r"^[\w.]+Error: (.*)", tried.stderr, re.MULTILINE)[-1:]) or "it fails"
    return "it crashes" if tried.returncode else "".join(tried.stdout.splitlines()[-1:])


def failure(name: str, error: Exception) -> BadInput:
    cause = str(error).strip().partition("\n")[0][:200] or type(error).__name__
    return BadInput(f"OpenSpiel cannot play {name}: {cause}\nLook at its parameters, or choose another game.")


def load(name: str, parameters: dict[str, Any]) -> Any:
    try:
        import pyspiel
    except ImportError:
        raise BadInput('game=openspiel needs OpenSpiel. In rlkit\'s folder: pip install ".[openspiel]"') from None
    short, kinds = name.partition("(")[0], {kind.short_name: kind for kind in pyspiel.registered_games()}
    if short not in kinds:
        hint = did_you_mean(short, kinds)
        raise BadInput(f"OpenSpiel has no game '{short}'. {hint if hint.endswith('?') else 'Try tic_tac_toe.'}")
    for parameter in parameters.keys() - kinds[short].parameter_specification.keys():
        hint = did_you_mean(parameter, kinds[short].parameter_specification)
        raise BadInput(f"game.kwargs: {short} has no parameter '{parameter}'. {hint}")
    try:
        typed = {key: value for key, value in pyspiel.game_parameters_from_string(name).items() if key != "name"}
        given = typed | parameters
        if short in BROKEN:
            raise ValueError(BROKEN[short])
        for parameter, usual in kinds[short].parameter_specification.items():
            if isinstance(value := given.get(parameter), int) and isinstance(usual, int) and value < 0 < usual:
                raise ValueError(f"{parameter} is negative")
        is_played = kinds[short].information == pyspiel.GameType.Information.PERFECT_INFORMATION
        is_played &= kinds[short].dynamics == pyspiel.GameType.Dynamics.SEQUENTIAL
        if is_played and (given or short not in PRINT_ALL) and (flaw := _flaw_from_afar(short, json.dumps(given))):
            raise ValueError(flaw)
        game = pyspiel.load_game(short, given)
    except Exception as error:
        raise failure(name, error) from None
    kind, types = game.get_type(), pyspiel.GameType
    reasons = {
        "its players do not take turns": kind.dynamics != types.Dynamics.SEQUENTIAL,
        "it has hidden information": kind.information != types.Information.PERFECT_INFORMATION,
        f"it has {game.num_players()} players": game.num_players() > 2,
        "it is not zero-sum": game.num_players() == 2 and kind.utility != types.Utility.ZERO_SUM,
        "its chance cannot be seeded": kind.chance_mode == types.ChanceMode.SAMPLED_STOCHASTIC,
    }
    for reason in (reason for reason, holds in reasons.items() if holds):
        raise Misfit(
            f"game.id={name} is refused: {reason}.\n"
            "rlkit plays turn-based games of perfect information, for one player or for two in zero-sum."
        )
    return game
