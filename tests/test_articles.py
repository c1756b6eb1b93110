"""The figures of the two articles, over many seeds."""

import statistics

import numpy as np
import pytest
from helpers import median, over_seeds, train

import rlkit


def successes(run):
    return sum(all(each["metrics"][name] >= least for name, least in run.result["goal"].items()) for each in run.runs)


def goal_steps(run):
    return statistics.median(each["goal_steps"] or np.inf for each in run.runs)


@pytest.mark.parametrize(
    ("game", "goal"),
    [("breakout", {"hit_rate": 0.95}), ("racing", {"laps": 3}), ("mouse", {"green_share": 0.95, "green_rate": 15})],
)
def test_defaults_reach_the_goal(game, goal):
    run = rlkit.train(game=game, seeds=20, evaluate_every=0)
    assert run.result["goal"] == goal and successes(run) >= 19


@pytest.mark.parametrize(
    ("words", "metric", "least"),
    [
        ("game=breakout learner=qnet steps=5e4", "hit_rate", 0.95),
        ("game=breakout learner=trace_net", "hit_rate", 0.9),
    ],
)  # fmt: skip
def test_the_nets_learn(words, metric, least):
    assert median(train(words, seeds=5, evaluate_every=0), metric) >= least


def test_a_diverging_net_stops_with_a_message_and_saves_nothing(cli, tmp_path):
    outcome = cli("game=breakout", "learner=qnet", "learner.rate=1e20", "out=run")
    assert outcome.status == 1 and "diverged" in outcome.err
    assert not list(tmp_path.rglob("*.npz"))


def test_breakouts_baselines():
    assert train("game=breakout learner=random").metrics["hit_rate"] == pytest.approx(0.27, abs=0.01)
    assert train("game=breakout learner=rule").metrics["hit_rate"] == 1


def test_the_lessons_table():
    def cell(words):
        return train(f"experiment=breakout_table seeds=10 learner=qtable reward=outcome {words}")

    assert goal_steps(cell("learner=oneshot encoder=x_difference")) < 1500
    assert median(cell("learner=oneshot encoder=exact"), "hit_rate") == pytest.approx(0.47, abs=0.05)
    assert goal_steps(cell("encoder=x_difference")) < 1000
    shaped, plain = (goal_steps(cell(f"encoder=exact reward={reward}")) for reward in ("x_distance", "outcome"))
    assert 40_000 < shaped < plain < 200_000


def test_an_initial_value_of_one_is_slower_but_gets_there():
    zero, one = (goal_steps(train(f"experiment=initial_value learner.initial={value} seeds=10")) for value in (0, 1))
    assert 1.5 < one / zero < 4


def test_a_wide_paddle_helps_random_nearly_as_much_as_oneshot():
    learned, blind = (
        median(train(f"experiment=wide_paddle game.paddle=13 seeds=5 learner={name}"), "hit_rate")
        for name in ("oneshot", "random")
    )
    assert 0.55 < blind < learned < blind + 0.3


def test_paid_by_touches_it_exploits_the_bug():
    hacked, honest = (
        median(train(f"experiment=reward_hacking reward={name}"), "touches") for name in ("touches", "outcome")
    )
    assert hacked > 25 and honest < 2


def test_rays_drive_an_unseen_track_and_position_does_not():
    rays, position = (
        median(train(f"experiment=racing_transfer grade_on.track=oval encoder={name}"), "laps")
        for name in ("rays", "position")
    )
    assert rays > 4 and position < 0.5


def test_without_noise_the_mouses_weights_stay_zero():
    for seed in range(5):
        assert not train("game=mouse exploration=greedy", seed=seed).agent.memory.weights.any()


def test_without_the_clip_the_mouse_oversteers_and_red_weights_stall():
    run = train("game=mouse learner.clip=inf seeds=20")
    assert median(run, "green_rate") < 1
    green, _, red, _ = np.abs(run.agent.memory.weights[:, 0])
    assert green > 0.8 and red < 0.2


def test_the_mouse_learns_xor_only_with_exclusive_colours():
    def successes(encoder):
        run = train(f"experiment=mouse_xor encoder={encoder} evaluate_every=0")
        figures = zip(*(over_seeds(run, name) for name in ("green_rate", "red_rate", "brown_share")))
        return sum(
            3 * min(green, red) > 5 and brown < 0.1 for green, red, brown in figures
        )  # each shows a third of the time

    # Of 200 seeds, 195 succeed. Which ones fail depends on how the system rounds sines.
    assert successes("eyes") == 0 and successes("exclusive_colours") >= 17
