"""Tests a listed model against real play of the game, before any figure from it is called exact."""

import math
from typing import Any

import numpy as np

from rlkit.basics.numbers import pick_highest
from rlkit.basics.random import Random
from rlkit.compiler.calls import Call
from rlkit.compiler.choice import KERNEL, STEP
from rlkit.compiler.fingerprint import is_foreign
from rlkit.compiler.marks import Memory
from rlkit.compiler.primitives import Array, as_floats
from rlkit.contracts.game import Game
from rlkit.contracts.game_tools import is_fast
from rlkit.errors import BadInput
from rlkit.grading.model import OVER, Model

TOLERANCE = 1e-9
STEPS = {True: 200_000, False: 5_000}  # of episodes at most, by whether it is a user's game at machine speed
CHANCE_STEPS = {True: 500_000, False: 20_000}  # telling one chance from another takes more
BUILT_IN_STEPS = 3000  # a sample is enough for rlkit's own rules, whose tests run the whole check
PLAIN_STEPS = {True: 100, False: 3000}  # of a compiled game, played once more as Python; by whether it is built in
SURPRISE = 14  # a true chance is rejected in about one model of e¹⁴, which is a million
WRONG = -1
MISTRANSLATED = """Compiled, {} plays otherwise than its source does as Python.
Keep whole numbers within 64 bits, and write 2.0 ** n for a power; or remove @compiled, or give compile=false."""
KEEP_IT_IN_THE_STATE = "Draw all chance from `rng`, keep all that changes in the state, and change no state in place"


class Walk(Memory):
    def __init__(self, game: Game[Any], model: Model, worths: Array) -> None:
        self.steps = self.starts = 0  # what is left to do
        self.stride = self.repeats = 1  # of the sweep: between two positions, and of a move with several outcomes
        self.worths = worths
        self.position = OVER  # the latest one
        self.moves: Array = np.zeros((2, game.move_count), np.uint32)
        self.visits: Array = np.zeros(model.positions + 1, np.int64)
        self.started: Array = np.zeros(model.positions + 1)
        self.seen: Array = np.zeros(len(model.target))  # how often each outcome came
        self.noise: Array = np.zeros((model.choices * game.noisy_scores, 3))  # for each choice: Σ 1, Σ miss, Σ miss²

    def enter(self, game: Any, model: Model, state: Any, position: int) -> int:
        """The number of legal moves, if they are the position's."""
        self.position, count = position, game.legal_moves(state, self.moves[0])
        alike = count == len(model.choices_of(position))
        if alike and model.twin_of[position]:
            alike = count == game.legal_moves(model.state(position, game.example, False), self.moves[1])
            for place in range(count):
                alike = alike and self.moves[0, place] == self.moves[1, place]
        return int(count) if alike else WRONG

    def pick(self, model: Model, count: int, rng: Random) -> int:
        """Episodes take turns. Best play, and the moves in turn, reach far corners sooner than chance does."""
        first, visits = int(model.first_choice[self.position]), self.visits[self.position]
        self.visits[self.position] += 1
        if self.starts % 3 == 0:
            return pick_highest(self.worths[first : first + count], rng)
        return int(visits % count) if self.starts % 3 == 1 else rng.below(count)

    def play(self, game: Any, model: Model, state: Any, place: int, rng: Random) -> tuple[Any, int]:
        """One real step from the latest position. Returns the next state, and its position if the model has that."""
        after, score, over = game.step(state, int(self.moves[0, place]), rng)
        target = OVER if over else model.index.row(game.position(after), False)
        if not over and (target == OVER or game.cut_off(after)):
            return after, WRONG
        passes, tally = (
            not over and game.player(after) != game.player(state),
            as_floats(game.tally(state, after, score)),
        )
        choice, total, mean = int(model.first_choice[self.position]) + place, 0.0, 0.0
        for counting in range(2):  # outcomes that are alike share the count
            for outcome in model.outcomes_of(choice):
                fits = model.target[outcome] == target and model.turn_passes[outcome] == passes
                fits = (
                    fits and (game.noisy_scores or _is_near(model.score[outcome], score)) and model.chance[outcome] > 0
                )
                for column in range(model.tallies.shape[1]):
                    fits = fits and _is_near(model.tallies[outcome, column], tally[column])
                if fits and counting:
                    self.seen[outcome] += model.chance[outcome] / total
                elif fits:
                    total, mean = total + model.chance[outcome], mean + model.chance[outcome] * model.score[outcome]
        if game.noisy_scores and total:
            miss = score - mean / total
            for power, term in enumerate((1.0, miss, miss * miss)):
                self.noise[choice, power] += term
        return after, target if total else WRONG


def _is_near(one: float, other: float) -> bool:
    return abs(one - other) <= TOLERANCE * max(1.0, abs(one))


def _sweep(game: Any, model: Model, walk: Walk, rng: Random) -> bool:
    """Every move of the positions, the last position first."""
    for position in range(model.positions, 0, -walk.stride):
        state = model.state(position, game.example, True)
        count = walk.enter(game, model, state, position)
        for place in range(count):
            has_chance = game.noisy_scores or len(model.outcomes_of(int(model.first_choice[position]) + place)) > 1
            for _ in range(walk.repeats if has_chance else 1):
                if walk.play(game, model, state, place, rng)[1] == WRONG:
                    return False
        if count <= 0:
            return False
    return True


