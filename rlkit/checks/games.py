"""Checks for games."""

import math
import numbers
from typing import Any

from rlkit.basics.random import Random
from rlkit.checks.trial import Flaw, Trial, random_play
from rlkit.compiler.choice import compiling
from rlkit.compiler.primitives import as_words
from rlkit.contracts.game import Game
from rlkit.contracts.picture import Grid, Scene
from rlkit.grading.solver import solved
from rlkit.play.playout import looks_of, require_pure


def _game(trial: Trial) -> Game[Any]:
    return trial.setup().plugins().game


def plays_by_the_rules(trial: Trial) -> None:
    """legal moves, turns and scores; states stay unchanged"""
    game = _game(trial)
    for played in random_play(game):
        if game.copyable:
            words = as_words(played.before)
            game.step(played.before, played.move, Random(0))
            if as_words(played.before) != words or repr(looks_of(game, played.before)) != repr(played.looks):
                raise Flaw("`step` changed the state that it was given. Build a new state, and copy any list or array.")
        if not isinstance(played.score, numbers.Real) or not math.isfinite(played.score):
            raise Flaw(f"`step` gave the score {played.score!r}. Return a finite number.")
        moves = [] if played.over else game.moves(played.after)
        if len(set(moves)) < len(moves) or any(move >= game.move_count for move in moves):
            raise Flaw(f"The legal moves are {moves}. Give each once, and raise `move_count` above the highest.")
        if game.player(played.before) not in range(game.players):
            raise Flaw(f"`player` gave {game.player(played.before)}. Return 0 or 1, and set `players = 2` for two.")
    if game.players == 2 and not any(game.player(played.before) for played in random_play(game)):
        raise Flaw("Player 1 never moves. Keep the turn in the state, and return it from `player`.")


def ends(trial: Trial) -> None:
    """episodes end"""
    game = _game(trial)
    says_so = game.continuing or any("max_steps" in vars(cls) for cls in type(game).__mro__ if cls is not Game)
    if not says_so and not any(played.over for played in random_play(game)):
        raise Flaw(
            f"Random play never ended within {game.max_steps} moves. Return over=True from `step` at the end, "
            "or set `max_steps` or `continuing = True` if it is meant that way."
        )


def keeps_its_bounds(trial: Trial) -> None:
    """observations match their description"""
    game = _game(trial)
    described = game.observation
    for played in random_play(game):
        for state in [played.before] if played.over or not game.copyable else [played.before, played.after]:
            observed = game.observe(state)
            if not hasattr(observed, "__len__") or len(observed) != len(described):
                raise Flaw(
                    f"`observe` gave {observed!r}. Return one number for each of the {len(described)} in `observation`."
                )
            for number, value in zip(described, observed):
                if not isinstance(value, numbers.Real) and not hasattr(value, "dtype"):
                    raise Flaw(f"'{number.name}' is {value!r}. Write an `observe` method that turns it into numbers.")
                if number.kind != "open" and not number.low <= value <= number.high:
                    raise Flaw(f"'{number.name}' is {value}, outside {number.low} to {number.high}. Widen its bounds.")
                if number.kind in ("whole", "label") and value != int(value):
                    raise Flaw(f"'{number.name}' is {value}. Describe it as Number(…, kind=\"real\").")


def is_deterministic(trial: Trial) -> None:
    """one seed gives one game"""
    first, second = ([as_words(played) for played in random_play(_game(trial))] for _ in range(2))
    if first != second:
        raise Flaw("One seed gave two different games. Draw all chance from `rng`, and keep nothing outside the state.")
    if _game(trial).copyable:
        require_pure(_game(trial))


def tells_positions_apart(trial: Trial) -> None:
    """keys and positions keep different states apart"""
    game, seen = _game(trial), dict[tuple[str, int], Any]()
    for played in random_play(game):
        state = played.before
        facts = game.moves(state), [float(value) for value in game.observe(state)]
        for method, fact in (("key", facts[1]), ("position", facts)):
            if seen.setdefault((method, getattr(game, method)(state)), fact) != fact:
                raise Flaw(
                    f"`{method}` gives {state} the number of a different state. Include more of the state in it."
                )


def lists_its_outcomes(trial: Trial) -> None:
    """`outcomes` agrees with `step`"""
    game = _game(trial)
    if type(game).outcomes is Game.outcomes:
        return
    for played in random_play(game):
        outcomes = game.outcomes(played.before, played.move, Random(0))
        if not math.isclose(total := sum(outcome[0] for outcome in outcomes), 1):
            raise Flaw(f"The chances of move {played.move} in {played.before} add up to {total:g}. Make that 1.")
        results = [
            (as_words(after), game.noisy_scores or float(score), bool(over)) for _, after, score, over in outcomes
        ]
        if (as_words(played.after), game.noisy_scores or float(played.score), bool(played.over)) not in results:
            raise Flaw(f"`step` led from {played.before} to {played.after}, which `outcomes` lacks. List it there.")


def plays_as_it_is_listed(trial: Trial) -> None:
    """real play bears out the model for exact grades"""
    with compiling(trial.setup().mode):
        truth = solved(_game(trial))
    if truth.is_flawed:
        raise Flaw(f"{truth.obstacle}.")


def can_be_shown(trial: Trial) -> None:
    """pictures and move names"""
    game = _game(trial)
    if len({game.move_name(move) for move in range(game.move_count)}) < game.move_count:
        raise Flaw("Two moves share a name. Make `move_name` different for each.")
    for played, _ in zip(random_play(game), range(100)):
        if not isinstance(picture := game.picture(played.after), Grid | Scene | str):
            raise Flaw(f"`picture` gave a {type(picture).__name__}. Return a Grid, a Scene or text.")


CHECKS = (
    plays_by_the_rules,
    ends,
    keeps_its_bounds,
    is_deterministic,
    tells_positions_apart,
    lists_its_outcomes,
    plays_as_it_is_listed,
    can_be_shown,
)
