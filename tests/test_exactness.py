"""A grade is called exact only if it is, whatever the game does."""

import itertools
import random
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyspiel
import pytest
from helpers import train
from hypothesis import given
from hypothesis import strategies as st

import rlkit
from rlkit_plugins.games.openspiel_games import PRINT_ALL


class Place(NamedTuple):
    x: float


class Bet(rlkit.Game):
    """Move 0 pays 1. Move 1 pays 10 one time in four, so it is worth 2.5."""

    move_count, observation = 2, (rlkit.Number("x", 0, 9, "real"),)

    def start(self, rng):
        return Place(0)

    def luck(self, rng):
        return rng.random()

    def step(self, state, move, rng):
        return Place(1), 10.0 * (self.luck(rng) < 0.25) if move else 1.0, True


def listing(*pairs):
    class Listed(Bet):
        def outcomes(self, state, move, rng):
            return [(chance, Place(1), score, True) for chance, score in (pairs if move else [(1.0, 1.0)])]

    return Listed


def test_true_outcomes_are_believed():
    metrics = rlkit.train(game=listing((0.25, 10.0), (0.75, 0.0)), learner="random").metrics
    assert (metrics["exact"], metrics["return"], metrics["optimal_return"]) == (True, 1.75, 2.5)


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        (Bet, "do not list"),
        (listing((0.35, 10.0), (0.65, 0.0)), "other chances"),
        (listing((0.25, 10.0), (0.25, 0.0)), "add up to 0.5"),
        (listing((1.0, 0.0)), "List every result"),
        (listing((0.25, 9.0), (0.75, 0.0)), "List every result"),
    ],
)
def test_false_outcomes_give_a_sampled_grade_and_the_cause(game, cause):
    run = rlkit.train(game=game, learner="random", grade_episodes=4000)
    sample = run.runs[0]["samples"]["return"]
    assert not run.metrics["exact"] and cause in run.runs[0]["sampled_because"]
    assert sample["low"] < 1.75 < sample["high"] and "regret" not in run.metrics


PRIVATE = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("draw", "cause"),
    [(random.random, "`random` module"), (np.random.rand, "np.random"), (PRIVATE.random, "`PRIVATE`")],
)
def test_chance_from_elsewhere_is_refused(draw, cause):
    class Stray(Bet):
        def luck(self, rng):
            return draw()

    with pytest.raises(rlkit.BadInput, match=cause):
        rlkit.train(game=Stray)


def test_a_generator_that_is_seeded_from_rng_is_welcome():
    class Seeded(Bet):
        def luck(self, rng):
            random.seed(rng.bits(32))
            return random.random()

    assert rlkit.train(game=Seeded, learner="random", grade_episodes=4000).metrics["return"] == pytest.approx(
        1.75, abs=0.2
    )


class InPlace(Bet):
    def start(self, rng):
        return np.zeros(1)

    def step(self, state, move, rng):
        state += 1
        return state, float(move), state[0] == 3


class KeptElsewhere(Bet):
    count = [0]

    def start(self, rng):
        self.count[0] = 0
        return Place(0)

    def step(self, state, move, rng):
        self.count[0] += 1
        return state, float(move), self.count[0] == 3


@pytest.mark.parametrize("game", [InPlace, KeptElsewhere])
def test_a_state_that_is_no_value_is_refused_with_a_fix_that_works(game):
    with pytest.raises(rlkit.BadInput, match="copyable = False"):
        rlkit.train(game=game)
    metrics = rlkit.train(game=type("Mended", (game,), {"copyable": False}), steps=600, grade_episodes=5).metrics
    assert (metrics["return"], metrics["exact"]) == (3, False)


class Quarters(Bet):
    def step(self, state, move, rng):
        return Place(state.x + 0.25), -1.0, state.x + 0.25 >= 2


def test_a_field_that_turns_real_is_right_in_python_and_refused_compiled():
    assert rlkit.train(game=Quarters, learner="random").metrics["return"] == -8
    with pytest.raises(rlkit.BadInput, match=r"0\.0"):
        rlkit.train(game=rlkit.compiled(type("Compiled", (Quarters,), {})), learner="random")


