"""Checks for learners: tiny problems whose answers can be worked out on paper."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rlkit.basics.random import Random
from rlkit.checks.trial import Flaw, Remark, Trial, are_same, random_play, trained
from rlkit.compiler.choice import compiling
from rlkit.compiler.marks import compiled
from rlkit.compiler.primitives import Array
from rlkit.contracts.game import Game
from rlkit.contracts.learner import Learner, Step
from rlkit.contracts.observation import Number
from rlkit.errors import Misfit
from rlkit.training.session import Session

END, ILLEGAL = -1, -2
GAMMA = 0.9


class Room(NamedTuple):
    number: int


@compiled
@dataclass(frozen=True)
class Tiny(Game[Room]):
    """Two rooms. `doors` and `scores` say for each room's three moves where it leads and what it scores."""

    move_count = 3
    max_steps = 5
    finite = False
    doors: list[int]
    scores: list[float]
    seats: int

    @cached_property
    def players(self) -> int:  # type: ignore[override]
        return self.seats

    @property
    def observation(self) -> list[Number]:
        return [Number("room", 0, 1, "label")]

    def start(self, rng: Random) -> Room:
        return Room(0)

    def player(self, state: Room) -> int:
        return state.number % self.seats

    def is_legal(self, state: Room, move: int) -> bool:
        return self.doors[3 * state.number + move] != ILLEGAL

    def step(self, state: Room, move: int, rng: Random) -> tuple[Room, float, bool]:
        door = self.doors[3 * state.number + move]
        return Room(max(door, 0)), self.scores[3 * state.number + move], door == END


def _start_values(trial: Trial, game: Tiny, steps: int) -> Array:
    try:
        setup = trial.setup(game=game, gamma=GAMMA, steps=steps, evaluate_every=0, rival=None)
    except Misfit as misfit:
        raise Remark(f"Left out: {str(misfit).partition(',')[0]}.") from None
    agent = trained(setup).agent
    return agent.values(agent.look(Room(0), 0, False)).copy()


def _require_value(trial: Trial, game: Tiny, expected: float, problem: str, fix: str) -> None:
    learner = trial.first_setup().classes["learner"]
    if not (learner.trains and learner.bootstraps):
        raise Remark("Left out: it does not bootstrap.")
    for steps in (3000, 100_000 if trial.first_setup().is_fast else 20_000):
        if abs((value := _start_values(trial, game, steps)[0]) - expected) < 0.1 * abs(expected):
            return
    raise Flaw(
        f"{problem}, the value should approach {expected:g} (γ = {GAMMA}), and it is {value:.3g}. {fix} "
        "If its values are not meant to build on the next state's, set `bootstraps = False`."
    )


def prefers_the_better_move(trial: Trial) -> None:
    """it learns which of three moves pays"""
    if not trial.first_setup().classes["learner"].trains:
        raise Remark("Left out: it does not train.")
    values = _start_values(trial, Tiny([END] * 6, [-1.0, 1.0, -1.0] * 2, 1), 3000)
    if not values[1] > max(values[0], values[2]):
        raise Flaw(
            f"Moves that score −1, 1 and −1 got the values {values.round(3).tolist()}. In `learn`, move the value "
            "of step.column towards step.reward; in `values`, read view.columns."
        )


def looks_past_a_time_limit(trial: Trial) -> None:
    """a time limit is not the end of the world"""
    game = Tiny([0, ILLEGAL, ILLEGAL] * 2, [1.0] * 6, 1)
    fix = "Add step.discount × the next value also when step.last is true: only step.over ends the future."
    _require_value(trial, game, 1 / (1 - GAMMA), "With a reward of 1 at every step, cut off after five", fix)


def ignores_illegal_moves(trial: Trial) -> None:
    """illegal moves do not count"""
    game = Tiny([1, ILLEGAL, ILLEGAL, ILLEGAL, END, END], [0.0, 0, 0, 0, -1, -1], 1)
    fix = "Look only at step.after.columns, not at the whole row."
    _require_value(trial, game, -GAMMA, "Before a state whose legal moves all score −1", fix)


def minds_whose_turn_it_is(trial: Trial) -> None:
    """the other player's gain is a loss"""
    game = Tiny([1, ILLEGAL, ILLEGAL, END, ILLEGAL, ILLEGAL], [0.0, 0, 0, 1, 0, 0], 2)
    fix = "Use step.discount in place of gamma: it is negative when the other player moves next."
    _require_value(trial, game, -GAMMA, "Before a state in which the other player wins", fix)


def only_reads_when_asked(trial: Trial) -> None:
    """`values` and `chances` fill every place and change nothing"""
    session: Any = trained(trial.first_setup(steps=100, evaluate_every=0))
    before = session.snapshot()
    before = before._replace(arrays={name: array.copy() for name, array in before.arrays.items()})
    for played, _ in zip(random_play(session.setup.plugins().game), range(20)):
        view = session.agent.look(played.before, 0, False)
        out = np.full(len(view.moves), np.nan)
        session.agent.learner.values(session.agent.memory, view, out)
        if np.isnan(out).any() or (
            session.agent.learner.trains and type(session.agent.learner).values is Learner.values
        ):
            raise Flaw("`values` left a place empty or NaN. Write out[i] for every i; a returned value is ignored.")
        session.agent.chances(view, out)
    if not are_same(before, session.snapshot()):
        raise Flaw(
            "`values` or `chances` changed the memory, so grading would change the agent. Read a dict with .get, "
            "and give scratch space a name that starts with an underscore."
        )


def learns_from_the_step_alone(trial: Trial) -> None:
    """`learn` does not depend on earlier calls"""
    setup = trial.first_setup(compile=False)
    plain, distracted = Session(setup, 0), Session(setup, 0)
    learner = distracted.agent.learner

    def learn(memory: Any, step: Step) -> None:
        view = step.before if step.over else step.after
        learner.values(memory, view, values := np.zeros(len(view.moves)))
        learner.chances(memory, view, values, values.copy())
        learner.learn(memory, step)

    distracted.agent.learner = learner.bind(
        game=learner.game, encoder=learner.encoder, gamma=learner.gamma, learn=learn
    )
    with compiling(False):
        for session in (plain, distracted) if learner.trains else ():
            session.advance(150)
    if not are_same(plain.snapshot(), distracted.snapshot()):
        raise Flaw("`learn` uses what `values` or `chances` left behind. Work it out again from step.before.")


CHECKS = (
    only_reads_when_asked,
    learns_from_the_step_alone,
    prefers_the_better_move,
    looks_past_a_time_limit,
    ignores_illegal_moves,
    minds_whose_turn_it_is,
)
