"""Bad input gets a short message that names the cause; odd but good input works."""

import json
import math
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rlkit
from rlkit.config.overrides import read_word
from rlkit.config.registry import KINDS, registry
from rlkit.config.settings import Settings
from rlkit.config.values import fields_of, typed


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("game=nmi", "Did you mean nim?"), ("game=Nim", "Did you mean nim?"), ("gama=0.5", "Did you mean gamma?"),
        ("+gama=0.5", "Did you mean gamma?"), ("alpha=0.1", "Did you mean learner.alpha?"),
        ("learner.alhpa=0.1", "Did you mean learner.alpha?"), ("gamma=0,5", "write 0.5"), ("gamma=1.5", "from 0 to 1"),
        ("gamma=nan", "finite"), ("episodes=-1", "at least 0"), ("episodes=1.5", "whole number"),
        ("game.heaps=[]", "no sticks"), ("game.heaps=3,4", "[3,4]"), ("game.heaps=[1,2", "list in brackets"),
        ("game.heaps=[1000000000]", "5,000"), ("seeds=1000000000", "100,000"), ("opponent=qtable", "without training"),
        ("game=connect4 learner=minimax learner.depth=99", "limit for this game is 15"), ("gamma = 0.5", "key=value"),
        ("game=breakout opponent=random", "two players"), ("opponent=saved", "opponent.dir"), ("game=gym", "game.id"),
        ("-m gamma=0,5", "gamma=5 must be from 0 to 1"), ("-m learner=qtable,oneshot learner.alhpa=1", "learner.alpha"),
        ("-m gamma=range(1000000000)", "10,000"), ("-m experiment=lessen", "Did you mean lesson?"),
        ("--multi", "--help"), ("lsit", "Did you mean list?"), ("list gams", "game"), ("resume nowhere", "not a run"),
        ("new game Nim!", "small letters"), ("new game nim", "taken"), ("check nmi", "Did you mean nim?"),
        ("gamma=${nothing}", "nothing"), ("-m hydra/launcher=jolib", "Did you mean joblib?"),
    ],
)  # fmt: skip
def test_bad_input(cli, words, message):
    outcome = cli(*words.split())
    lines = [line for line in outcome.err.splitlines() if line != "Planning the sweep."]
    assert (outcome.status, outcome.out) == (2, "") and 1 <= len(lines) <= 3
    assert message in outcome.err
    assert not list(Path().iterdir())


ODD = ["", "abc", "-1", "0", "0.5", "1e30", "-1e30", "nan", "inf", "null", "true", "[]", "[1]", "[[1],a]", "{a:1}", "ü"]
HOSTS = {
    "x_difference": "game=breakout", "position": "game=racing", "rays": "game=racing", "eyes": "game=mouse",
    "patterns": "game=tictactoe", "value_net": "game=tictactoe",
    "exclusive_colours": "game=mouse", "gym": "game.id=FrozenLake-v1", "openspiel": "game.id=tic_tac_toe",
}  # fmt: skip
SETTINGS = [("", name) for name in fields_of(Settings)] + [
    (f"{kind}={name} {HOSTS.get(name, '')}", f"{kind}.{field}")
    for kind in KINDS
    for name in registry().names(kind)
    for field in fields_of(registry().entry(kind, name).cls)
]


@pytest.mark.parametrize(("context", "key"), SETTINGS)
def test_every_setting_takes_or_refuses_odd_values(cli, context, key):
    statuses = set()
    for value in ODD:
        outcome = cli(*context.split(), f"{key}={value}", "--cfg")
        statuses.add(outcome.status)
        if outcome.status:
            assert outcome.err.count("\n") <= 3 and (key.split(".")[-1] in outcome.err or "no game" in outcome.err), (
                value
            )
    assert statuses <= {0, 2} and 2 in statuses


@pytest.mark.parametrize("folder", ["mein Lauf", "Größe", "a[1]", "a=b,c", "~x", "1e3", "${x}", "it's"])
def test_any_folder_name_works(cli, folder):
    assert cli("game=nim", "episodes=1e2", f"out={folder}").status == 0
    result = json.loads(Path(folder, "result.json").read_text())
    assert (result["format"], result["runs"][0]["episodes"]) == (1, 100)
    assert cli("gamma=0.5,0.9", "-m", "steps=10", f"out={folder}/sweep").status == 0
    assert sorted(path.name for path in Path().iterdir()) == [folder]


