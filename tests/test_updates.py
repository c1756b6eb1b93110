"""Single updates and choices, against numbers that can be worked out on paper."""

import math

import numpy as np
import pytest
from helpers import view_of

import rlkit
from rlkit.compiler.choice import compiling
from rlkit.play.agent import at_random
from rlkit.training.policy import Policy
from rlkit.training.rows import tables_in
from rlkit_plugins.learners import network, replay


def fresh(learner, words=""):
    made = rlkit.make("learner", f"learner={learner}", "game=breakout", *words.split())
    memory = made.new_memory(rlkit.Random(0))
    for table in tables_in(memory):
        table.resize(8, 1)
    return made, memory


def policy_of(words):
    policy = Policy(rlkit.make("exploration", "game=breakout", *words.split()), rlkit.Random(0))
    for table in tables_in(policy.memory):
        table.resize(8, 1)
    return policy


def step(row, column, reward, after=None, legal=(0, 1, 2), discount=0.5, last=False, player=0, policy=None, state=None):
    over = after is None
    before, after = view_of((row,), (0, 1, 2), player, state), view_of((after or row,), () if over else legal)
    return rlkit.Step(
        before, column, column, reward, reward, after, 0.0 if over else discount, over, last or over, 0.0,
        np.array([0.5, -0.25, 0.0]), policy or policy_of("exploration=greedy"), rlkit.Random(0),
    )  # fmt: skip


def test_qtable_follows_the_lessons_formula():
    learner, q = fresh("qtable", "learner.alpha=0.75")
    q.cells[1:3] = [[0, 2, 0], [4, 8, -1]]
    learner.learn(q, step(1, 1, 1.0, after=2))
    assert q.cells[1].tolist() == [0, 2 + 0.75 * (1 + 0.5 * 8 - 2), 0]


def test_the_maximum_leaves_out_illegal_moves():
    learner, q = fresh("qtable", "learner.alpha=1")
    q.cells[2] = [5, -1, -2]
    learner.learn(q, step(1, 0, 0.0, after=2, legal=(1, 2), discount=1.0))
    assert q.cells[1, 0] == -1


def test_oneshot_rates_the_last_move_of_winner_and_loser_alone():
    learner, q = fresh("oneshot", "learner.alpha=0.75")
    for each in (step(1, 0, 0.0, 2), step(2, 1, 0.0, 3, player=1), step(3, 2, 1.0), step(4, 0, 1.0)):
        learner.learn(q, each)
    assert q.cells[1:5].tolist() == [[0, 0, 0], [0, -0.75, 0], [0, 0, 0.75], [0.75, 0, 0]]


def test_sarsa_uses_the_move_that_is_played():
    learner, q = fresh("sarsa", "learner.alpha=0.5")
    q.cells[2] = [8, 4, 0]
    learner.learn(q, step(1, 0, 1.0, after=2))
    learner.learn(q, step(2, 1, 2.0))
    assert (q.cells[1, 0], q.cells[2, 1]) == (0.5 * (1 + 0.5 * 4), 4 + 0.5 * (2 - 4))


def test_expected_sarsa_averages_over_the_exploration():
    learner, q = fresh("expected_sarsa", "learner.alpha=1")
    q.cells[2] = [9, 3, 0]
    learner.learn(q, step(1, 0, 1.0, after=2, policy=policy_of("exploration=epsilon_greedy exploration.epsilon=0.3")))
    assert q.cells[1, 0] == pytest.approx(1 + 0.5 * (0.8 * 9 + 0.1 * 3))


def test_double_q_picks_with_one_table_and_values_with_the_other():
    learner, q = fresh("double_q", "learner.alpha=1")
    q.both.cells[2, :3], q.both.cells[2, 3:] = [9, 2, 0], [4, 8, 0]
    learner.learn(q, step(1, 0, 0.0, after=2))
    assert (*q.both.cells[1, ::3], q.cells[1, 0]) in [(0.5 * 4, 0, 1), (0, 0.5 * 2, 0.5)]


def test_q_lambda_passes_errors_back_but_not_into_the_next_episode():
    learner, q = fresh("q_lambda", "learner.alpha=1 learner.trace_decay=0.5")
    for each in (step(1, 0, 0.0, 2), step(2, 0, 0.0, 3), step(3, 0, 16.0), step(4, 0, 8.0)):
        learner.learn(q, each)
    assert q.cells[1:5, 0].tolist() == [1, 4, 16, 8]


def test_q_lambda_cuts_its_trace_at_an_exploring_move():
    learner, q = fresh("q_lambda", "learner.alpha=1")
    q.cells[2, 1] = -1
    learner.learn(q, step(1, 0, 0.0, 2))
    learner.learn(q, step(2, 1, 5.0))
    assert (q.cells[1, 0], q.cells[2, 1]) == (0, 5)


def test_dyna_q_carries_a_reward_back_without_playing_again():
    learner, q = fresh("dyna_q", "learner.alpha=1 learner.planning=50")
    for each in (step(1, 0, 0.0, 2), step(2, 1, 0.0, 3), step(3, 2, 8.0)):
        learner.learn(q, each)
    assert q.cells[1:4].tolist() == [[2, 0, 0], [0, 4, 0], [0, 0, 8]]