def _walk(game: Any, model: Model, walk: Walk, rng: Random) -> bool:
    """The sweep, and then whole episodes."""
    if not _sweep(game, model, walk, rng):
        return False
    while walk.steps > 0 or walk.starts > 0:
        walk.position, state = OVER, game.start(rng)
        position = model.index.row(game.position(state), False)
        walk.started[position] += 1
        if position == OVER:
            return False
        for _ in range(min(model.horizon, walk.steps)):
            count = walk.enter(game, model, state, position)
            if count > 0:
                state, position = walk.play(game, model, state, walk.pick(model, count, rng), rng)
            if count <= 0 or position == WRONG:
                return False
            walk.steps -= 1
            if position == OVER:
                break
        walk.starts -= 1
    return True


def _surprise(seen: Array, expected: Array, trials: Array | float) -> Any:
    """A count this far from the expected one has a chance of at most e^−surprise, by Chernoff's bound."""
    pairs = (seen, expected), (trials - seen, trials - expected)
    tiny = TOLERANCE * (1 + trials)
    return np.sum([count * np.log(np.maximum(count, tiny) / np.maximum(mean, tiny)) for count, mean in pairs], axis=0)


def _doubt_in_chances(model: Model, walk: Walk) -> str | None:
    counts: Array = np.diff(model.first_outcome.astype(np.int64))
    choice = np.repeat(np.arange(model.choices), counts)
    sums = np.bincount(choice, model.chance, model.choices)
    if not (np.allclose(sums, 1, rtol=0, atol=1e-6) and model.chance.min() >= 0):
        total = sums[abs(sums - 1).argmax()]
        return f"Chances in `starts` or `outcomes` add up to {total:g}. Make that 1, with none of them negative"
    limit, starts = SURPRISE + math.log(len(choice)), slice(counts[0])
    listed = np.bincount(model.target[starts], model.chance[starts], model.positions + 1)
    if _surprise(walk.started, listed * walk.started.sum(), walk.started.sum()).max() > limit:
        return "`start` draws its states with other chances than `starts` gives. Make the two agree"
    trials = np.bincount(choice, walk.seen, model.choices)[choice] * (counts[choice] > 1)
    seen, expected = walk.seen * (trials > 0), model.chance * trials
    place = np.arange(len(choice)) - model.first_outcome[choice]  # one slip may be spread thinly over many positions
    pooled = _surprise(*(np.bincount(place, each) for each in (seen, expected, trials)))
    if max(_surprise(seen, expected, trials).max(), pooled.max()) > limit:
        return "`step` draws its results with other chances than `outcomes` gives. Make the two agree"
    return None


def _doubt_in_means(walk: Walk) -> str | None:
    """The misses are weighed against their own size, for each move and for all together."""
    _, misses, squares = np.vstack([walk.noise, walk.noise.sum(axis=0)]).T
    if (misses**2 > 2 * (SURPRISE + math.log(len(misses))) * squares + TOLERANCE).any():
        return "The scores of `step` have other means than `outcomes` gives. Make the two agree"
    return None


def _doubt_at(game: Game[Any], model: Model, position: int) -> str:
    own = [name for name in ("position", "outcomes", "starts") if getattr(type(game), name) is not getattr(Game, name)]
    if position == OVER:
        fix = "List it in `starts`" if "starts" in own else KEEP_IT_IN_THE_STATE
        return f"`start` gave a state that it had not given before. {fix}"
    fixes = ["Make `position` tell apart all states with different futures"] * bool(model.twin_of.any())
    fixes += ["List every result of `step` in `outcomes`"] * ("outcomes" in own)
    state = " ".join(repr(model.state(position, game.example, False)).split())[:80]
    fix = ". ".join(fixes) or KEEP_IT_IN_THE_STATE
    return f"Real play from {state} went otherwise than when the game was listed. {fix}"


def doubt_in(game: Game[Any], model: Model, worths: Array) -> str | None:
    """What is wrong with the model and how to mend it, or None if the game plays as the model says."""
    walk, has_chance = Walk(game, model, worths), len(model.target) > model.choices or game.noisy_scores
    call, is_built_in = Call(_walk, game, model, walk, Random(0), cost=2 * KERNEL), not is_foreign(type(game))
    is_quick = is_fast(game) and call.layout is not None and not is_built_in
    walk.steps = CHANCE_STEPS[is_quick] if has_chance else min(model.choices + 3 * model.horizon, STEPS[is_quick])
    if is_built_in and is_fast(game):
        walk.steps, walk.stride = min(walk.steps, BUILT_IN_STEPS), 1 + model.choices // BUILT_IN_STEPS
    walk.starts = 3 * (walk.steps // 12 if has_chance else 7)
    walk.repeats = max(walk.steps // model.choices, 1)
    if not call(
        math.inf if model.was_compiled and not is_built_in else (walk.steps + model.choices // walk.stride) * 2 * STEP
    ):
        return _doubt_at(game, model, walk.position)
    if call.entry:
        steps = PLAIN_STEPS[is_built_in]
        walk.steps, walk.starts, walk.repeats, walk.stride = steps // 2, 0, 1, 1 + 2 * model.choices // steps
        if not _walk(game, model, walk, Random(1)):
            raise BadInput(MISTRANSLATED.format(type(game).__name__))
    return (
        (_doubt_in_chances(model, walk) or _doubt_in_means(walk)) if has_chance or (model.chance != 1).any() else None
    )
