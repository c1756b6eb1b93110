"""What verdicts, tables and views say: that it is true, and that every figure has its meaning."""

import io
import itertools
import json
import math
import re
from pathlib import Path

import numpy as np
import pytest
from helpers import train
from hypothesis import given
from hypothesis import strategies as st
from own_boards import Row
from rich.cells import cell_len
from rich.console import Console

import rlkit
from rlkit.cli.moves import arrow_moves, meant_by
from rlkit.cli.tables import print_table
from rlkit.config.registry import registry
from rlkit.config.text_files import read_yaml
from rlkit.display.answer import answer_of
from rlkit.display.explanation import explanations
from rlkit.display.figures import amount, percentage
from rlkit.display.meanings import UNEXPLAINED, Meanings
from rlkit.display.pictures.bars import bars
from rlkit.display.playback import frames
from rlkit.display.verdict import verdict
from rlkit.sweeps.summary import Summary

EXPERIMENTS = sorted(Path(__file__).parent.parent.glob("conf/experiment/*.yaml"))
OWN_GAMES = [name for name in registry().names("game") if name not in ("gym", "openspiel")]


def rows_of(run):
    return {name: (value, meaning) for name, value, meaning in verdict(run).figures}


@pytest.mark.parametrize("name", OWN_GAMES)
def test_no_metric_is_without_a_meaning(name):
    brown = {"game.plants": [{"x": 50, "y": 50, "colour": "brown"}]} if name == "mouse" else {}
    game = rlkit.make("game", game=name, learner="random", **brown)
    own = game.metrics([0.5] * len(game.tally(game.example, game.example, 0.0)))
    result = {"config": {"game": {"name": name}, "log_episodes": 5}, "runs": [{"episodes": 5}]}
    general = "return regret optimal_return optimal_moves unbeatable value_error depth_beaten collected_reward"
    names = [*own, *general.split(), "wins_vs_anna", "steps_taken"]
    for metric in (*names, *(f"training_{each}" for each in (*own, "return", "length"))):
        assert len(meaning := Meanings(result)[metric].meaning) > 10 and UNEXPLAINED not in meaning, metric
    assert game.score_meaning and {*game.goal} <= {*names}


def test_nim_says_who_can_force_a_win_and_gives_results_by_seat():
    for heaps, favoured, losses in (("[1,2]", "first", [0, 1]), ("[2,2]", "second", [1, 0])):
        run = train(f"game=nim game.heaps={heaps} steps=500")
        said, rows = verdict(run), rows_of(run)
        assert said.headline.startswith("Perfect") and f"the {favoured} player can force a win" in said.notes[0]
        assert rows["unbeatable"][0] == f"moving {favoured}" and run.own["by_seat"]["losses_vs_minimax"] == losses
        assert "{:.0%} as first player, {:.0%} as second".format(*losses) in rows["losses_vs_minimax"][1]


def test_sampled_results_are_by_seat_too():
    class Unlisted(type(rlkit.make("game"))):
        finite = False

    run = rlkit.train("game.heaps=[1,1]", game=Unlisted, steps=10, grade_episodes=20, rival=None)
    assert run.own["by_seat"] == {"wins_vs_random": [0, 1], "losses_vs_random": [1, 0]}


def test_with_luck_nobody_is_said_to_force_a_win():
    class Lucky(Row):
        def step(self, state, move, rng):
            return super().step(state, rng.below(2), rng)

        def outcomes(self, state, move, rng):
            return [(0.5, *Row.step(self, state, each, rng)) for each in range(2)]

    said = verdict(rlkit.train(game=Lucky, steps=0))
    assert said.notes == ["Luck takes part in this game, so even a perfect player may lose some games."]


def test_a_hack_is_the_headline_and_the_reward_is_shown():
    run = train("game=breakout reward=touches game.rolling_bug=true seeds=3 evaluate_every=0")
    said = verdict(run)
    assert said.headline.startswith("It has found the bug") and not said.is_praise and "together" in said.effort
    for each in (each["metrics"] for each in run.runs):
        assert each["touches"] > 30 and each["collected_reward"] == pytest.approx(each["touches"], rel=0.25)


def test_the_collected_reward_on_paper():
    run = rlkit.train("game.map=S..G", game="maze", reward=lambda *_: -2.5, steps=300, grade_episodes=5)
    assert (run.metrics["return"], run.metrics["collected_reward"]) == (-3, -7.5)
    assert "Perfect" not in verdict(run).headline and "collected_reward" not in run.curves


def test_a_run_says_what_it_is():
    run = train("game=cliff learner.alpha=0.75 exploration.epsilon=0.05 gamma=1 episodes=120 log_episodes=50")
    said = verdict(run)
    for part in ("exact (a table of 37 rows)", "reward=outcome", "α = 0.75", "γ = 1", "random move ε = 0.05"):
        assert part in "\n".join(said.recipe)
    assert f"after {run.own['goal_steps']:,} training steps" in said.notes[-1]
    assert rows_of(run)["training_return"][1].endswith("in episodes 41 to 50 of 120")
    assert rows_of(run)["arrival_rate"][0] == "100%"


