"""The figures of Sutton and Barto, over many seeds."""

import numpy as np
import pytest
from helpers import as_maze, over_seeds, train

import rlkit


def by_episode(run, column):
    return run.episodes[column].reshape(len(run.runs), -1).mean(axis=0)


def test_cliff_walking():
    q, sarsa = (train(f"experiment=cliff_walking learner={name}") for name in ("qtable", "sarsa"))
    assert by_episode(q, "return")[400:].mean() == pytest.approx(-50.3, abs=3)
    assert by_episode(sarsa, "return")[400:].mean() == pytest.approx(-27.5, abs=3)
    assert np.mean(over_seeds(q, "training_return")) == pytest.approx(by_episode(q, "return")[400:].mean())
    assert over_seeds(q, "return") == [-13] * 100
    assert 0.1 < 1 - np.mean(over_seeds(sarsa, "arrival_rate")) < 0.4


def test_windy_gridworld():
    lengths = by_episode(train("experiment=windy_gridworld game.king_moves=false"), "length")
    assert 7000 < lengths[:170].sum() < 9000  # the book's curve reaches 170 episodes at 8,000 steps
    assert 15 < lengths[-20:].mean() < 25


@pytest.mark.parametrize(("planning", "soonest", "latest"), [(0, 18, 35), (5, 4, 8), (50, 2, 4)])
def test_dyna_maze(planning, soonest, latest):
    lengths = by_episode(train(f"experiment=dyna_maze learner.planning={planning}"), "length")
    assert soonest <= 1 + np.argmax(lengths < 30) <= latest


def test_maximisation_bias():
    q, double = (
        by_episode(train(f"experiment=maximisation_bias learner={name} seeds=200 grade_episodes=2"), "left_share")
        for name in ("qtable", "double_q")
    )
    assert q.max() > 0.9 and double.max() < 0.6
    assert 0.05 < double[-50:].mean() < 0.1 < q[-50:].mean()


@pytest.mark.parametrize("learner", ["qtable", "sarsa", "expected_sarsa", "double_q", "q_lambda", "dyna_q"])
def test_each_tabular_learner_reaches_the_goal_in_each_gridworld(learner):
    for name in ("cliff", "windy", "maze"):
        run = rlkit.train(game=as_maze(name), learner=learner, seeds=20, evaluate_every=0)
        assert sum(rate > 0.999 for rate in over_seeds(run, "arrival_rate")) >= 19


def test_value_iteration_gives_the_books_values():
    run = train("game=cliff learner=value_iteration")
    assert run.values("4,1") == {"up": -13, "right": -113, "down": -14, "left": -14}
    assert run.metrics["regret"] == 0
