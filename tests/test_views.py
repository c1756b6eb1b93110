"""`inspect`, `explain`, `watch`, and the drawing behind them."""

import re
import shlex
from typing import NamedTuple

import numpy as np
import pytest
from helpers import posix_only
from PIL import Image
from rich.console import Console

import rlkit
from rlkit import Cell, Grid
from rlkit.display.explanation import explanations
from rlkit.display.figures import amount
from rlkit.display.move_values import MoveValues, Option, weights_of
from rlkit.display.pictures.characters import characters
from rlkit.display.pictures.panel import panel
from rlkit.display.pictures.window import window
from rlkit.display.playback import Frame, frames
from rlkit.display.retraining import agent_after, early_point
from rlkit.runs.commands import reproducing

ODD = "<b>&[red]"


class Count(NamedTuple):
    number: int


class Bare(rlkit.Game):
    """Has no picture, and odd names."""

    move_count = 2
    observation = (rlkit.Number(ODD, 0, 3),)

    def start(self, rng):
        return Count(0)

    def step(self, state, move, rng):
        return Count(state.number + 1), float(move), state.number == 2

    def move_name(self, move):
        return f"{ODD}{move}"


class Silent(rlkit.Learner):
    """Has no formula."""

    def new_memory(self, rng):
        return np.zeros(2)

    def values(self, memory, view, out):
        out[:] = memory

    def learn(self, memory, step):
        memory[step.move] += 0.25


def screen(frame):
    console = Console(width=80, height=24, force_terminal=True, color_system="truecolor")
    return panel(frame, console).plain.splitlines()


def test_inspect_shows_values_beside_the_true_ones(cli):
    cli("game=nim", "out=run")
    out = cli("inspect", "run", "0,1,2").out
    rows = {
        name: (float(value), int(true)) for name, value, true in re.findall(r"([bc]\d) +([-.\d]+)★? +\S+ +(-?1)\b", out)
    }
    assert rows == {"b1": (-0.9, -1), "c1": (0.81, 1), "c2": (-0.9, -1)}


def test_a_state_that_was_never_met_is_unseen(cli):
    cli("game=nim", "episodes=0", "out=run")
    out = cli("inspect", "run", "0,1,2").out
    assert len(re.findall(r"[bc]\d +unseen", out)) == 3
    assert "0.00" not in out


def test_inspect_shows_a_nets_weights(cli):
    cli("game=mouse", "steps=20000", "out=run")
    weights = rlkit.load("run").agent.memory.weights
    assert re.search(rf"{weights[0, 0]:.3f} +{weights[0, 1]:.3f}", cli("inspect", "run").out)


def test_an_encoder_can_name_a_nets_inputs():
    class Named(rlkit.Encoder):
        feature_names = ["count"]

    assert weights_of(rlkit.train(game=Bare, encoder=Named, learner="trace_net", steps=3).agent).inputs == ["count"]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["inspect", "run", "9,9,9"], "no unfinished position"),
        (["inspect", "run", "gamma=0.1"], "part of the saved run"),
        (["watch", "run", "--speed", "0"], "no number above 0"),
        (["watch", "run", "--gif", "nowhere/a.gif"], "a folder that exists"),
        (["explain", "run", "--steps", "1.5"], "no whole number"),
        (["play", "nowhere"], "not a run's folder"),
        (["report"], "DIR"),
    ],
)
def test_bad_input_gets_a_short_message(cli, words, complaint):
    cli("game=nim", "episodes=0", "out=run")
    outcome = cli(*words)
    assert outcome.status == 2
    assert complaint in outcome.err
    assert len(outcome.err.splitlines()) <= 3


def test_explain_fills_in_the_formula_and_changes_no_file(cli, tmp_path):
    cli("game=cliff", "episodes=0", "out=run")
    before = {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}
    out = cli("explain", "run").out
    reward = float(re.search(r"The reward is (-\d+)\.", out)[1])
    assert f"= 0 + 0.5 × ({reward:g} − 0) = {reward / 2:g}\n" in out.partition("Step 2,")[0]
    assert len(re.findall(r"^Step \d+", out, re.MULTILINE)) == 10
    assert {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()} == before


def test_explain_makes_the_very_updates_that_training_would(tmp_path):
    settings = {"game": "cliff", "decay_steps": 1000, "exploration.epsilon": 0.5}
    steps, explored = explanations(rlkit.train(**settings, steps=200, out=str(tmp_path))), 0
    for _ in range(100):
        _, frame, lines, _ = next(steps)
        values = {option.move: option.value for option in frame.values.options}
        assert ("exploration" in "".join(lines)) == (values[frame.move] < max(values.values()))
        explored += "exploration" in "".join(lines)
    frame = next(steps).frame
    longer = rlkit.train(**settings, steps=300).values(",".join(str(number + 1) for number in frame.picture.focus))
    assert explored and {option.name: option.value for option in frame.values.options} == longer


