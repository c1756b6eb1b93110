"""Plugins from other packages, and from notebooks."""

import os
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

import pytest
from helpers import assert_same_agent, table_of

import rlkit
from rlkit.config.registry import KINDS, registry
from rlkit.runs.trainer import resume_run
from rlkit_plugins.learners.qtable import QTable


def install(site, package, module):
    """What pip leaves behind, without its wait."""
    info = site / f"{package.replace('-', '_')}-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[rlkit]\n{module} = {module}\n")
    return os.environ | {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"}


def scaffold(cli, kind, name):
    assert cli("new", kind, name).status == 0
    folder = Path(f"rlkit-{name}").resolve()
    project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
    return folder / f"rlkit_{name}.py", install(folder, project["name"], project["entry-points"]["rlkit"][name])


@pytest.mark.parametrize("kind", KINDS)
def test_a_new_package_works_as_it_is(cli, process, kind):
    source, env = scaffold(cli, kind, "mine")
    assert "rlkit-mine" in process("list", kind, env=env).out and "mine" in process("--help", env=env).out
    launcher = ["hydra/launcher=joblib"] * (kind == "learner")
    outcome = process("-m", *launcher, f"{kind}=mine", "gamma=0.5,0.9", "steps=300", "out=sweep", env=env)
    assert outcome.status == 0 and "optimal_moves" in outcome.out, outcome.err
    tested = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd=source.parent, env=env, capture_output=True, text=True
    )
    assert "1 passed" in tested.stdout, tested.stdout


def test_all_new_plugins_can_be_compiled(cli):
    words = []
    for kind in KINDS:
        assert cli("new", kind, f"my_{kind}").status == 0
        source = Path(f"rlkit-my_{kind}/rlkit_my_{kind}.py")
        text = source.read_text("utf-8")
        assert "# @rlkit.compiled" in text
        source.write_text(text.replace("# @rlkit.compiled", "@rlkit.compiled"), "utf-8")
        words.append(f"{kind}={source}")
    assert cli(*words, "compile=true", "steps=300", "out=run").status == 0
    assert rlkit.load("run").result["compiled"]


@dataclass(frozen=True)
class StandIn(rlkit.Reward):
    cost: float


def test_an_edit_to_a_helper_takes_effect_and_a_failure_names_its_line(cli, process):
    source, env = scaffold(cli, "reward", "mine")
    text = (
        source.read_text()
        .replace("# @rlkit.compiled", "@rlkit.compiled")
        .replace("score - self.cost", "helper.bonus()")
    )
    source.write_text(f"import helper\n{text}")
    words = "reward=mine", "gamma=0", "steps=200"
    for number, (bonus, compiles) in enumerate([(3.0, True), (3.0, False), (7.0, True)]):
        source.with_name("helper.py").write_text(f"BONUS = {bonus}\n\ndef bonus():\n    return BONUS\n")
        outcome = process(*words, f"out={number}", env=env)
        assert compiles or "Compiling" not in outcome.err
        assert max(rlkit.load(str(number), reward=StandIn).values("3,4,5").values()) == bonus
    source.with_name("helper.py").write_text("import json\n\ndef bonus():\n    return json.loads('1')\n")
    outcome = process(*words, env=env)
    assert outcome.status == 2 and "helper.py, line 4" in outcome.err and "remove @compiled" in outcome.err
    assert len([line for line in outcome.err.splitlines() if not line.startswith("Compiling")]) == 3


def test_a_broken_package_is_reported_and_two_of_one_name_are_an_error(process, tmp_path):
    (tmp_path / "broken.py").write_text("raise ImportError('no such luck')")
    (tmp_path / "twin.py").write_text(
        "import rlkit\nclass Twin(rlkit.Game):\n    name = 'mouse'\n"
        "@rlkit.hookimpl\ndef rlkit_plugins():\n    return [Twin]\n"
    )
    install(tmp_path, "rlkit-broken", "broken")
    env = install(tmp_path, "rlkit-twin", "twin")
    outcome = process("game=nim", env=env)
    assert outcome.status == 0 and "rlkit-broken is left out: ImportError: no such luck" in outcome.err
    outcome = process("game=mouse", env=env)
    assert outcome.status == 2 and "rlkit-lab" in outcome.err and "rlkit-twin" in outcome.err


