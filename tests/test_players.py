"""One spelling of a player, for `opponent` and `rival`."""

import shutil
from pathlib import Path

import pytest
from helpers import assert_same_agent, result_of, train
from test_sweeps import summary

import rlkit

SMALL = "game.heaps=[1,2] steps=300 evaluate_every=0"


def test_both_spellings_of_an_opponent_are_one():
    one, other = (train(f"{SMALL} opponent=minimax{rest}") for rest in (":depth=1", " opponent.depth=1"))
    assert (one.config, one.metrics) == (other.config, other.metrics)


def test_results_against_the_opponent_are_exact_where_the_game_is():
    """From 1,2 the agent wins. One move ahead, minimax sees no win there and finds the right one of three by luck."""
    metrics = train(f"{SMALL} opponent=minimax:depth=1").metrics
    assert metrics["wins_vs_minimax:depth=1"] == pytest.approx((1 + 2 / 3) / 2) and metrics["exact"]
    assert metrics["losses_vs_minimax:depth=1"] == pytest.approx(1 / 6)


def test_a_saved_seed_is_a_rival_and_is_kept(cli):
    anna = train("steps=1200 seeds=3 out=anna")
    assert cli("rival=anna:seed=2", "learner=random", "out=run").status == 0
    metrics = result_of("run")["runs"][0]["metrics"]
    assert metrics["losses_vs_anna:seed=2"] == pytest.approx(anna.runs[2]["metrics"]["wins_vs_random"])
    cli("opponent=anna:seed=1", "steps=100", "decay_steps=200", "out=parts")
    cli("opponent=saved", "opponent.dir=anna", "opponent.seed=1", "steps=200", "out=whole")
    shutil.rmtree("anna")
    assert cli("resume", "run", "steps=1").status == cli("resume", "parts", "steps=200").status == 0
    assert_same_agent("parts", "whole")


def test_a_sweep_takes_players_and_shows_the_results_against_its_opponent(cli):
    assert cli("-m", *SMALL.split(), "opponent=random,minimax:depth=1,minimax:depth=2", "out=sweep").status == 0
    assert {row["opponent"] for row in summary("sweep")} == {"random", "minimax:depth=1", "minimax:depth=2"}
    assert "wins_vs_minimax:depth=1" in cli("-m", *SMALL.split(), "opponent=minimax:depth=1", "gamma=0.5,1").out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("rival=minimax:dept=2", "depth"), ("rival=minimax:depth=0", "at least 1"), ("rival=qtable", "no player"),
        ("opponent=minimax:dept=2", "depth"), ("opponent=no/where", "not a run's folder"), ("rival=self", "no player"),
        ("rival=anna:seed=5", "has seed 0"), ("rival=anna game.misere=true", "another game"),
        ("game=maze rival=minimax:depth=2", "two players"), ("opponent=bob", "no player"),
    ],
)  # fmt: skip
def test_a_wrong_player_is_named(cli, words, cause):
    train("steps=0 out=anna")
    with pytest.raises(rlkit.BadInput, match=cause):
        train(words)


def test_a_typed_player_replaces_a_files(cli):
    Path("mine.yaml").write_text("opponent: minimax:depth=1\nsteps: 0")
    assert cli("-m", "-cn", "mine", "opponent=choice(self,random,minimax:depth=2)", "out=sweep").status == 0
    opponents = [result_of(f"sweep/{job}")["config"]["opponent"] for job in range(3)]
    assert opponents == [{"name": "self"}, {"name": "random"}, {"name": "minimax", "depth": 2}]


def test_two_folders_of_one_name_are_told_apart_and_a_config_finds_its_copies(cli):
    train("steps=0 out=x/run"), train("out=y/run")
    cli("opponent=x/run", "rival=y/run", "steps=100", "out=first")
    metrics = result_of("first")["runs"][0]["metrics"]
    assert metrics["wins_vs_x/run"] == pytest.approx(metrics["wins_vs_random"]) and metrics["wins_vs_y/run"] < 0.1
    shutil.rmtree("x"), shutil.move("y", "x")
    assert cli("-cn", "first/config.yaml", "out=again").status == 0 and result_of("again") == result_of("first")