def test_a_baseline_needs_no_steps_and_another_exam_is_named():
    run = train("game=cliff learner=value_iteration steps=50")
    assert run.own["goal_steps"] == 0 and verdict(run).notes == []
    run = train("game=cliff steps=50 grade_on.step_score=-2 evaluate_every=0")
    assert "trained on step_score=-1, and graded on step_score=-2" in verdict(run).recipe
    assert "value_error" not in run.metrics


def test_explain_tells_of_the_opponents_answer_and_of_earlier_moves(tmp_path):
    steps = steps_of("game=nim game.heaps=[2,2] opponent=minimax learner=sarsa restarts=0 steps=0", tmp_path, 30)
    text = "\n".join(line for step in steps for line in step.lines)
    assert "That scores 0. The opponent answers and scores 1, which counts against it.\nThe reward is -1." in text
    assert "That changes 1 number in the table for positions met before this one." in text


def test_a_games_own_words_outlast_its_code(cli):
    Path("coin.py").write_text(
        """import rlkit
class Coin(rlkit.Game):
    move_count, observation = 2, [rlkit.Number("nothing", 0, 0)]
    metric_meanings = {"heads": rlkit.Share("calls of heads")}
    def start(self, rng): return (0,)
    def step(self, state, move, rng): return state, move, True
    def tally(self, before, after, score): return (score,)
    def metrics(self, tallies): return {"heads": tallies[0]}
"""
    )
    assert cli("game=coin.py", "steps=0", "out=run").status == 0
    assert rows_of(rlkit.load("run"))["heads"] == ("50%", "calls of heads")


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("game=nim exploration.epsilon=0.05", "epsilon_greedy"),
        ("game=nim exploration.final_epsilon=0", "epsilon_greedy"),
        ("game=nim exploration=least_tried exploration.epsilon=0.05", "least_tried"),
        ("game=nim game.heaps=[9,9,9]", "least_tried"),
        ("game=mouse exploration.amplitude=0.1", "noise"),
    ],
)
def test_epsilon_alone_means_a_random_move(words, name):
    assert rlkit.make("exploration", *words.split()).name == name


@given(st.floats(-2, 2), st.sampled_from([2, 3]))
def test_a_value_keeps_its_sign_and_needs_no_exponent(value, decimals):
    text = amount(value, decimals)
    sign = {">0": 1, "<0": -1}.get(text) or np.sign(float(text))
    assert "e" not in text and sign == np.sign(value)


def test_a_share_is_never_rounded_to_all_or_nothing():
    assert [*map(percentage, (0, 7e-6, 0.001, 0.5, 0.99999, 1))] == ["0%", "<0.1%", "0.1%", "50%", ">99.9%", "100%"]


@given(st.lists(st.floats(-1e3, 1e3).map(lambda value: round(value, 6)), min_size=1, max_size=6), st.integers(3, 30))
def test_a_bar_lies_on_its_values_side_of_zero(values, width):
    for value, bar in zip(values, bars(values, width)):
        left, right = bar.split("│")
        assert len(bar) == width and (bool(left.strip()), bool(right.strip())) == (value < 0, value > 0)


@given(st.lists(st.from_regex(r"[a-z]{1,9}([._][a-z]{1,9}){0,3}", fullmatch=True), min_size=3, max_size=12))
def test_a_table_fits_80_columns_with_every_figure_whole(headings):
    row = ["1", "job", *(f"-{place},234.5 (-1,300.1 to -1,100.9)" for place in range(len(headings) - 2))]
    print_table(out := Console(file=io.StringIO(), width=80), headings, [row], [])
    text = out.file.getvalue()
    assert max(map(cell_len, text.splitlines())) <= 80 and text.count("(-1,300.1 to -1,100.9)") == len(row) - 2
    assert {word for heading in headings for word in re.split("[._]", heading)} <= {*re.findall("[a-z]+", text)}


def test_an_answer_follows_the_results(cli):
    cli("-m", "game=maze", "game.map=S..G", "learner=qtable,random", "game.step_score=-1,-2", "steps=500", "out=sweep")

    def filled(template):
        plan = json.loads(Path("sweep/sweep.json").read_text())
        Path("sweep/sweep.json").write_text(json.dumps(plan | {"answer": template}))
        return answer_of(Summary(Path("sweep")))

    # A random walk over three cells moves along half of the time, and takes 2 × 3 × 4 steps.
    assert filled("{return of qtable -2}, {median path_length of random game.step_score=-1}") == "-6, 24"
    assert filled("{who has lowest return}: {lowest return}") == "learner=random step_score=-2: -48"
    assert filled("{who has highest arrival_rate of qtable}") == "step_score=-1 and step_score=-2"
    assert (
        filled("{highest return > -4 | Yes, {highest return} | No}{-5 > lowest return of qtable | ! | ?}") == "Yes, -3!"
    )
    assert filled("{lowest return > highest return | Yes | No}") == "No"
    plain = (
        "The best return is -3, with learner=qtable step_score=-1; the worst is -48, with learner=random step_score=-2."
    )
    assert filled(None) == plain
    assert filled("{return of qtable}").startswith(f"{plain} (The experiment's own answer needs {{return of qtable}}")


