"""`compile=auto`, plain plugins within the compiled loop, and life without Numba. No choice changes a result."""

import collections
import functools
import json
import math
import os
import random
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import assert_same_agent, result_of, table_of

import rlkit
from rlkit.compiler import calls, choice
from rlkit.compiler.rounding import may_round
from rlkit.config.registry import registry
from rlkit.config.user_files import definition_in
from rlkit.play.playout import random_play
from rlkit_plugins.encoders.tiles import Tiles
from rlkit_plugins.exploration.least_tried import LeastTried
from rlkit_plugins.games.nim import Nim
from rlkit_plugins.learners.expected_sarsa import ExpectedSarsa

COMMANDS = """
import sys
from rlkit.cli.main import status_of
assert not any(status_of(line.split()) for line in {lines})
print("numba" in sys.modules)
"""
WITHOUT = "import sys, yaml\nsys.modules['numba'] = sys.modules['llvmlite'] = None\ndel yaml.CSafeLoader\n"


def test_a_short_job_and_its_views_never_import_numba_and_a_long_one_is_compiled(python, tmp_path):
    lines = ["game=nim out=run", *(f"{view} run" for view in ("watch", "inspect", "table", "explain", "report"))]
    cold = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    assert python(COMMANDS.format(lines=lines), env=cold, stdin=subprocess.DEVNULL).endswith("False\n")
    assert not json.loads((tmp_path / "run/result.json").read_text())["compiled"]
    assert rlkit.train(game="nim", steps=3e6).result["compiled"]


def test_time_as_python_adds_up_over_commands_until_it_is_worth_compiling(monkeypatch, tmp_path):
    def halve(out):
        rlkit.pace(1.0)
        out[0] /= 2

    def command():
        calls.accounts.clear()
        call = calls.Call(halve, out)
        call()
        call.prepare()
        return call.entry is not None

    out, ticks = np.array([64.0]), iter(range(10**9))
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(choice, "clock", lambda: next(ticks) * 0.15)
    monkeypatch.setattr(choice, "slowness", lambda: 1.0)
    with choice.expecting(seconds=5):
        compiled = [command() for _ in range(5)]
    assert compiled[0] is False and compiled[-1] is True and out[0] == 2


def test_a_kernel_that_overruns_its_own_estimate_is_compiled_all_the_same(monkeypatch, tmp_path):
    def count(out):
        for number in range(1, 100):
            rlkit.pace(1.0 * number)
            out[0] = number

    out, ticks = np.zeros(1), iter(range(10**9))
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(choice, "clock", lambda: next(ticks) * 0.1)
    monkeypatch.setattr(choice, "slowness", lambda: 1.0)
    (call := calls.Call(count, out))()
    assert call.entry and out[0] == 99


def test_it_runs_without_numba_and_without_yamls_c_loader(python, tmp_path):
    lines = ["game=nim steps=2000 compile=true seeds=2 out=run", "inspect run", "learner=qnet steps=40 out=net"]
    python(WITHOUT + COMMANDS.format(lines=lines))
    rlkit.train(game="nim", steps=2000, compile=True, seeds=2, out=tmp_path / "compiled")
    assert_same_agent(tmp_path / "run", tmp_path / "compiled", seed=1)
    assert not rlkit.load(tmp_path / "run").result["compiled"]


def outcome(folder):
    result = result_of(folder)
    return result["runs"], Path(folder, "curves.csv").read_text()


@pytest.mark.parametrize("words", ["game=nim", "game=cliff", "game=mouse grade_episodes=3"])
def test_changing_to_machine_code_at_any_moment_changes_nothing(cli, monkeypatch, words):
    words = [*words.split(), "steps=2500", "evaluate_every=1250"]
    cli(*words, "compile=true", "out=always")
    dice, prepare = random.Random(0), calls.Call.prepare
    ticks = iter(range(10**9))
    monkeypatch.setattr(choice, "clock", lambda: next(ticks) * 1e-3)
    monkeypatch.setattr(
        calls.Call,
        "prepare",
        lambda call, ahead=0.0: bool(call.entry) or (dice.random() < 0.2 and prepare(call, math.inf)),
    )
    cli(*words, "out=sometimes")
    assert_same_agent("always", "sometimes")
    assert outcome("always") == outcome("sometimes")


