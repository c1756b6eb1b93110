"""The encoder `patterns`, the learner `value_net`, and random openings."""

import functools
import statistics

import numpy as np
import pytest
from helpers import assert_same_agent, over_seeds, train
from hypothesis import given
from hypothesis import strategies as st
from own_boards import Race, Row, Strip

import rlkit
from rlkit.compiler.choice import compiling
from rlkit.config.request import Request
from rlkit.training.session import Session


def session_of(**settings):
    return Session(Request.of([*({"learner": "value_net", "compile": False} | settings).items()]).setup(), 0)


def value_from_scratch(agent, state):
    """The net's formula, with no rows swapped."""
    learner, net = agent.learner, agent.memory.net
    encoder, seat = learner.encoder, learner.game.player(state)
    cells, sums, first = [*map(int, learner.game.cells(state)), seat], 0.0, 0
    for pattern in encoder.patterns:
        row = first + sum(cells[cell] * encoder.kinds**place for place, cell in enumerate(pattern))
        sums, first = sums + net.layers.hidden[row].astype(float), first + encoder.kinds ** len(pattern)
    drive = np.maximum(sums, 0) @ net.layers.output[seat] + net.layers.bias[0, seat]
    return net.scale * drive / np.sqrt(1 + drive**2)


@pytest.mark.parametrize(("game", "lines", "copies"), [("tictactoe", 8, 8), ("connect4", 69, 2), ("othello", 130, 8)])
def test_the_lines_of_a_board(game, lines, copies):
    encoder = rlkit.make("encoder", game=game, encoder="patterns")
    assert (len(encoder.patterns) - 1, len(encoder.lines.members)) == (lines, copies)


@functools.cache
def untrained(game):
    agent = session_of(game=game, gamma=0.9, **{"learner.hidden": 5}).agent
    agent.memory.net.scale = 2.0
    agent.memory.net.layers.hidden[:] *= 50
    return agent


@given(st.sampled_from(["connect4", "othello", Race]), st.integers(0, 2**32), st.integers(0, 60))
def test_a_moves_value_is_its_score_plus_the_signed_value_after_it(game, seed, length):
    agent, rng = untrained(game), rlkit.Random(seed)
    game = agent.learner.game
    state = game.example
    for _ in range(length):
        after, _, over = game.step(state, (moves := game.moves(state))[rng.below(len(moves))], rng)
        state = state if over else after

    def worth(after, score, over):
        sign = 1 if game.player(after) == game.player(state) else -1
        return score + (0 if over else 0.9 * sign * value_from_scratch(agent, after))

    expected = [
        sum(chance * worth(*rest) for chance, *rest in game.outcomes(state, move, rng)) for move in game.moves(state)
    ]
    with compiling(False):
        assert agent.values_in(state).tolist() == pytest.approx(expected, abs=1e-4)


def targets(moves, **settings):
    """Of one episode with these moves, while V is still 0 everywhere: each board and its target."""
    session, found = session_of(openings=0, **{"game": Row, "learner.trace_decay": 0.5} | settings), []
    learner = session.agent.learner
    vars(learner)["update"] = lambda _brain, board, target, _step: found.append((board[:3].tolist(), target))
    with compiling(False):
        for move in moves:
            session.step(move)
    return found


def test_the_targets_worked_out_on_paper():
    # Every max Q is 1. G = 0.5 × 1 + 0.5 × (score − G′), or just max Q at an exploring move.
    assert targets([1, 1, 1]) == [([2, 2, 0], 1), ([2, 0, 0], 0.5), ([0, 0, 0], 0.75)]
    assert targets([1, 0, 1]) == [([2, 1, 0], 1), ([2, 0, 0], 1), ([0, 0, 0], 0.5)]
    assert targets([1, 1, 1], gamma=0.5)[1:] == [([2, 0, 0], 0.75), ([0, 0, 0], 0.8125)]
    assert targets([1, 1], game=Row(cap=2)) == [([2, 0, 0], 1), ([0, 0, 0], 0.5)]


def test_a_fixed_opponents_positions_get_values_too():
    assert targets([1, 1], opponent="minimax") == [([2, 2, 0], 1), ([2, 0, 0], 0), ([0, 0, 0], 1)]


def test_it_learns_tic_tac_toe():
    run = train("game=tictactoe learner=value_net steps=3e5 seeds=4 evaluate_every=0")
    assert min(over_seeds(run, "optimal_moves")) > 0.96 and all(over_seeds(run, "unbeatable"))