@pytest.mark.parametrize("file", EXPERIMENTS, ids=lambda file: file.stem)
def test_each_experiments_answer_asks_only_for_jobs_that_it_has(file):
    experiment = read_yaml(file)
    swept = {value for values in experiment.get("hydra.sweeper.params", {}).values() for value in values.split(",")}
    asked = re.findall(r"\{[^{}|]*", experiment["answer"])
    named = {word for gap in asked for words in re.findall(r" of ([^>|]*)", gap) for word in words.split()}
    assert asked and named <= swept


def test_the_cliff_ends_with_its_two_ways(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    out = cli("-m", "experiment=cliff_walking", "seeds=11", "out=cliff").out
    assert max(map(len, out.splitlines())) <= 80 and re.search(r"17 steps +13 steps", out)
    assert "typical way takes 13 steps, and SARSA's takes 17 steps." in " ".join(out.split())
    page = rlkit.load("cliff").report().read_text("utf-8")
    assert re.findall(r"Over after (\d+) steps", page) == ["17", "13"]


def steps_of(words, folder, count):
    found = explanations(train(words, out=str(folder)))
    return [next(found) for _ in range(count)]


def test_explain_shows_gamma_as_it_is_and_its_sums_add_up(tmp_path):
    steps = steps_of("game=nim gamma=0.5 steps=1001", tmp_path, 150)
    text = "\n".join(line for step in steps for line in step.lines)
    sums = re.findall(r"target = r (.) γ × max Q\(s′\) = (\S+) (.) (\S+) × \(?([^ )]+)\)? = (\S+)", text)
    assert len(sums) == 150 and {each[0] for each in sums} == {"+", "−"}
    for sign, reward, same_sign, gamma, best, target in sums:
        assert (gamma, sign) == ("0.5", same_sign)
        assert float(target) == pytest.approx(float(reward) + (0.5 if sign == "+" else -0.5) * float(best), 1e-4)
    starts = [after.lines for before, after in itertools.pairwise(steps) if "game is over" in " ".join(before.lines)]
    assert 5 < sum("restarts=0.5" in lines[0] for lines in starts) < len(starts)
    assert all("restarts=0.5" in lines[0] or lines[0] == "The agent sees: 3,4,5" for lines in starts)


def test_explain_fills_in_the_mouses_traces_and_skips_to_a_change(cli):
    cli("game=mouse", "steps=3000", "grade_episodes=1", "evaluate_every=0", "out=run")
    out = re.sub(r"\((-[\d.]+)\)", r"\1", cli("explain", "run", "--changes", "--steps", 1).out)
    assert re.search(r"after \d+ steps without a change", out) and re.search("The reward is -?1", out)
    traces = re.findall(r"\w+ \w+ to \w+: 0.9 × (\S+) \+ (\S+) × (\S+) = (\S+)", out)
    assert len(traces) == out.count(" gives ") == 2
    for old, seen, output, new in (map(float, each) for each in traces):
        assert math.isclose(0.9 * old + seen * output, new, abs_tol=2e-3)


def test_inspect_says_what_the_agent_sees(cli):
    cli("game=breakout", "steps=100", "evaluate_every=0", "out=run")
    assert "The agent sees: x-difference −5" in cli("inspect", "run", "8,3,5,left,down").out


def last_status(agent):
    return [*frames(agent, 0, 1, 400)][-1].status


def test_a_replay_says_why_it_ended():
    assert last_status(train("game=racing steps=0 grade_episodes=1").agent).endswith("the car left the road.")
    # One move for all rooms never arrives.
    assert last_status(train("game=corridor learner=qtable steps=200").agent).endswith("it goes round in circles.")
    assert last_status(train("game=corridor steps=0").agent).endswith("the goal is reached.")


def test_a_round_that_scores_is_no_circle():
    class Ring(rlkit.Game):
        move_count, max_steps, observation = 1, 9, [rlkit.Number("place", 0, 1)]

        def start(self, rng):
            return (0,)

        def step(self, state, move, rng):
            return (1 - state[0],), state[0], False

    assert last_status(rlkit.train(game=Ring, steps=0).agent).startswith("Stopped after 9 steps with a score of 4")


def test_first_letters_and_arrows():
    names = ["left", "stay", "straight", "12", "Up", "up-left"]
    found = [meant_by(text, names) for text in ("l", "STR", "st", "1", "up", "")]
    assert found == [["left"], ["straight"], ["stay", "straight"], [], ["Up"], []]
    assert arrow_moves(rlkit.make("game", game="racing")) == {
        "up": "accelerate",
        "down": "brake",
        "left": "left",
        "right": "right",
    }
    assert meant_by("take t", ["take", "take two"]) == ["take two"]
    assert arrow_moves(rlkit.make("game", game="nim")) == {}