def test_explain_says_why_a_settled_run_stands_still(cli):
    cli("game=nim", "out=run")
    out = cli("explain", "run").out
    assert out.count("These steps change nothing") == 1
    assert "game=nim learner=qtable steps=100" in out


def test_explain_cuts_planning_short(cli):
    cli("game=cliff", "learner=dyna_q", "learner.planning=10", "steps=20", "compile=false", "out=run")
    assert "… and 16 more lines" in cli("explain", "run", "--steps", 1).out


def test_a_learner_without_formulas_shows_its_values(tmp_path):
    lines = next(explanations(rlkit.train(game=Bare, learner=Silent, steps=0, out=str(tmp_path)))).lines
    assert re.fullmatch(rf"The value of {re.escape(ODD)}\d here: 0.000 before, 0.250 after.", lines[-1])


@pytest.mark.parametrize("game", ["nim", "tictactoe", "breakout", "racing", "mouse", "cliff", "connect4", "max_bias"])
def test_every_game_fits_80_by_24(game):
    run = rlkit.train(game=game, steps=50, grade_episodes=1, rival=None, evaluate_every=0)
    for frame in frames(run.agent, 0, 1, 10):
        lines = screen(frame)
        assert len(lines) <= 21
        assert max(map(len, lines)) <= 80
        assert sum("▶" in line for line in lines) == (frame.move is not None)


def test_a_game_without_a_picture_is_text_and_names_stay_text():
    first = next(frames(rlkit.train(game=Bare, steps=300).agent, 0, 1, 10))
    assert screen(first)[0].startswith(f"{ODD}: 0")
    assert f"▶ {ODD}1" in screen(first)[2]


def test_a_large_board_and_many_moves_are_cut_to_the_screen():
    grid = Grid([[Cell()] * 200] * 200, focus=(150, 199))
    options = [Option(move, f"m{move}", float(move), move == 2999) for move in range(3000)]
    text = "\n".join(lines := screen(Frame(grid, MoveValues(options), move=7)))
    assert len(lines) <= 20
    assert text.count("@") == 1
    assert all(part in text for part in ("▶ m7", "m2999", "and 2,984 more", "columns 178-200"))


def test_the_window_always_holds_the_agent():
    rows = [[Cell(f"{row},{column}") for column in range(30)] for row in range(30)]
    for place in range(30):
        for room in (1, 2, 7, 16):
            seen = window(Grid(rows, focus=(place, 29 - place)), room, room)
            assert seen.rows[seen.focus[0]][seen.focus[1]].text == f"{place},{29 - place}"


def test_a_scene_without_colours_is_drawn_in_signs():
    shapes = [rlkit.Box(0, 0, 2, 2, "blue"), rlkit.Line([(0, 3), (6, 3)], 1, "ink"), rlkit.Disc(5.5, 0.5, 0.01, "red")]
    lines, _ = characters(rlkit.Scene(6, 4, shapes), MoveValues([]), 6, 2, coloured=False)
    assert [line.plain for line in lines] == ["@@   R", "######"]


def test_amounts_are_short():
    assert [amount(value) for value in (0.81, -1e-9, -13, 12345.6, 2e9)] == ["0.810", "<0", "-13.00", "12346", "2e+09"]


def test_a_gif_has_a_frame_for_each_step(cli):
    cli("game=cliff", "out=run")
    assert cli("watch", "run", "--gif", "cliff.gif").status == 0
    with Image.open("cliff.gif") as gif:
        assert gif.n_frames == 14
        blue, start, goal = (0x00, 0x72, 0xB2), (8, 140), (448, 140)
        assert gif.convert("RGB").getpixel(start) == blue
        gif.seek(13)
        assert gif.convert("RGB").getpixel(start) != blue
        assert gif.convert("RGB").getpixel(goal) == blue


def test_the_early_agent_is_the_one_that_the_curve_graded():
    run = rlkit.train(game="nim")
    point = early_point(run)
    short = rlkit.train(game="nim", steps=point, decay_steps=run.config["decay_steps"])
    assert 0 < point <= run.runs[0]["steps"] / 20
    assert short.metrics["optimal_moves"] == run.curves["optimal_moves"][run.curves["steps"] == point] < 1
    size = short.agent.index.size
    assert np.array_equal(agent_after(run, point).memory.cells[:size], short.agent.memory.cells[:size])


@pytest.mark.parametrize(
    "words",
    [
        ["game=nim", "learner=qtable"],
        ["game=nim", "learner=qtable", "game.heaps=[1,3,5]", "gamma=0.5"],
        ["game=cliff", "learner=qtable", "episodes=20", "seeds=2"],
        pytest.param(["game=cliff", "learner=qtable", 'game.map="S.\n.G"', "steps=10"], marks=posix_only),
    ],
)
def test_the_reproducing_command_is_what_was_typed(words):
    assert shlex.split(reproducing(rlkit.train(*words).setup)) == ["python", "-m", "rlkit", *words]