def test_a_position_that_merges_two_futures_is_found_out():
    class Key(Bet):
        """The first move decides what the second one pays."""

        def step(self, state, move, rng):
            return (Place(1 + move), 0.0, False) if state.x == 0 else (state, 4.0 * (state.x == 2), True)

        def position(self, state):
            return min(state.x, 1)

    run = rlkit.train(game=Key, learner="random", grade_episodes=2000)
    assert "`position`" in run.runs[0]["sampled_because"] and run.metrics["return"] == pytest.approx(2, abs=0.2)


def test_an_agent_that_answers_at_whim_is_sampled():
    class Whim(rlkit.Learner):
        trains, turn = False, itertools.count()

        def values(self, memory, view, out):
            out[:] = np.arange(len(out)) == next(self.turn) % 2

    run = rlkit.train(game=listing((0.25, 10.0), (0.75, 0.0)), learner=Whim, grade_episodes=4000)
    assert not run.metrics["exact"] and run.metrics["return"] == pytest.approx(1.75, abs=0.2)


@pytest.mark.parametrize("learner", ["value_iteration", "minimax"])
def test_a_planner_plans_for_the_map_that_it_is_graded_on(learner):
    run = train(f"game=maze game.map=S../.#./..G grade_on.map=S#G/.#./... learner={learner} compile=false")
    assert (run.metrics["return"], run.metrics["exact"]) == (-6, True)


@given(st.integers(-(2**63), 2**63 - 5), st.sampled_from(["tight", "wide"]))
def test_whole_numbers_of_64_bits_stay_apart(first, bounds):
    class Counting(rlkit.Game):
        move_count = 2
        observation = (rlkit.Number("n", *((first, first + 4) if bounds == "tight" else (-(2**63), 2**63 - 1))),)

        def start(self, rng):
            return (first,)

        def step(self, state, move, rng):
            return (state[0] + 1,), float(move == state[0] % 2), state[0] == first + 3

    game, states = Counting(), [(first + step,) for step in range(4)]
    assert len(set(map(game.key, states))) == len(set(map(game.position, states))) == 4


def worth(state):
    """For player 0, by plain recursion over OpenSpiel's own tree."""
    if state.is_terminal():
        return state.returns()[0]
    return (min if state.current_player() else max)(worth(state.child(action)) for action in state.legal_actions())


def test_go_depends_on_its_past():
    name = "go(board_size=2,komi=0.5)"
    run = train(f"game=openspiel game.id='{name}' learner=minimax compile=false rival=null")
    for history in ([3, 0], [0, 3], [0, 1, 2], [4, 1]):
        state = pyspiel.load_game(name).new_initial_state()
        for action in history:
            state.apply_action(action)
        true = {
            str(action): (-1) ** state.current_player() * worth(state.child(action)) for action in state.legal_actions()
        }
        assert run.metrics["exact"] and run.values(",".join(map(str, history))) == true


SMALL = {
    "breakthrough": "rows=4,columns=2", "catch": "rows=4,columns=3", "clobber": "rows=3,columns=3",
    "connect_four": "rows=3,columns=3", "dots_and_boxes": "num_rows=1,num_cols=3", "gomoku": "size=3,connect=3",
    "havannah": "board_size=2,swap=true", "hex": "board_size=3,swap=true", "mnk": "m=3,n=3,k=3",
    "nim": "pile_sizes=2;3", "othello": "", "pentago": "", "tic_tac_toe": "", "y": "board_size=3",
}  # fmt: skip


@pytest.mark.parametrize("name", sorted(PRINT_ALL))
def test_openspiel_states_that_count_as_one_position_have_one_future(name):
    """Whenever two histories print alike, each move from them pays the same and leads to states that print alike."""

    def looks(state):
        return str(state), state.current_player(), tuple(state.legal_actions())

    futures, waiting = {}, [pyspiel.load_game(f"{name}({SMALL[name]})").new_initial_state()]
    for state in itertools.islice(waiting, 20_000 if SMALL[name] else 1500):
        children = [state.child(action) for action in state.legal_actions()[: None if SMALL[name] else 6]]
        future = [(looks(child), child.returns()) for child in children]
        if looks(state) not in futures:
            waiting += children
        assert futures.setdefault(looks(state), future) == future


