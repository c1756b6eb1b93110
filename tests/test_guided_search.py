"""Search on top of a trained agent, and the depth of search that an agent beats."""

import io

import numpy as np
import pytest
from helpers import all_positions, table_of, train
from own_boards import Race

import rlkit
from rlkit.grading.ladder import Ladder, Rung, depth_of, opening_for

HALF_TRAINED = "game=nim game.heaps=[2,3,4] steps=400 gamma=0.9"


def test_minimax_puts_the_agents_values_at_its_leaves(cli):
    plain = train(HALF_TRAINED, out="run")
    searched, game = rlkit.load("run", search={"name": "minimax", "depth": 2}), plain.setup.game

    def ahead(state, depth):
        if depth == 0:
            return list(plain.values(state).values())
        results = [game.step(state, move, None) for move in game.moves(state)]
        return [score if over else score - max(ahead(after, depth - 1)) for after, score, over in results]

    for state in all_positions(game):
        assert list(searched.values(state).values()) == pytest.approx(ahead(state, 2), abs=1e-8)
    assert searched.metrics == plain.metrics and searched.config == plain.config


@pytest.mark.parametrize("search", ["minimax", "mcts"])
def test_search_improves_the_grade_and_leaves_training_alone(search):
    plain, searched = train(HALF_TRAINED), train(HALF_TRAINED, search=search)
    assert searched.metrics["optimal_moves"] > max(0.9, plain.metrics["optimal_moves"] + 0.1)
    assert table_of(searched).tobytes() == table_of(plain).tobytes()
    assert searched.curves["optimal_moves"].tolist() == plain.curves["optimal_moves"].tolist()


@pytest.mark.parametrize("search", ["minimax", "mcts"])
def test_search_averages_over_chance_and_keeps_the_sign_in_an_extra_turn(search):
    run = rlkit.train(game=Race, steps=0, search=search, rival=None, grade_episodes=2, compile=False)
    # The other arrives with its next move unless it dawdles. Only a 3 helps, and then one step wins.
    assert run.values((3, 6, 0)) == pytest.approx({"0": -1, "1": -0.6}, abs=0.15 if search == "mcts" else 1e-8)


def test_every_view_takes_a_search(cli, monkeypatch):
    cli("game=nim", "game.heaps=[1,2]", "steps=0", "out=run")
    assert "never saw" in cli("inspect", "run").out
    assert "searching with minimax" in cli("inspect", "run", "1,2", "search=minimax", "search.depth=3").out
    assert cli("watch", "run", "search=mcts", "--episodes", "1").out.count("The agent wins.") == 1
    monkeypatch.setattr("sys.stdin", io.StringIO("a1\n"))
    assert "The agent plays b1.\n" in cli("play", "run", "--second", "search=mcts").out
    assert {rlkit.load("run", "search=mcts").act("1,2") for _ in range(3)} == {1}

    cli("game=nim", "game.heaps=[1,2]", "steps=0", "search=mcts", "opponent=run:search=minimax", "out=own")
    assert rlkit.load("own").metrics["losses_vs_run:search=minimax"] == 0.5
    assert rlkit.load("own").values("1,2")["b1"] > 0.9 and not any(
        rlkit.load("own", search=None).values("1,2").values()
    )
    assert cli("report", "own").status == 0
    for words in (["opponent=own:search.simulations=3"], ["opponent=run:search=mcts", "opponent.search.simulations=3"]):
        assert cli("game=nim", "game.heaps=[1,2]", "steps=1", *words).out.count("search.simulations=3") > 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("search=mtcs", "Did you mean mcts"),
        ("search=mcts search.depth=2", "no setting search.depth"),
        ("search.depth=2", "search=none has no setting"),
        ("learner=mcts search=minimax", "searches by itself"),
        ("game=gym game.id=CartPole-v1 search=mcts", "states that can be copied"),
        ("game=connect4 search=minimax search.depth=30", "far too long"),
    ],
)
def test_a_search_that_cannot_be_is_refused(words, cause):
    with pytest.raises(rlkit.BadInput, match=cause):
        train(words)


def test_a_searcher_beats_shallower_ones_and_random_beats_none():
    assert train("game=connect4 learner=random").metrics["depth_beaten"] == 0
    run = train("game=connect4 learner=minimax learner.depth=5")
    won, lost = run.own["ladder"]
    assert 3 <= run.metrics["depth_beaten"] == won["depth"] == lost["depth"] - 1 < 6
    assert won["wins"] > won["losses"] + 8 and lost["wins"] <= lost["losses"] + 10 and won["games"] == 100
    assert "depth_beaten" not in train("game=connect4 learner=random rival=minimax:depth=1").metrics


@pytest.mark.parametrize(("in_few", "in_many"), [(0, 0), (0, 3), (5, 2), (4, 0), (4, 4), (2, 6), (6, 6)])
def test_the_larger_sample_decides_the_depth(in_few, in_many):
    class Scripted(Ladder):
        def _rung(self, depth, games):
            return Rung(depth, 9 * (depth <= (in_few if games == 20 else in_many)), 0, games) if depth <= 6 else None

    ladder = Scripted(None, None, 0, True)
    assert (depth_of(ladder.climbed(20)), depth_of(rungs := ladder.climbed(1000))) == (in_few, in_many)
    assert [rung.depth for rung in rungs] == np.clip([in_many, in_many + 1], 1, 6).tolist()[: 1 + (0 < in_many < 6)]


def test_a_slim_lead_is_no_win_and_a_short_game_gets_short_openings():
    assert [Rung(1, wins, 100 - wins, 100).is_won for wins in (51, 55, 56)] == [False, False, True]
    games = "connect4", "othello", "tictactoe", {"name": "nim", "heaps": [1, 1]}
    assert [opening_for(rlkit.make("game", game=game)) for game in games] == [(2, 6), (2, 6), (0, 2), (0, 0)]
