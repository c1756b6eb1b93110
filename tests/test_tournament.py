import csv
import json
import math
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import train
from hypothesis import given
from hypothesis import strategies as st
from own_boards import Race, Row

import rlkit
from rlkit.compiler.choice import compiling
from rlkit.grading.contest import contest_in
from rlkit.grading.duel import Solution
from rlkit.grading.model import listed
from rlkit.storage.files import read_tree, write_tree
from rlkit.tournaments.pairings import Results
from rlkit.tournaments.ratings import fitted, rated


def test_results_are_exact_where_the_game_can_be_listed(cli):
    runs = train("game=tictactoe steps=20000 seeds=30 evaluate_every=0 out=class").runs
    outcome = cli("tournament", "class:seed=all", "random", "minimax", "out=cup")
    assert outcome.status == 0 and "32 players" in outcome.out and "exact" in outcome.out
    rows = {row["player"]: row for row in csv.DictReader(Path("cup/cross_table.csv").read_text().splitlines())}
    for run in runs:
        assert float(rows[f"class:seed={run['seed']}"]["random"]) == pytest.approx((1 + run["metrics"]["return"]) / 2)
    # Perfect play with ties at random wins 96.78% as X and 77.75% as O against random play.
    assert float(rows["minimax"]["random"]) == pytest.approx((1 + (0.9678 + 0.7775) / 2) / 2, abs=1e-4)
    table = list(csv.DictReader(Path("cup/tournament.csv").read_text().splitlines()))
    assert [(table[place]["rank"], table[place]["player"]) for place in (0, -1)] == [("1", "minimax"), ("32", "random")]
    assert np.mean([float(row["elo"]) for row in table]) == pytest.approx(1500)
    assert Path("cup/report.html").read_text("utf-8").count('class="replay"') == 6
    assert "already holds tournament.csv" in cli("tournament", "class", "out=cup").err
    assert len(rlkit.tournament("class").table()["player"]) == 30


def test_counted_games_agree_with_the_exact_result_on_any_number_of_cores():
    class Unlisted(type(rlkit.make("game", game="tictactoe"))):
        finite = False

    players = "random", "minimax:depth=2", "minimax:depth=1"
    exact = rlkit.tournament(*players, game="tictactoe").table()
    table = rlkit.tournament(*players, game=Unlisted, openings=0, games=1000).table()
    assert table["player"] == exact["player"] and table["score"] == pytest.approx(exact["score"], abs=0.03)
    assert all(low < high < low + 0.06 for low, high in zip(table["score_low"], table["score_high"]))
    one, two = (
        rlkit.tournament(*players, game="tictactoe", openings=2, workers=count, compile=True) for count in (1, 2)
    )
    assert one.table() == two.table()


def test_equal_players_share_the_points_since_both_seats_get_the_same_luck():
    table = rlkit.tournament("minimax:depth=1", "minimax:depth=1", game=Race, games=20).table()
    assert table["player"] == ["minimax:depth=1", "minimax:depth=1 (2)"] and table["rank"] == [1, 1]
    assert table["wins"] == table["losses"] == [0.5, 0.5]


def test_points_on_the_way_are_added_up():
    # The first seat has two of the three moves. Against 1 point, random's 0, 1 or 2 get a quarter, half and quarter.
    table = rlkit.tournament("minimax", "random", game=Row).table()
    assert (table["wins"][0], table["draws"][0]) == ((1 + 0.25) / 2, 0.25)

    class Unlisted(Row):
        finite = False

    table = rlkit.tournament("minimax", "random", game=Unlisted, games=1000, openings=0).table()
    assert (table["wins"][0], table["draws"][0]) == pytest.approx(((1 + 0.25) / 2, 0.25), abs=0.04)


@given(st.lists(st.tuples(st.integers(-2, 2), st.integers(-2, 2), st.booleans()), min_size=6, max_size=6))
def test_running_scores_give_the_results_of_all_games_played_out(rules):
    class Three(rlkit.Game):
        """Three moves. Each pays one of two scores by a coin, and may keep the turn."""

        players, move_count, observation = 2, 2, (rlkit.Number("round", 0, 3), rlkit.Number("player", 0, 1))

        def start(self, rng):
            return 0, 0

        def player(self, state):
            return state[1]

        def outcomes(self, state, move, rng):
            *scores, again = rules[2 * state[0] + move]
            after = state[0] + 1, state[1] if again else 1 - state[1]
            return [(chance, after, score, after[0] == 3) for chance, score in zip((0.25, 0.75), scores)]

        def step(self, state, move, rng):
            return self.outcomes(state, move, rng)[rng.below(4) > 0][1:]

    def won(state, seat, lead):
        if state[0] == 3:
            return lead > 0
        moves = {1: 1.0} if state[1] == seat else {0: 0.5, 1: 0.5}
        return sum(
            share * chance * won(after, seat, lead + (score if state[1] == seat else -score))
            for move, share in moves.items()
            for chance, after, score, _ in game.outcomes(state, move, None)
        )

    with compiling(False):
        model = listed(game := Three(), lambda _: None)
        solution, second_move = Solution(model), (np.arange(model.choices) + 1.0) % 2
        wins, _ = contest_in(game, model, solution).results(second_move, solution.at_random)
    assert wins.tolist() == pytest.approx([won((0, 0), seat, 0) for seat in (0, 1)])