def test_it_learns_a_plain_game_with_dice_extra_turns_and_large_scores(cli):
    @functools.cache
    def true(state, depth=80):
        def worth(after, score, over):
            return score if over or not depth else (1 if after[2] == state[2] else -1) * max(true(after, depth - 1))

        return [sum(chance * worth(*rest) for chance, *rest in game.outcomes(state, move, None)) for move in (0, 1)]

    game, settings = Race(prize=50.0), {"learner": "value_net", "rival": None, "evaluate_every": 0, "grade_episodes": 2}
    run = rlkit.train(game=game, steps=60_000, decay_steps=60_000, out="whole", **settings, **{"learner.rate": 0.05})
    states = [(first, second, seat) for first in range(1, 7) for second in range(1, 7) for seat in (0, 1)]
    errors = [abs(np.subtract(list(run.values(state).values()), true(state))).max() for state in states]
    assert statistics.median(errors) < 5 and np.ptp([true(state) for state in states]) > 80

    rlkit.train(game=game, steps=1003, decay_steps=60_000, out="halves", **settings, **{"learner.rate": 0.05})
    rlkit.resume("halves", game=game, steps=60_000)
    assert rlkit.load("halves", game=game).values((2, 3, 0)) == run.values((2, 3, 0))


def test_connect_four_is_learned_resumed_searched_and_shown(cli):
    words = "game=connect4", "decay_steps=1e6", "evaluate_every=250000"
    outcome = cli(*words, "steps=1e6", "out=whole")
    assert cli(*words, "steps=250000", "out=halves").status == cli("resume", "halves", "steps=1e6").status == 0
    assert_same_agent("whole", "halves")

    run = rlkit.load("whole")
    top, curve = run.own["ladder"][0], run.curves["depth_beaten"]
    assert run.metrics["depth_beaten"] == top["depth"] >= 3 and curve[0] == 0 and curve[-1] == top["depth"]
    assert f"It beats minimax at depth {top['depth']} ({top['wins']} won and {top['losses']} lost of 100" in outcome.out
    assert run.act("3,3,4,4,5,5") in (2, 6) and run.act("0,6,0,6,0") == 0

    table = rlkit.tournament("whole", "whole:search=mcts:search.simulations=100", games=200).table()
    assert table["player"][0] == "whole:search=mcts:search.simulations=100" and table["score_low"][0] > 0.5
    assert "V = " in cli("explain", "whole", "--steps", "45").out
    assert cli("report", "whole").status == 0


@pytest.mark.parametrize(
    ("settings", "learner", "encoder"),
    [
        ({"game": "connect4"}, "value_net", "patterns"),
        ({"game": "othello"}, "value_net", "patterns"),
        ({"game": Strip}, "value_net", "patterns"),
        ({"game": "tictactoe", "encoder": "patterns"}, "value_net", "patterns"),
        ({"game": "tictactoe"}, "qtable", "exact"),
        ({"game": {"name": "connect4", "width": 4, "height": 3}}, "qtable", "exact"),
        ({"game": "connect4", "encoder": "symmetric"}, "qtable", "symmetric"),
        ({"game": "connect4", "learner": "sarsa"}, "sarsa", "exact"),
        ({"game": "connect4", "reward": lambda before, move, after, score: 2 * score}, "qtable", "exact"),
    ],
)
def test_it_is_the_default_where_a_board_is_too_large(settings, learner, encoder):
    made = rlkit.make("learner", **settings)
    assert (made.name, made.encoder.name) == (learner, encoder)


@pytest.mark.parametrize(
    ("members", "settings", "cause"),
    [
        ({"cells": lambda _, state: [-cell for cell in state]}, {}, "from 0 to cell_kinds"),
        ({"cells": lambda _, state: [cell / 2 for cell in state]}, {}, "whole number"),
        ({"cells": lambda _, state: [cell for cell in state if not cell]}, {}, "for each cell"),
        ({"cells": lambda _, state: "..."}, {}, "whole number"),
        ({"cell_kinds": 2}, {}, "cell_kinds"),
        ({"board_shape": 3}, {}, "board_shape"),
        ({"symmetric_boards": lambda _, board: [board.T]}, {}, "list of boards"),
        ({}, {"encoder": "exact"}, "no other encoder"),
        ({}, {"reward": lambda before, move, after, score: score + 1}, "no other reward"),
    ],
)
def test_what_it_cannot_learn_from_is_refused(members, settings, cause):
    with pytest.raises(rlkit.BadInput, match=cause):
        rlkit.train(game=type("Odd", (Row,), members), learner="value_net", steps=20, compile=False, **settings)


def test_openings_are_random_moves_that_never_end_the_game():
    session, counts = session_of(game="tictactoe", learner="qtable", openings=4), [0] * 10
    for _ in range(2000):
        counts[np.count_nonzero(session.loop.game.cells(session.match.begin(0)[0]))] += 1
    assert counts[:5] == pytest.approx([400] * 5, rel=0.15) and not any(counts[5:])
    session.match.open_with(50, 50)
    assert all(session.loop.game.moves(session.match.begin(0)[0]) for _ in range(200))
    with pytest.raises(rlkit.Misfit, match="openings needs"):
        train("game=gym game.id=CartPole-v1 openings=3")
