"""Bandits, prediction, Monte Carlo, n-step returns and policy gradients, against the book and against paper."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from helpers import as_maze, median, over_seeds, table_of, train
from hypothesis import given
from hypothesis import strategies as st

import rlkit
from rlkit.compiler.choice import compiling
from rlkit.config.request import Request
from rlkit.training.session import Session


@dataclass(frozen=True)
class Script(rlkit.Game):
    """Passes through these rooms with these scores, whichever of two moves is played."""

    move_count, observation = 2, (rlkit.Number("room", 0, 9),)
    rooms: list[int] = rlkit.setting([0, 1, 0])
    scores: list[float] = rlkit.setting([1.0, 2.0, 4.0])
    max_steps: int = 100

    def start(self, rng):
        return 0

    def observe(self, state):
        return (self.rooms[state],)

    def step(self, state, move, rng):
        return state + 1, self.scores[state], state + 1 == len(self.rooms)


def after(moves, game=None, **settings):
    """The session after these moves, with γ = 0.5."""
    learner = {key: value for key, value in settings.items() if key != "exploration"}
    pairs = [("game", game or Script()), ("learner", learner), ("gamma", 0.5), ("compile", False)]
    session = Session(Request.of([*pairs, ("exploration", "on_policy")]).setup(), 0)
    with compiling(False):
        for move in moves:
            session.step(move)
    return session


def rows(session):
    return session.agent.memory.cells[1 : session.agent.index.size].tolist()


def test_monte_carlo_on_paper():
    # The returns are 1 + 0.5 × 4 = 3, 2 + 0.5 × 4 = 4, and 4. The first room is visited twice.
    assert rows(after([0] * 3, name="monte_carlo", alpha=None)) == [[3, 0], [4, 0]]
    assert rows(after([0] * 3, name="monte_carlo", alpha=None, first_visit=False)) == [[3.5, 0], [4, 0]]
    assert rows(after([0] * 6, name="monte_carlo", alpha=0.5)) == [[2.25, 0], [3, 0]]
    assert rows(after([0, 0, 1], name="monte_carlo", alpha=1)) == [[3, 4], [4, 0]]
    assert rows(after([0, 0], Script(max_steps=2), name="monte_carlo", alpha=1, initial=8)) == [[4, 8], [6, 8]]


@given(st.lists(st.integers(-9, 9), min_size=1, max_size=9), st.integers(1, 10))
def test_an_n_step_target_adds_n_rewards_and_then_a_value(scores, n):
    game = Script(rooms=list(range(len(scores))), scores=scores)
    found = rows(after([0] * len(scores), game, name="n_step_sarsa", n=n, alpha=1, initial=16))
    for first, (value, _) in enumerate(found):
        rewards = sum(score * 0.5**later for later, score in enumerate(scores[first : first + n]))
        assert value == rewards + 0.5**n * 16 * (first + n < len(scores))


def test_one_step_sarsa_is_sarsa():
    one, usual = (
        train(f"game=cliff steps=2000 evaluate_every=0 learner={name}")
        for name in ("n_step_sarsa learner.n=1", "sarsa")
    )
    assert table_of(one).tobytes() == table_of(usual).tobytes()


def test_policy_gradients_on_paper():
    game = Script(rooms=[0, 1], scores=[1, 4])  # the returns are 3 and 4, and π is ½ at first
    session = after([0, 1], game, name="reinforce", alpha=1, beta=0.5)
    assert rows(session) == [[1.5, -1.5], [-2, 2]] and session.agent.memory.critic.cells[1:3, 0].tolist() == [1.5, 2]
    other = 1 / (1 + math.exp(3))
    for baseline, error in ((True, 1.5), (False, 3)):
        session = after([0, 1] * 2, game, name="reinforce", alpha=1, beta=0.5, baseline=baseline)
        assert rows(session)[0] == pytest.approx([1.5 + error * other, -1.5 - error * other])
    # δ is 1 and 4, and then 1 + 0.5 × 2 − 0.5.
    session, other = after([0, 1, 0], game, name="actor_critic", alpha=1, beta=0.5), 1 / (1 + math.e)
    assert np.ravel(rows(session)) == pytest.approx([0.5 + 1.5 * other, -0.5 - 1.5 * other, -2, 2])


def test_the_testbed():
    sweep = rlkit.sweep(experiment="bandit_testbed", seeds=500).table()
    assert sweep["exploration.epsilon"] == [0.1, 0.01, 0]
    assert sweep["training_return"] == pytest.approx([1.37, 1.32, 1.02], abs=0.08)
    assert sweep["training_best_arm_share"] == pytest.approx([0.80, 0.59, 0.34], abs=0.06)


def test_a_bandit_is_graded_exactly_on_its_own_arms():
    run = train("game=bandit learner=random seeds=3")
    for each in run.runs:
        arms = rlkit.make("game", game="bandit", seed=each["seed"]).drawn
        assert each["metrics"]["exact"] and each["metrics"]["best_arm_share"] == pytest.approx(0.1)
        assert (each["metrics"]["return"], each["metrics"]["optimal_return"]) == pytest.approx(
            (arms.mean(), arms.max())
        )


@pytest.mark.parametrize(("listed", "is_exact"), [(1.0, True), (1.2, False)])
def test_a_listed_mean_score_is_compared_with_real_play(listed, is_exact):
    class Noisy(Script):
        noisy_scores = True

        def step(self, state, move, rng):
            return state, move + rng.normal(), True

        def outcomes(self, state, move, rng):
            return [(1.0, state, move * listed, True)]

    assert rlkit.train(game=Noisy, learner="random", grade_episodes=10).metrics["exact"] == is_exact


@pytest.mark.parametrize(
    ("learner", "alpha", "error"),
    [("qtable", 0.05, 0.035), ("qtable", 0.1, 0.056), ("monte_carlo", 0.01, 0.097), ("monte_carlo", 0.03, 0.097)],
)
def test_the_random_walk(learner, alpha, error):
    run = train(f"experiment=random_walk learner={learner} learner.alpha={alpha} evaluate_episodes=50")
    assert np.mean(over_seeds(run, "value_error")) == pytest.approx(error, rel=0.15)
    assert run.curves["episodes"][:3].tolist() == [0, 50, 100]
    assert run.curves["value_error"][0] == pytest.approx(math.sqrt(np.mean((np.arange(1, 6) / 6 - 0.5) ** 2)))


def test_the_error_of_values_in_other_games():
    run = train("game=nim game.heaps=[1,2] gamma=0.5 steps=0")
    # From 1,2 it wins in three moves; from 1,1 it loses in two; and from 0,2, 0,1 and 1,0 it wins at once.
    assert run.metrics["value_error"] == pytest.approx(math.sqrt((0.25**2 + 0.5**2 + 3) / 5))
    assert train("game=nim game.heaps=[1,2] gamma=0.5 steps=500").metrics["value_error"] == 0
    for words in ("opponent=random", "learner=minimax", "learner=trace_net", "game=breakout reward=touches"):
        assert "value_error" not in train(f"{words} steps=1").metrics


def corridor_return(right):
    return -2 * (2 - right) / (right * (1 - right))


def test_a_policy_is_graded_played_and_shown_by_its_chances(cli):
    cli("game=corridor", "steps=0", f"learner.lean={math.log(0.414 / 0.586)}", "out=run")
    run = rlkit.load("run")
    assert run.metrics["return"] == pytest.approx(corridor_return(0.586)) == pytest.approx(-11.657, abs=1e-3)
    assert run.chances("0") == pytest.approx({"left": 0.414, "right": 0.586})
    assert np.mean([run.act("0") for _ in range(2000)]) == pytest.approx(0.586, abs=0.04)
    cli("resume", "run", "steps=1")
    assert rlkit.load("run").table()["right"] == [pytest.approx(0.586)]
    for command in ("inspect", "watch", "explain"):
        shown = cli(command, "run").out
        assert "58.6%" in shown and "chance" in shown and " value " not in shown.replace("The values", "")
    assert "learns chances" in cli("watch", "run", "search=mcts").err


def test_an_optimum_that_the_agent_cannot_reach_is_no_goal(cli):
    assert train("game=corridor learner=qtable steps=100").result["goal"] == {"return": -11.8}
    outcome = cli("game=cliff", "encoder=bins", "encoder.bins=1", "steps=100", "out=blind")
    assert "goal:" not in outcome.out and "tell all states apart" in outcome.out
    assert train("game=cliff steps=100").result["goal"] == {"return": pytest.approx(-13.39)}


def test_reinforce_finds_the_corridors_best_chance():
    assert median(train("game=corridor seeds=11 steps=2e5 evaluate_every=0"), "return") > -11.75
    assert (
        median(train("experiment=short_corridor learner.baseline=true learner.alpha=0.00195 seeds=21"), "return")
        > -11.9
    )


def test_blackjack(cli):
    best = train("game=blackjack learner=value_iteration")
    assert best.metrics["exact"] and best.metrics["return"] == pytest.approx(-0.043113, abs=1e-6)
    assert [best.act(hand) for hand in ("12,3,0", "12,4,0", "16,6,0", "16,7,0", "18,8,1", "18,9,1")] == [
        1,
        0,
        0,
        1,
        0,
        1,
    ]
    assert median(train("game=blackjack learner=monte_carlo seeds=3 evaluate_every=0 out=run"), "return") >= -0.046
    assert cli("report", "run").status == 0
    page = Path("run/report.html").read_text("utf-8")
    assert "Moves, usable ace 1" in page and page.count(">hit</td>") + page.count(">stick</td>") == 200


@pytest.mark.parametrize("learner", ["monte_carlo", "n_step_sarsa", "reinforce", "actor_critic"])
def test_each_learner_arrives_in_the_gridworlds(learner):
    for game in ("cliff", "windy", "maze"):
        assert median(train(f"learner={learner} seeds=3 evaluate_every=0", game=as_maze(game)), "arrival_rate") > 0.999


@pytest.mark.parametrize("learner", ["monte_carlo", "n_step_sarsa", "reinforce", "actor_critic"])
def test_each_learner_learns_with_tiles_in_self_play(learner):
    run = train(f"game=nim game.heaps=[1,2] learner={learner} encoder=tiles encoder.tilings=2 steps=1000 seeds=3")
    assert median(run, "optimal_moves") > 0.95


def test_episodes_are_logged_in_blocks():
    single, blocks = (train(f"game=cliff episodes=25 log_episodes=30 log_block={size}").episodes for size in (1, 10))
    assert blocks["episode"].tolist() == [10, 20]
    assert blocks["return"] == pytest.approx(single["return"][:20].reshape(2, 10).mean(axis=1))
    with pytest.raises(rlkit.BadInput, match="times log_block"):
        train("log_episodes=25 log_block=10")


def test_states_that_look_alike_do_not_matter_if_another_best_way_avoids_them():
    class TwoWays(rlkit.Game):
        """From room 0, move 0 leads through the lit room 1, and move 1 through rooms 2 and 3, which look alike."""

        move_count, observation, lit = 2, (rlkit.Number("look", 0, 2),), 1.0

        def start(self, rng):
            return 0

        def observe(self, room):
            return (min(room, 2),)

        def step(self, room, move, rng):
            if room == 0 or (room, move) == (2, 0):
                return (1 + move, 0, 3)[room], 0.0, False
            return room, self.lit * move if room == 1 else float(room == 3 and move), True

    assert rlkit.train(game=TwoWays, steps=0).result["goal"]
    assert not rlkit.train(game=type("Dim", (TwoWays,), {"lit": 0.5}), steps=0).result["goal"]


def test_a_game_without_a_choice_is_ranked_by_the_least_error():
    table = rlkit.sweep("game=random_walk", "learner.alpha=0.9,0.05", steps=1000, seeds=3).table()
    assert table["learner.alpha"] == [0.05, 0.9] and table["score"] == ["value_error"] * 2
