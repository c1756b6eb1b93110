"""A learner with a policy of its own, a game that is drawn for each seed, and no side channels."""

import math
from dataclasses import dataclass

import numpy as np
import pytest
from helpers import median, over_seeds
from hypothesis import given
from hypothesis import strategies as st

import rlkit
from rlkit.display.move_values import move_values_in
from rlkit.display.playback import frames
from rlkit.runs.trainer import resume_run
from rlkit_plugins.learners.trace_net import TraceNet


@rlkit.compiled
class Corridor(rlkit.Game):
    """Sutton and Barto's example 13.1: three cells that look alike, and the middle one swaps left and right."""

    move_count, observation = 2, (rlkit.Number("nothing", 0, 0),)

    def start(self, rng):
        return (0,)

    def step(self, state, move, rng):
        cell = max(state[0] + (2 * move - 1) * (-1 if state[0] == 1 else 1), 0)
        return (cell,), -1.0, cell == 3

    def observe(self, state):
        return (0,)


@dataclass(frozen=True)
class Coin(rlkit.Learner):
    trains = False
    right: float = 0.59
    total: float = 1.0

    def chances(self, memory, view, values, out):
        out[:] = self.total - self.right, self.right


def test_a_policy_is_graded_played_and_shown_by_its_chances():
    run = rlkit.train(game=Corridor, learner=Coin, compile=False)
    assert run.metrics["exact"] and run.metrics["return"] == pytest.approx(-2 * (2 - 0.59) / (0.59 * 0.41))
    assert [(each.chance, each.is_best) for each in move_values_in(run.agent, (0,)).options][1] == (0.59, True)
    moves = [frame.move for frame in frames(run.agent, 0, 200, 100) if frame.move is not None]
    assert np.mean(moves) == pytest.approx(0.59, abs=0.04)
    sampled = rlkit.train(game=type("Unlisted", (Corridor,), {"finite": False}), learner=Coin, grade_episodes=1000)
    assert sampled.metrics["return"] == pytest.approx(run.metrics["return"], abs=1)


def test_chances_must_add_up():
    with pytest.raises(rlkit.BadInput, match="add up to 1"):
        rlkit.train(game=Corridor, learner=Coin(total=2), compile=False)


@given(st.integers(0, 2**32), st.lists(st.booleans(), min_size=1, max_size=9).filter(any))
def test_drawing_among_ties_is_picking_the_highest(seed, ties):
    values = np.array(ties, float)
    assert rlkit.pick(values / values.sum(), rlkit.Random(seed)) == rlkit.pick_highest(values, rlkit.Random(seed))


@rlkit.compiled
class Reinforce(rlkit.Learner):
    def new_memory(self, rng):
        return rlkit.Table(self.game.move_count), rlkit.Trajectory(self, views=True)

    def values(self, memory, view, out):
        memory[0].read(view, out)

    def chances(self, memory, view, values, out):
        out[1] = 1 / (1 + math.exp(values[0] - values[1]))
        out[0] = 1 - out[1]

    def learn(self, memory, step):
        (preferences, episode), total, values, chances = memory, 0.0, np.zeros(2), np.zeros(2)
        episode.add(step)
        for back in range(episode.length if step.last else 0):
            place = episode.place(back)
            total, view = episode.rewards[place] + episode.discounts[place] * total, episode.before(place)
            preferences.read(view, values)
            self.chances(memory, view, values, chances)
            for column in view.columns:
                slope = float(column == episode.columns[place]) - chances[column]
                preferences.add(view.rows, column, 2**-14 * total * slope)
        episode.length *= not step.last


@rlkit.compiled
class OnPolicy(rlkit.Exploration):
    on_policy = True

    def choose(self, memory, view, values, progress, rng):
        return rlkit.pick(values, rng)


def test_reinforce_needs_no_special_case():
    plugins = {"game": Corridor, "learner": Reinforce, "exploration": OnPolicy}
    run = rlkit.train(**plugins, gamma=1, steps=300_000, seeds=5, evaluate_every=0)
    assert run.result["compiled"] and -11.8 < median(run, "return") <= -6 - 4 * 2**0.5  # a fair coin gets −12


class Bandit(rlkit.Game):
    move_count, observation = 3, (rlkit.Number("nothing", 0, 0),)

    def draw_once(self, rng):
        return np.array([rng.random() for _ in range(3)])

    def start(self, rng):
        return (0,)

    def step(self, state, move, rng):
        return state, self.drawn[move], True


def test_each_seed_is_trained_graded_and_opened_on_its_own_arms(tmp_path):
    settings = {"game": Bandit, "learner.alpha": 1, "decay_steps": 200, "evaluate_every": 0}
    run = rlkit.train(**settings, steps=200, seeds=4, out=tmp_path)
    assert over_seeds(run, "regret") == [0] * 4 and len(set(over_seeds(run, "return"))) == 4
    assert "4 of 4 seeds reach their goal" in run._repr_html_()
    resume_run(tmp_path, {"game": Bandit, "steps": 300})
    loaded, arms = rlkit.load(tmp_path, game=Bandit, seed=2), rlkit.make("game", game=Bandit, seed=2).drawn
    assert [each.value for each in move_values_in(loaded.agent, (0,)).options] == pytest.approx(arms)
    assert loaded.metrics["return"] == pytest.approx(arms.max())


def test_check_finds_a_learner_that_reads_what_values_left():
    class Thrifty(TraceNet):
        def learn(self, net, step):
            net.weights[:, step.column] += 0.01 * net._inputs

    with pytest.raises(AssertionError, match="left behind"):
        rlkit.check(Thrifty)


def test_int_and_float_convert_as_in_python():
    @rlkit.kernel
    def difference(numbers, out):
        out[0] = int(numbers[0]) - int(numbers[1]) + float(numbers[0] < numbers[1])

    difference(np.array([1, 5], np.uint32), out := np.zeros(1))
    assert out[0] == -3