def test_an_exception_in_a_users_plugin_keeps_its_traceback(cli, process):
    source, env = scaffold(cli, "reward", "mine")
    source.write_text(source.read_text().replace("score - self.cost", "score / 0"))
    outcome = process("reward=mine", "out=run", env=env)
    assert outcome.status == 1 and "rlkit_mine.py" in outcome.err and "ZeroDivisionError" in outcome.err
    assert cli("steps=1", "out=run").status == 0  # nothing was saved, so the folder is free


@dataclass(frozen=True)
class Pile(rlkit.Game):
    """Ordinary Python: take one or two; the last one wins."""

    players, move_count = 2, 2
    size: int = 7

    @property
    def observation(self):
        return [rlkit.Number("left", 0, self.size)]

    def start(self, rng):
        return {"coins": ["o"] * self.size, "turn": "first"}

    def player(self, state):
        return ["first", "second"].index(state["turn"])

    def is_legal(self, state, move):
        return move < len(state["coins"])

    def step(self, state, move, rng):
        coins = state["coins"][move + 1 :]
        return {"coins": coins, "turn": "second" if state["turn"] == "first" else "first"}, float(not coins), not coins

    def observe(self, state):
        return [len(state["coins"])]


class Dictionary(rlkit.Learner):
    def new_memory(self, rng):
        return {}

    def values(self, memory, view, out):
        out[:] = [memory.get((view.rows[0], int(move)), 0.0) for move in view.moves]

    def learn(self, memory, step):
        later = [memory.get((step.after.rows[0], int(move)), 0.0) for move in step.after.moves]
        memory[step.before.rows[0], step.move] = step.reward + step.discount * max(later, default=0)


@pytest.mark.parametrize("learner", sorted({*registry().names("learner")} - {"rule", "value_net"}))
def test_a_plain_game_works_with_every_learner(learner):
    run = rlkit.train(game=Pile(size=4), learner=learner, steps=600, evaluate_every=0)
    assert run.metrics["exact"]
    is_good = run.metrics["optimal_moves"] > 0.9 if run.agent.learner.has_policy else run.metrics["unbeatable"]
    assert is_good or learner in ("random", "oneshot", "trace_net", "qnet")


def test_plain_plugins_are_saved_and_resumed_in_mid_episode(tmp_path):
    plugins = {"game": Pile, "learner": Dictionary}
    rlkit.train(**plugins, opponent="random", steps=101, decay_steps=500, out=tmp_path / "parts")
    rlkit.train(**plugins, opponent="random", steps=500, out=tmp_path / "whole")
    resume_run(tmp_path / "parts", plugins | {"steps": 500})
    assert_same_agent(tmp_path / "parts", tmp_path / "whole")
    agent = rlkit.load(tmp_path / "parts", **plugins).agent
    assert agent.values(agent.look({"coins": ["o"] * 2, "turn": "first"}, 0, False)).tolist() == [-1, 1]


def test_a_subclass_inherits_defaults_but_not_the_compiled_mark():
    class Mine(QTable):
        pass

    mine, theirs = (rlkit.train(learner=cls(alpha=0.5), steps=500) for cls in (Mine, QTable))
    assert (mine.setup.is_fast, theirs.setup.is_fast) == (False, True)
    assert table_of(mine).tolist() == table_of(theirs).tolist()


def test_a_plain_subclass_of_a_game_drops_the_suggested_restarts():
    class Mine(type(rlkit.make("game", game="nim"))):
        pass

    assert rlkit.train(game=Mine(heaps=[1, 2]), steps=200).metrics["optimal_moves"] == 1
    with pytest.raises(rlkit.Misfit, match="restarts needs a compiled game"):
        rlkit.train(game=Mine, restarts=0.5)


def test_a_compiled_class_in_a_notebook_follows_its_cells():
    cells = {"__name__": "__main__", "rlkit": rlkit}
    exec(
        "@rlkit.compiled\nclass Flat(rlkit.Reward):\n    def reward(self, before, move, after, score): return PAY",
        cells,
    )
    for cells["PAY"] in (2.0, 5.0):
        run = rlkit.train(reward=cells["Flat"], gamma=0, steps=200, compile=True)
        assert run.result["compiled"] and max(run.values("3,4,5").values()) == cells["PAY"]