def test_the_mouses_rule_with_the_articles_constants():
    learner = rlkit.make("learner", game="mouse")
    net, state = learner.new_memory(None), learner.game.parse("20,45,0")
    inputs = np.zeros(4)
    learner.encoder.features(state, inputs)
    green, _, red, _ = np.tanh(learner.game.light(state))
    assert inputs == pytest.approx(np.tanh([0.5 * green, -0.5 * green, 0.5 * red, -0.5 * red]))
    for reward in (0.0, -1.0):
        learner.values(net, view_of(columns=(0, 1), state=state), np.zeros(2))
        learner.learn(net, step(1, 0, reward, after=1, state=state))
    assert net.weights == pytest.approx(-0.01 * (1 + 0.9) * np.outer(inputs, [0.5, -0.25]))
    learner.learn(net, step(1, 0, 1e6, after=1, last=True, state=state))
    assert np.abs(net.weights).tolist() == [[0.5, 0.5]] * 4
    assert not net.traces.any()


@pytest.mark.parametrize(("width", "depth"), [(5, 1), (7, 3), (115, 2)])
def test_the_nets_gradient_agrees_with_finite_differences(width, depth):
    layers, gradient = (network.zero_layers(3, width, depth, 2, np.float64) for _ in range(2))
    network.randomise(layers, rlkit.Random(1), 3)
    inputs, work = np.array([0.3, 0.0, -0.8]), network.Pass(layers, 3)

    def output():
        units = inputs
        for weights in (layers.hidden, *layers.middle.reshape(-1, width + 1, width)):
            units = np.maximum(np.append(units, 1) @ weights, 0)
        return (units @ layers.output.T + layers.bias)[0, 1]

    for mode in (False, True):
        with compiling(mode):
            network.weigh(work, 0, layers.hidden, 0, inputs)
            network.forward(layers, work)
            assert network.output_of(layers, work, 1) == pytest.approx(output())
            network.backward(layers, work, 1, 1.0, 1.0, gradient)
    assert gradient.hidden.any()
    for weights, slopes in zip(layers, gradient):
        for place in list(np.ndindex(weights.shape))[:: 1 + weights.size // 200]:
            before = output()
            weights[place] += 1e-6
            assert slopes[place] == pytest.approx(2 * (output() - before) / 1e-6, abs=1e-5)
            weights[place] -= 1e-6


def test_a_stretch_of_replayed_steps_ends_where_the_next_does_not_follow():
    steps = replay.Replay(4, 1, 1)
    steps.count, steps.reward[:], steps.discount[:] = 6, [1, 2, 4, 8], [0.5, 0.5, -0.5, 0.5]  # the latest is at 1
    steps.follows[:] = True
    assert steps.stretch(2, 1) == (2, 4, -0.5)
    assert steps.stretch(2, 3) == (0, 4 - 0.5 * 8 - 0.25 * 1, -0.125)
    assert steps.stretch(0, 3) == (1, 1 + 0.5 * 2, 0.25)  # the oldest step is not what came next
    steps.follows[0] = False
    assert steps.stretch(2, 3) == (3, 4 - 0.5 * 8, -0.25)


def test_inputs_are_standardised_unless_they_are_only_zeros_and_ones():
    scaling, out = replay.Scaling(3), np.zeros(3, np.float32)
    for inputs in ([1, 1000, 7], [0, 3000, 7]):
        scaling.add(np.array(inputs, np.float32))
    with compiling(False):
        replay.scale(scaling, np.array([1, 4000, 7], np.float32), out)
        assert out.tolist() == pytest.approx([1, 2, 0])
        replay.scale(scaling, np.array([0, -1e9, 7], np.float32), out)
        assert out.tolist() == [0, -10, 0]


def test_adams_first_step_has_the_size_of_the_rate():
    weights, gradient = np.zeros((1, 2), np.float32), np.array([[5, -0.01]], np.float32)
    with compiling(False):
        network.adam(weights, gradient, np.zeros_like(weights), np.zeros_like(weights), 0.1, 1)
    assert weights[0] == pytest.approx([-0.1, 0.1], rel=1e-3)


def shares(words, values, draws=6000):
    policy, view = policy_of(words), view_of(columns=range(len(values)))
    agent = at_random(policy.exploration.game)
    choices = [policy.choose(agent, view, np.array(values, float), 0.0) for _ in range(draws)]
    return (np.bincount(choices, minlength=len(values)) / draws).tolist()


@pytest.mark.parametrize(
    ("words", "values", "expected"),
    [
        ("exploration=greedy", [1, 0, 1], [0.5, 0, 0.5]),
        ("exploration=epsilon_greedy exploration.epsilon=0.3", [1, 0, 1], [0.45, 0.1, 0.45]),
        ("exploration=softmax exploration.temperature=1", [1000, 999], [0.731, 0.269]),
        ("exploration=least_tried exploration.epsilon=1", [9, 0, 1], [1 / 3] * 3),
        ("exploration=noise", [0.05, 0, -1], [7 / 8, 1 / 8, 0]),
    ],
)
def test_explorations_choose_with_the_right_chances(words, values, expected):
    assert shares(words, values) == pytest.approx(expected, abs=0.02)


def test_ucb_adds_the_books_bonus():
    policy, merits = policy_of("exploration=ucb exploration.c=2"), np.zeros(3)
    policy.memory.cells[1] = [8, 2, 0]
    policy.exploration.rate(policy.memory, view_of(columns=(0, 1, 2)), np.array([1.0, 0, 0]), merits)
    assert merits == pytest.approx([1 + 2 * math.sqrt(math.log(10) / 8), 2 * math.sqrt(math.log(10) / 2), math.inf])


def test_a_schedule_runs_across_episodes():
    chances = []

    class Watched(type(rlkit.make("exploration", exploration="epsilon_greedy"))):
        def chance(self, progress):
            chances.append(super().chance(progress))
            return chances[-1]

    rlkit.train(exploration=Watched(epsilon=1, final_epsilon=0, decay=1), steps=100)
    assert (len(chances), chances[0], chances[50]) == (100, 1, 0.5)