PLAIN = {
    "reward": lambda before, move, after, score: score + {0: 0.25}.get(after.sticks % 3, 0),
    "encoder": type("Own", (Tiles,), {}),
    "exploration": type("Own", (LeastTried,), {}),
    "learner": type("Own", (ExpectedSarsa,), {}),
    "game": type("Own", (Nim,), {}),
}


@pytest.mark.parametrize("kinds", [["reward"], ["encoder", "exploration", "learner"], ["game"]])
def test_plain_plugins_run_within_the_compiled_loop_as_without_it(tmp_path, kinds):
    own = {kind: PLAIN[kind] for kind in kinds}
    runs = [
        rlkit.train(**own, steps=1500, evaluate_every=0, compile=mode, out=tmp_path / str(mode))
        for mode in (True, False)
    ]
    assert [run.result["compiled"] for run in runs] == [True, False] and runs[0].metrics == runs[1].metrics
    assert_same_agent(tmp_path / "True", tmp_path / "False")


def test_an_edit_of_a_plain_plugin_compiles_nothing_and_its_exception_arrives_whole():
    brief = {"steps": 200, "evaluate_every": 0, "compile": True}
    rlkit.train(reward=PLAIN["reward"], **brief)
    known, calls_left = len(calls.cache.known), list(range(100))
    with pytest.raises(IndexError):
        rlkit.train(reward=lambda before, move, after, score: calls_left.pop(), **brief)
    assert len(calls.cache.known) == known


Spot = collections.namedtuple("Spot", "x y")
HALVES = np.float32([0.5, 1.5])


def helper(number):
    return np.exp(number)


@pytest.mark.parametrize(
    ("function", "rounds"),
    [
        (lambda state: math.sqrt(state.x) + state.y * 2 + abs(min(state.x, 1)), False),
        (lambda state: np.zeros(3, np.int64)[rlkit.combine(state.x, 1) % 3], False),
        (lambda state: Spot(state.x, 1)._replace(y=len(state)), False),
        (lambda state: state.x**2, True),
        (lambda state: state.x * 2654435761 % 997, True),
        (lambda state: HALVES[state.x], True),
        (lambda state: state.cells.sum(), True),
        (lambda state: helper(state.x), True),
        (lambda state: math.hypot(state.x, state.y), True),
        (lambda state: np.float32(state.x), True),
        (lambda state: random.random(), True),
    ],
)
def test_code_that_may_round_otherwise_is_told_from_its_source(function, rounds):
    assert may_round(type("Own", (rlkit.Encoder,), {"key": lambda self, state: function(state)})) == rounds


def test_a_narrow_array_that_is_made_once_counts_and_a_usual_game_does_not():
    assert may_round(
        type("Own", (rlkit.Reward,), {"weights": functools.cached_property(lambda _: np.ones(2, "float32"))})
    )
    assert not may_round(
        definition_in("game", str(Path(__file__).parents[1] / "examples/rlkit-chomp/rlkit_chomp/__init__.py"))
    )


@pytest.mark.parametrize("name", sorted({*registry().names("game")} - {"gym", "openspiel"}))
def test_a_built_in_state_holds_pythons_numbers_as_it_does_in_machine_code(name):
    game, rng = rlkit.make("game", game=name), rlkit.Random(0)
    states = [game.steer(each.before, each.move, np.ones(2), rng)[0] for each in random_play(game, 1500, 1500)]
    assert {type(part) for state in states for part in state} <= {int, float}


def test_pace_in_a_plugin_never_stops_the_loop_midway(monkeypatch):
    def reward(before, move, after, score):
        rlkit.pace(1e-9)
        return score

    brief, ticks = {"steps": 400, "evaluate_every": 0, "reward": reward}, iter(range(10**9))
    wanted = table_of(rlkit.train(**brief, compile=False)).tolist()
    monkeypatch.setattr(choice, "clock", lambda: next(ticks) * 0.01)
    monkeypatch.setattr(calls.Call, "prepare", lambda call, ahead=0.0: call.resumes and ahead > 0.3 and not call.entry)
    assert table_of(rlkit.train(**brief)).tolist() == wanted


def test_a_net_is_compiled_however_short_the_job():
    assert rlkit.train(game="racing", learner="qnet", steps=5, grade_episodes=1).result["compiled"]


def test_redirected_output_is_utf_8_in_any_locale(process):
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    process("game=nim", "steps=100", "out=run", env=env)
    shown = process("explain", "run", env=env).out
    assert "γ × max" in shown and "┃" in shown