def test_ratings_on_paper():
    ratings, _ = fitted(np.array([[0.5, 0.75], [0.25, 0.5]]), 10**9)
    assert ratings[0] - ratings[1] == pytest.approx(400 * math.log10(3))
    (score, elo), _ = rated(Results(np.array([[[0, 5], [0, 0]]] * 20, float), np.full(20, 5)), False)
    assert (score.mean, score.low) == pytest.approx((1, 0.963), abs=1e-3)
    assert elo.mean == pytest.approx(1500 + 200 * math.log10(100.5 / 0.5)) and elo.high - elo.low > 300


@given(st.lists(st.floats(-600, 600), min_size=2, max_size=12))
def test_ratings_are_found_again_from_their_own_expectations(true):
    points = 1 / (1 + 10 ** (-np.subtract.outer(true, true) / 400))
    assert fitted(points, 10**12)[0] == pytest.approx(1500 + np.array(true) - np.mean(true), abs=1e-3)


def test_a_damaged_or_unfit_entry_is_named_and_left_out(cli):
    Path("mine.py").write_text("open('ran', 'w').close()\ndef key(state):\n    return state.sticks\n")
    Path("paid.py").write_text("open('ran', 'w').close()\ndef reward(before, move, after, score):\n    return score\n")
    own = {"<b>anna": [], "=ben": ["reward=paid.py"], "coder": ["encoder=mine.py"], "other": ["game.misere=true"]}
    for name, words in (own | {"net": ["learner=qnet", "compile=false", "learner.batch=999"]}).items():
        assert (
            cli("game=nim", "game.heaps=[1,2]", "steps=50", "evaluate_every=0", f"out=class/{name}", *words).status == 0
        )
    Path("ran").unlink()
    for name in ("cut", "nan", "unfinished", "garbled"):
        shutil.copytree("class/<b>anna", f"class/{name}")
    Path("class/empty").mkdir()
    Path("class/cut/agents/seed-0.npz").write_bytes(b"PK")
    Path("class/unfinished/result.json").unlink()
    Path("class/garbled/run.json").write_text(json.dumps({"format": 1, "config": {"game": 3}}))
    for name, array, change in (("nan", "cells", lambda old: old * np.nan), ("net", "net.0", lambda old: old[:1])):
        tree = read_tree(file := Path("class", name, "agents/seed-0.npz"))
        tree.arrays[f"agent.memory.{array}"] = change(tree.arrays[f"agent.memory.{array}"])
        write_tree(file, tree)

    cup = rlkit.tournament("class", "rule", "nobody", out="cup")
    reasons = {Path(name).name: reason for name, reason in cup.left_out.items()}
    causes = {
        "coder": "no entry's code", "other": "game.misere=true", "net": "another size", "cut": "damaged",
        "unfinished": "not finished", "garbled": "damaged", "empty": "run.json", "rule": "rule of thumb",
        "nobody": "no folder", "nan": "not numbers",
    }  # fmt: skip
    assert reasons.keys() == causes.keys() and all(cause in reasons[name] for name, cause in causes.items())
    assert sorted(cup.table()["player"]) == ["<b>anna", "=ben"] and not Path("ran").exists()
    assert ",'=ben," in Path("cup/tournament.csv").read_text() and "<b>anna" not in cup.report().read_text("utf-8")


def test_in_a_game_for_one_all_take_the_same_exam(cli):
    words = "game=racing steps=2e5 evaluate_every=0"
    for encoder in ("rays", "position"):
        train(words, encoder=encoder, out=encoder)
    graded = train(f"{words} grade_on.track=oval")
    cup = rlkit.tournament("position", "rays", graded, "grade_on.track=oval", games=400)
    table = cup.table()
    assert table["player"][2] == "position" and table["elo"] == [None] * 3 and table["rank"] == [1, 1, 3]
    assert table["score"][0] == pytest.approx(graded.metrics["laps"], abs=0.15) and table["score"][2] < 1
    assert cup.report("cup.html").read_text("utf-8").count('class="replay"') == 3
    at_home, away = (cli("watch", "position", *more).out for more in ([], ["grade_on.track=oval"]))
    assert at_home != away and "Over after" in away


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("random minimax", "game=NAME"),
        ("random game=nim", "from 2 to"),
        ("random mcts game=nim gamse=3", "Did you mean games"),
        ("random mcts game=nim games=0", "from 2"),
        ("random game=cliff openings=2", "two players"),
    ],
)
def test_bad_input(cli, words, cause):
    outcome = cli("tournament", *words.split())
    assert outcome.status == 2 and cause in outcome.err and not Path("outputs").exists()


def test_no_entry_decides_how_the_others_do(cli):
    myopic, usual = train("game=cliff gamma=0 steps=10", out="a"), train("game=cliff steps=10", out="b")
    train("game=cliff game.map=S.........../............/............/...........G steps=10", out="c")
    for players in ((myopic, usual), (usual, myopic), ("c", "b")):
        assert rlkit.tournament(*players, "value_iteration").table()["score"][0] == -13
    assert "settings of b. These were trained with others: c." in cli("tournament", "c", "b").out
    assert "held with grade_on.step_score=-2" in cli("tournament", "a", "grade_on.step_score=-2").out
    assert "trained with game=cliff" in rlkit.tournament(usual, "random", game="maze").left_out["b"]


@pytest.mark.parametrize("settings", [{}, {"openings": 1}])
def test_an_entry_that_fails_in_play_is_left_out(settings):
    class Broken(rlkit.Learner):
        breaks = False

        def values(self, memory, view, out):
            out[:] = math.nan if Broken.breaks else 0

    run, Broken.breaks = train("game=nim game.heaps=[2,3] steps=1", learner=Broken), True
    cup = rlkit.tournament("random", run, "minimax", **settings)
    assert cup.table()["player"] == ["minimax", "random"] and cup.left_out == {
        "Broken 2": "Its values are not numbers."
    }
