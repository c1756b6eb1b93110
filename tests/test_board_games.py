import functools

import numpy as np
import pytest
from helpers import all_positions, median, over_seeds, table_of, train

import rlkit


@pytest.mark.parametrize(
    "words",
    [
        "game=nim gamma=0.5", "game=nim game.misere=true", "game=nim game.heaps=[2,5,6,7]", "game=tictactoe",
        "game=nim game.heaps=[1,1,1,1,1,1,1,1,1,1]", "game=nim game.heaps=[299] game.max_take=2",
    ],
)  # fmt: skip
def test_defaults_end_perfect_for_each_of_100_seeds(words):
    assert over_seeds(train(words, seeds=100, evaluate_every=0), "optimal_moves") == [1.0] * 100


@pytest.mark.parametrize("game", ["nim", "tictactoe"])
def test_oneshot_never_gets_there(game):
    assert (
        max(over_seeds(rlkit.train(game=game, learner="oneshot", seeds=20, evaluate_every=0), "optimal_moves")) < 0.95
    )


@pytest.mark.parametrize("seed", range(10))
def test_the_lessons_two_positions(seed):
    run = rlkit.train(game="tictactoe", gamma=0.5, seed=seed)
    replies = run.values("100-000-000")
    assert replies.pop("4") == 0
    assert len(replies) == 7 and max(replies.values()) < 0
    assert run.values("120-200-101").keys() == {"2", "4", "5", "7"} and max(run.values("120-200-101").values()) < 0


@pytest.mark.parametrize("words", ["learner=qtable", "learner=minimax", "encoder=symmetric", "learner=value_iteration"])
def test_both_seats_hear_of_wins_and_losses(words):
    run = train(f"game=tictactoe gamma=1 {words}")
    assert run.values("xx.-.o.-...") == {"2": 0} | dict.fromkeys("35678", -1)
    assert run.values("xx.-oo.-...") == {"2": 1, "5": 0} | dict.fromkeys("678", -1)
    assert run.metrics["optimal_moves"] == 1


def test_nim_values_shrink_by_gamma_with_each_move():
    assert rlkit.train(game="nim", gamma=0.5).values("0,1,2") == {"b1": -0.5, "c1": 0.25, "c2": -0.5}


def test_exact_grades_of_minimax_and_random_are_the_known_ones():
    perfect, blind = (rlkit.train(game="tictactoe", learner=name).metrics for name in ("minimax", "random"))
    assert perfect["wins_vs_random"] == pytest.approx((0.96781 + 0.77748) / 2, abs=1e-5)
    assert (perfect["unbeatable"], perfect["losses_vs_minimax"], perfect["exact"]) == (True, 0, True)
    assert blind["wins_vs_random"] == pytest.approx((737 / 1260 + 121 / 420) / 2)
    assert (blind["return"], blind["unbeatable"]) == (pytest.approx(0), False)
    assert blind["losses_vs_minimax"] == pytest.approx(perfect["wins_vs_random"])


def negamax(game, state, depth):
    """Each move's value, with no pruning and no table."""
    results = [game.step(state, move, None) for move in game.moves(state)]
    return [
        score if over else score - (max(negamax(game, after, depth - 1)) if depth > 1 else game.estimate(after))
        for after, score, over in results
    ]


def test_minimax_agrees_with_a_search_that_prunes_nothing():
    run = train("game=connect4 learner=minimax learner.depth=4 grade_episodes=2 rival=null")
    game, rng = run.setup.game, np.random.default_rng(0)
    for length in range(12):
        moves = ",".join(map(str, rng.permutation(np.repeat(range(7), 2))[:length]))
        assert list(run.values(moves).values()) == pytest.approx(negamax(game, game.parse(moves), 4), abs=1e-8)


def test_minimax_prefers_the_sooner_of_two_wins():
    run = train("game=connect4 learner=minimax learner.depth=4 grade_episodes=2 rival=null")
    values = run.values("3,3,2,2,4,0")  # X wins at once with 1 or 5, and two moves later with 6
    assert values["1"] == values["5"] == 1 > values["6"] == pytest.approx(1)


def test_optimal_moves_of_a_half_trained_agent_counted_by_hand():
    run = rlkit.train(game="nim", steps=1500)
    game, right = run.setup.game, {}
    for state in all_positions(game):
        values = run.values(",".join(map(str, game.observe(state))))
        sums = [
            functools.reduce(np.bitwise_xor, game.observe(game.step(state, move, None)[0]))
            for move in game.moves(state)
        ]
        chosen = [total for total, value in zip(sums, values.values()) if value == max(values.values())]
        right[game.key(state)] = all(sums) or not any(chosen)
    assert 0.3 < run.metrics["optimal_moves"] == sum(right.values()) / 119 < 1


def test_connect_four_on_four_by_four_becomes_optimal_everywhere_given_restarts():
    words = "game=connect4 game.width=4 game.height=4 seeds=2 evaluate_every=0"
    assert over_seeds(train(words), "optimal_moves") == [1, 1]
    assert max(over_seeds(train(words, restarts=0, steps=5e6), "optimal_moves")) < 0.99


def test_a_game_too_large_to_solve_is_sampled_and_says_so(cli):
    outcome = cli("game=nim", "game.heaps=[200,200,200]", "steps=1000", "rival=null", "out=run")
    assert "too large" in outcome.out and "sampled" in outcome.out
    assert rlkit.load("run").metrics.keys() == {"return", "wins_vs_random", "losses_vs_random", "exact"}


def test_mcts_beats_random_at_connect_four():
    assert median(train("game=connect4 learner=mcts seeds=5 rival=null"), "return") >= 0.9


def test_against_a_fixed_opponent_it_learns_to_exploit_from_both_seats():
    run = train("game=tictactoe opponent=random seeds=10")
    assert median(run, "return") > 0.92  # minimax gets 0.873, and one seat alone could give 0.5 at most


@pytest.mark.parametrize("words", ["game=nim", "game=tictactoe opponent=random", "game=mouse", "game=breakout"])
def test_plain_python_and_any_amount_of_grading_give_the_same_agent(words):
    runs = [
        train(f"{words} steps=3000 grade_episodes=1 {more}")
        for more in ("evaluate_every=0", "evaluate_every=7", "evaluate_every=0 compile=false")
    ]
    learned = [run.agent.memory.weights if "mouse" in words else table_of(run) for run in runs]
    assert learned[0].any() and learned[0].tobytes() == learned[1].tobytes() == learned[2].tobytes()
    assert [run.result["compiled"] for run in runs] == [True, True, False]
    assert runs[0].metrics == runs[1].metrics == runs[2].metrics


def test_the_first_budget_reached_ends_the_run():
    assert train("episodes=40").runs[0]["episodes"] == 40
    assert train("episodes=40 steps=10").runs[0]["steps"] == 10
    assert train("episodes=0").runs[0]["steps"] == 0


def test_a_table_grows_with_the_states_seen_and_starts_at_the_initial_value():
    run = train("game=connect4 learner=qtable steps=20000 learner.initial=3 rival=null grade_episodes=2")
    assert 5000 < run.runs[0]["states"] <= 20_001
    assert set(run.values("0,0,0,0,0,0,1,1,1,1,1,1,6,6,6,6,6,6").values()) == {3}


def test_overtime_ends_at_the_same_step_however_often_it_is_graded():
    runs = [train("steps=100 overtime=1e6", evaluate_every=every).runs[0] for every in (None, 0, 777)]
    assert 100 < runs[0]["steps"] == runs[1]["steps"] == runs[2]["steps"] < 50_000
    assert runs[1]["metrics"]["optimal_moves"] == 1