class Lock(Bet):
    """Twenty right moves in a row lead to the prize, so random play never gets there."""

    observation = (rlkit.Number("x", 0, 20, "real"),)

    def start(self, rng):
        return Place(0.0)

    def prize(self, x, rng):
        return 10.0

    def step(self, state, move, rng):
        if move != state.x % 2:
            return state, 0.0, True
        return Place(state.x + 1), self.prize(int(state.x), rng) if state.x == 19 else 1.0, state.x == 19


def test_far_corners_are_checked_too():
    class Stray(Lock):
        def prize(self, x, rng):
            return 10.0 * (PRIVATE.random() > 1e-6)

    class Boastful(Lock):
        def prize(self, x, rng):
            return 10.0 * (rng.random() < 0.1)

        def outcomes(self, state, move, rng):
            if (state.x, move) == (19, 1):
                return [(0.9, state, 10.0, True), (0.1, state, 0.0, True)]
            return [(1.0, *self.step(state, move, rng))]

    @rlkit.compiled
    class Halving(Lock):
        def prize(self, x, rng):
            return 10.0 * 2 ** (18 - x)  # 5, but 0 in Numba

    for game, cause in [(Stray, "PRIVATE"), (Halving, "otherwise than its source")]:
        with pytest.raises(rlkit.BadInput, match=cause):
            rlkit.train(game=game, learner="random")
    assert "other chances" in rlkit.train(game=Boastful, learner="random").runs[0]["sampled_because"]
    assert rlkit.train(game=Halving, learner="value_iteration", compile=False).metrics["return"] == 24


def test_positions_follow_the_states_content_and_class():
    @dataclass(frozen=True)
    class Marks:
        cells: frozenset

    assert Bet().position(Marks(frozenset([0, 8]))) == Bet().position(Marks(frozenset([8, 0])))
    assert Bet().position(Place(1)) != Bet().position(NamedTuple("Other", [("x", int)])(1))


class Points(rlkit.Game):
    """Each move scores a point, and the second kind is counted."""

    players, move_count, max_steps, observation = 2, 2, 4, (rlkit.Number("moves", 0, 9),)

    def start(self, rng):
        return (0,)

    def player(self, state):
        return state[0] % 2

    def step(self, state, move, rng):
        return (state[0] + 1,), 1.0, state[0] == 3

    def tally(self, before, after, score):
        return score, 2.0

    def metrics(self, tallies):
        return {"score_vs_par": tallies[0] / tallies[1]}


def test_a_games_own_metrics_are_worked_out_for_two_players():
    run = rlkit.train(game=Points, steps=10)
    assert (run.metrics["score_vs_par"], run.metrics["exact"], run.curves["score_vs_par"][-1]) == (0.5, True, 0.5)


def test_the_step_cap_holds_for_the_opponent_too():
    metrics = rlkit.train(game=type("Cut", (Points,), {"max_steps": 2}), steps=10, grade_episodes=10).metrics
    assert (metrics["return"], metrics["losses_vs_random"], metrics["exact"]) == (0, 0, False)


@pytest.mark.parametrize("words", ["game=breakout game.rolling_bug=true", "game=nim", "game=tictactoe", "game=windy",
    "game=connect4 game.width=4 game.height=3", "game=gym game.id=FrozenLake-v1", "game=blackjack", "game=bandit",
    "game=random_walk", "game=corridor"])  # fmt: skip
def test_the_built_in_games_pass_the_whole_check_against_play(monkeypatch, words):
    monkeypatch.setattr("rlkit.grading.proof.is_foreign", lambda _: True)
    assert rlkit.solution_of(rlkit.make("game", *words.split()))
