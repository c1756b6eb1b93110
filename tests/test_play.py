"""`play`, `watch` and `explain` as a person meets them: in a real terminal."""

import os
import re
import sys

import pytest
from helpers import posix_only

import rlkit

pexpect = pytest.importorskip("pexpect")
pytestmark = posix_only
PROMPT = "Your move: "


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    rlkit.train(game="nim", out=str(folder / "trained"))
    rlkit.train(game="nim", episodes=0, out=str(folder / "untrained"))
    rlkit.train(game="cliff", out=str(folder / "cliff"))
    return folder


def terminal(*words):
    environment = os.environ | {"TERM": "xterm-256color", "PYTHONUTF8": "1", "PROMPT_TOOLKIT_NO_CPR": "1"}
    arguments = ["-m", "rlkit", *map(str, words)]
    return pexpect.spawn(sys.executable, arguments, env=environment, encoding="utf-8", dimensions=(24, 80), timeout=200)


def plain(text):
    return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]|\r", "", text)


def status(child):
    child.expect(pexpect.EOF)
    child.close()
    return child.exitstatus


def by_nim_sum(heaps):
    total = heaps[0] ^ heaps[1] ^ heaps[2]
    winning = [(heap, size - (size ^ total)) for heap, size in enumerate(heaps) if size ^ total < size]
    heap, taken = winning[0] if winning else (heaps.index(max(heaps)), 1)
    return f"{'abc'[heap]}{taken}"


def play_perfectly(child):
    """Reads the heaps off the screen, and returns the last screen."""
    while child.expect([PROMPT, pexpect.EOF]) == 0:
        child.sendline(by_nim_sum([int(size) for size in re.findall(r"│ +[abc] +│ +(\d)", plain(child.before))]))
    return plain(child.before)


def test_a_trained_agent_beats_perfect_play_from_the_winning_seat(runs):
    assert "The agent wins." in play_perfectly(terminal("play", runs / "trained", "--second"))


def test_an_untrained_agent_loses_from_the_same_seat(runs):
    assert "You win." in play_perfectly(terminal("play", runs / "untrained", "--second", "--seed", 1))


def test_wrong_input_asks_again_and_the_end_of_input_leaves(runs):
    child = terminal("play", runs / "trained")
    child.expect(PROMPT)
    for wrong in ("a9", "", "<b>&[red]"):
        child.sendline(wrong)
        child.expect(PROMPT)
        assert f"'{wrong}' is no legal move" in plain(child.before)
    child.sendline("?")
    child.expect(PROMPT)
    hint = plain(child.before)
    assert re.search(r"a2 +0\.\d+★ +│█+\S? +1\n", hint)
    assert max(map(len, hint.splitlines())) <= 80
    child.sendline("A2")
    child.expect("The agent plays")
    child.expect(PROMPT)
    child.sendeof()
    assert status(child) == 0
    assert "Traceback" not in child.before


def test_ctrl_c_leaves_a_game(runs):
    child = terminal("play", runs / "trained")
    child.expect(PROMPT)
    child.sendintr()
    assert status(child) == 130


def test_a_game_for_one_is_played_alone(runs, process):
    outcome = process("play", runs / "cliff", input="\n".join(["up", *["right"] * 11, "down"]))
    assert "Over after 13 steps with a score of -13: the goal is reached." in outcome.out
    assert process("play", runs / "cliff", "--second").status == 2


def test_arrow_keys_need_no_enter(runs):
    child = terminal("play", runs / "cliff")
    for step, key in enumerate(["\x1b[A", "r\r", *["\x1b[C"] * 10, "\x1b[B"]):
        child.expect(f"(?s)step {step}, score.*Your move:")
        child.send(key)
    assert status(child) == 0 and "Over after 13 steps" in plain(child.before)


def test_watch_draws_every_step(runs):
    child = terminal("watch", runs / "cliff", "--speed", 500)
    assert status(child) == 0
    screen = plain(child.before)
    assert {int(step) for step in re.findall(r"step (\d+), score", screen)} == set(range(13))
    assert re.search(r"▶ up +-13\.00", screen)


def test_explain_waits_for_enter(runs):
    child = terminal("explain", runs / "untrained")
    for step in (1, 2):
        child.expect("Enter for the next step")
        assert re.findall(r"Step (\d+),", plain(child.before)) == [str(step)]
        child.sendline("" if step == 1 else "q")
    assert status(child) == 0