VALUES = st.recursive(
    st.integers() | st.floats(-1e9, 1e9) | st.booleans() | st.none() | st.text("ab1 ,'\"\\[]=ü#\n"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["x", "y"]), inner),
    max_leaves=6,
)


@given(VALUES)
def test_a_value_that_is_written_for_the_command_line_reads_back(value):
    assert read_word(f"key={typed(value)}").values == [value]


def test_what_is_typed_wins_and_ends_a_suggested_schedule():
    config = rlkit.train("game=racing", "exploration.epsilon=0.2", "learner.alpha=0.3", episodes=0).config
    assert config["exploration"] == {"name": "epsilon_greedy", "epsilon": 0.2, "final_epsilon": None, "decay": 0.5}
    assert (config["learner"]["alpha"], config["learner"]["final_alpha"], config["steps"]) == (0.3, None, None)
    assert rlkit.make("learner", "game=mouse", "learner.clip=inf").clip == math.inf


def write(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content)


def test_own_presets_and_experiments_as_windows_saves_them(cli):
    write("mine/game/tiny.yaml", b"\xef\xbb\xbfdefaults: [maze]\r\nmap: |\r\n  S.#\r\n  ..G  \r\n")
    write(
        "mine/experiment/own.yaml",
        b"\xef\xbb\xbf# @package _global_\r\ndefaults:\r\n  - override /game: tiny\r\n"
        b"steps: 2e3\r\nlearner:\r\n  alpha: 0.25\r\n"
        b"hydra:\r\n  sweeper:\r\n    params:\r\n      gamma: 0.9,1\r\n",
    )
    assert cli("--config-dir", "mine", "-m", "experiment=own", "out=sweep").status == 0
    run = rlkit.load("sweep/1")
    assert (run.metrics["return"], run.config["gamma"], run.config["learner"]["alpha"]) == (-3, 1, 0.25)
    assert "tiny" in cli("list", "game", "--config-dir", "mine").out


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("own", b"seeds: 2\nlearner:\n\talpha: 1\n", "own.yaml, line 3: there is a tab"),
        ("own", "seeds: 2\n# Größe\n".encode("cp1252"), "own.yaml, line 2: this is not UTF-8"),
        ("own", "seeds: 2\n".encode("utf-16"), "own.yaml, line 1: this is not UTF-8"),
        ("own", b"seeds: 2\nseeds: 3\n", "line 2: 'seeds' is given twice"),
        ("own", "seeds: 2\ngamma:\xa00.5\nsteps: 9\n".encode(), "line 2: there is a no-break space"),
        ("own", b"game:\nseeds: 2\n", "`game:` has no value"),
        ("own", b"gama: 0.5\n", "Did you mean gamma?"),
        ("own", b"game: nmi\n", "Did you mean nim?"),
        ("own", b"gamma=0.5\n", "expected settings"),
        ("lesson", b"seeds: 2\n", "has the same name as"),
    ],
)
def test_faulty_yaml_is_named(cli, name, content, message):
    write(f"mine/experiment/{name}.yaml", content)
    outcome = cli("--config-dir", "mine", f"experiment={name}")
    assert outcome.status == 2 and message in outcome.err


def test_help_and_list_name_every_plugin_without_loading_numba_or_hydra(process):
    for word in ("--help", "list"):
        outcome = process(word, env={"PYTHONPROFILEIMPORTTIME": "1"})
        assert all(name in outcome.out for kind in KINDS for name in registry().names(kind))
        assert " numba" not in outcome.err and " hydra" not in outcome.err


def test_tab_completion(process):
    def offers(line):
        return process("-sc", "query=bash", env={"COMP_LINE": f"rlkit {line}"}).out.split()

    assert offers("game=ni") == ["game=nim"]
    assert offers("game=mouse learner.cl") == ["learner.clip="]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"map: S.G", "must say which game it builds on"),
        (b"defaults: [own]", "must say which game it builds on"),
        (b"defaults: maze", "must be a list"),
        (b"defaults: [mase]", "Did you mean maze?"),
        (b"defaults: [maze]\nsuggest: {gama: 0.5}", "Did you mean gamma?"),
        (b"defaults: [maze]\nsuggest: {learner: {alpha: 0.1}}", "with a dot"),
    ],
)
def test_a_faulty_preset_is_named(cli, content, message):
    write("mine/game/own.yaml", content)
    outcome = cli("--config-dir", "mine", "game=own")
    assert outcome.status == 2 and message in outcome.err
