"""A session, driven from outside."""

import pytest
from helpers import table_of, train

import rlkit
from rlkit.compiler import cache
from rlkit.config.request import Request
from rlkit.training.graded_session import GradedSession
from rlkit.training.session import Session

LANE = {"game": "maze", "game.map": "S.G", "gamma": 0.5, "learner.alpha": 0.5, "exploration": "greedy"}
RIGHT = 1


def session_of(settings, kind=Session):
    return kind(Request.of(list(settings.items())).setup(), 0)


@pytest.mark.parametrize("opponent", ["self", "random"])
def test_any_mix_of_steps_and_episodes_is_the_same_training(opponent):
    session = session_of({"opponent": opponent, "steps": 900})
    session.advance(episodes=7)
    assert session.loop.episodes == 7 and not session.loop.playing
    for _ in range(50):
        session.step()
    session.advance(900 - session.loop.steps)
    assert table_of(session).tolist() == table_of(train(f"opponent={opponent} steps=900")).tolist()


def test_a_move_from_outside_is_learned_and_told():
    session = session_of(LANE)
    first, second = session.step(RIGHT), session.step(RIGHT, learn=False)
    assert (first.step.reward, first.values[RIGHT], first.new_values[RIGHT]) == (-1, 0, -0.5)
    assert first.cells == [(1, RIGHT, 0, -0.5)] and second.step.over and second.cells == []
    with pytest.raises(rlkit.BadInput, match="not legal"):
        session.step(9)
    assert (session.loop.steps, session.loop.episodes) == (2, 1)


def test_a_number_changes_at_once_without_compiling():
    session = session_of({"game": "maze", "game.map": "S.G"})
    session.advance(3)
    compiled, before = len(cache.known), table_of(session).copy()
    for key in ("learner.alpha", "exploration.epsilon", "gamma"):
        session.change(key, 0)
    session.advance(500)
    assert len(cache.known) == compiled and table_of(session)[: len(before)].tolist() == before.tolist()
    for key, value, cause in [("learner.alpha", 2, "from 0 to 1"), ("steps", 5, "cannot be changed")]:
        with pytest.raises(rlkit.BadInput, match=cause):
            session.change(key, value)


def test_steering_is_saved_and_reported():
    steered, restored = session_of(LANE), session_of(LANE | {"steps": 10}, GradedSession)
    steered.step(RIGHT)
    steered.change("learner.alpha", 0.25)
    restored.restore(steered.snapshot())
    assert restored.step(RIGHT).new_values[RIGHT] == -0.25
    while restored.work():
        pass
    assert restored.result()["run"]["steered"] == [[0, "move", 1], [1, "learner.alpha", 0.25], [1, "move", 1]]


def test_a_step_without_learning_cuts_the_trajectory():
    session = session_of(LANE | {"learner": "sarsa"})
    session.step(RIGHT), session.step(RIGHT, learn=False)
    assert session.step(RIGHT).cells == []
