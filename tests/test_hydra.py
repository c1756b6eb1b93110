"""What Hydra's users are used to."""

import itertools
import json
import re
import time
from pathlib import Path

import pytest
import yaml
from helpers import assert_same_agent, result_of
from hydra.experimental.callback import Callback
from test_sweeps import summary

import rlkit
from rlkit.config.defaults import MAIN_CONF
from rlkit.config.dotted import nested
from rlkit.config.registry import KINDS, registry
from rlkit.config.resolver import resolve
from rlkit.config.text_files import read_yaml


def test_interpolation_names_folders(cli):
    cli("steps=10", "hydra.run.dir=runs/${game.name}_${gamma}/${now:%Y}_${hydra:runtime.choices.learner}")
    assert result_of(f"runs/nim_0.9/{time.strftime('%Y')}_qtable")
    words = "hydra.sweep.dir=by_${learner.name}", "hydra.sweep.subdir=${hydra.job.num}/${hydra.job.override_dirname}"
    assert cli("-m", "steps=10", "gamma=0.5,1", *words).status == cli("report", "by_qtable").status == 0
    assert sorted(row["job"] for row in summary("by_qtable")) == ["0/gamma=0.5,steps=10", "1/gamma=1,steps=10"]
    assert cli("resume", "by_qtable", "steps=20").status == 0
    assert rlkit.load("by_qtable/1/gamma=1,steps=10").runs[0]["steps"] == 20


def test_out_is_text_and_says_so(cli, caplog):
    assert cli("steps=10", "out=${gamma}").status == 0 and result_of("${gamma}") and "hydra.run.dir" in caplog.text


def test_interpolation_reaches_values_that_nobody_said():
    assert rlkit.make("learner", "game=breakout", "learner.alpha=${gamma}").alpha == 0.5
    learner = rlkit.make("learner", "game=breakout", "encoder=exact", "learner.initial=${learner.alpha}")
    assert learner.initial == 0.75


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("hydra.job.chdir=true", "no effect"), ("hydra.verbose=true", "no effect"), ("gamma=${gamma}", "gamma"),
        ("+hydra.job.env_set.A=b", "no effect"), ("hydra/job_logging=default", "no effect"),
        ("hydra.sweep.subdir=x", "add -m"), ("-m hydra.run.dir=x", "single"), ("hydra.run.dir=${gama}", "gama"),
        ("-m hydra.sweeper.max_batch_size=2", "no effect"), ("-m hydra.mode=RUN", "no effect"), ("steps=???", "needs"),
        ("-m gamma=0,1 hydra.sweep.subdir=same", "of its own"), ("-m gamma=0,1 hydra.sweep.subdir=../${gamma}", "own"),
        ("out=a hydra.run.dir=${gamma}", "both"), ("--cfg nothing", "hydra"), ("--resolve", "--cfg"),
        ("--cfg --package lerner", "learner"), ("--config-name lost", "lost.yaml"),
        ("+hydra.callbacks.a._target_=no.Such", "no.Such"),
    ],
)  # fmt: skip
def test_what_would_have_no_effect_is_refused(cli, words, cause):
    outcome = cli(*words.split())
    assert outcome.status == 2 and cause in outcome.err and not list(Path().rglob("*.json"))


class Diary(Callback):
    def on_run_start(self, config, **_):
        Path("calls").write_text(f"run {config.gamma}\n")

    def on_multirun_start(self, config, **_):
        Path("calls").write_text("multirun\n")

    def on_job_end(self, config, job_return, **_):
        folder = Path(config.hydra.runtime.output_dir)
        with Path("calls").open("a") as file:
            print(config.gamma, config.learner.alpha, job_return.return_value, folder.name, file=file)


def test_callbacks_get_each_jobs_real_config(cli):
    callback = f"+hydra.callbacks.diary._target_={__name__}.Diary"
    assert cli(callback, "out=run").status == 0 and Path("calls").read_text() == "run 0.9\n0.9 1.0 1.0 run\n"
    assert cli("-m", callback, "gamma=0.5,0.7").status == 0
    assert Path("calls").read_text() == "multirun\n0.5 1.0 1.0 0\n0.7 1.0 1.0 1\n"


@pytest.mark.parametrize("words", ["game=maze game.map=#.G/S..", "game=racing", "opponent=minimax:depth=1 gamma=0.3"])
def test_a_runs_config_trains_it_again(cli, words):
    cli(*words.split(), "steps=300", "out=first")
    assert cli("--config-dir", "first", "--config-name", "config", "out=again").status == 0
    assert result_of("again") == result_of("first")
    assert_same_agent("again", "first")


PRIMARY = """
defaults:
  - game: breakout
  - common
  - _self_
learner: {name: sarsa, alpha: "${gamma}"}
steps: 50
hydra:
  run:
    dir: runs/${learner.name}
  sweep:
    dir: sweeps
"""


def test_a_primary_config_lies_beneath_what_is_typed(cli):
    Path("mine.yaml").write_text(PRIMARY)
    Path("common.yaml").write_text("seed: 4")
    assert cli("-cn", "mine", "learner=qtable", "episodes=2").status == 0
    config = result_of("runs/qtable")["config"]
    assert (config["game"]["name"], config["learner"]["alpha"], config["steps"], config["seed"]) == (
        "breakout",
        0.5,
        None,
        4,
    )
    assert re.search(r"alpha: 0.5 +# in \S*mine.yaml as \$\{gamma\}", cli("-cn", "mine.yaml", "--cfg").out)


@pytest.mark.parametrize("base", ["defaults: [game: maze, learner: sarsa]", "game: maze\nlearner: sarsa"])
def test_a_primary_config_builds_on_another(cli, base):
    Path("base.yaml").write_text(f"{base}\nseed: 4\ngamma: 0")
    Path("kid.yaml").write_text("defaults: [base, learner: oneshot]\ngamma: 1")
    for typed, game in [([], "maze"), (["game=cliff"], "cliff")]:
        config = yaml.safe_load(cli("-cn", "kid", "--cfg", *typed).out)
        assert (config["game"]["name"], config["learner"]["name"], config["seed"], config["gamma"]) == (
            game,
            "oneshot",
            4,
            1,
        )


def test_cfg_tells_each_values_source_for_each_job(cli):
    out = cli("-m", "--cfg", "experiment=cliff_walking", "seeds=2").out
    assert [job["learner"]["name"] for job in yaml.safe_load_all(out)] == ["qtable", "sarsa"]
    for line in [
        r"seeds: 2 +# typed",
        r"alpha: 0.5 +# in \S+cliff_walking.yaml",
        r"initial: 0.0 +# default in learner/qt",
    ]:
        assert len(re.findall(line, out)) == 2
    assert yaml.safe_load(cli("--cfg", "job", "game=maze").out) == rlkit.train(game="maze").config
    assert yaml.safe_load(cli("--cfg", "--package", "exploration").out) == {"name": "least_tried", "epsilon": 1}


def test_hydras_own_config_and_info(cli, process):
    words = "--cfg", "hydra", "-p", "hydra.run", "hydra.run.dir=${gamma}_x"
    assert [cli(*words, *more).out for more in ([], ["--resolve"])] == ["dir: ${gamma}_x\n", "dir: 0.9_x\n"]
    assert yaml.safe_load(cli("--cfg", "all", "--resolve").out).keys() > {"hydra", "game", "gamma"}
    info = process("--info", "game=breakout").out
    assert "game/breakout" in info and "x_difference" in info and "Installed Hydra Plugins" in info


def test_every_value_in_the_yaml_applies_to_some_run():
    def values(block, prefix, source):
        for key, value in block.items():
            if "=" in key:
                yield from values(value, prefix, f"{source} for {key}")
            elif key not in ("suggest", "defaults", "hydra"):
                yield f"{key}.name" if key in (*KINDS, "opponent", "search") else prefix + key, source

    stated = set(values(read_yaml(MAIN_CONF / "config.yaml"), "", "default in config.yaml"))
    for file in (file for kind in KINDS for file in MAIN_CONF.glob(f"{kind}/*.yaml")):
        name, content = f"{file.parent.name}/{file.name}", read_yaml(file)
        stated |= {*values(content, f"{file.parent.name}.", f"default in {name}")}
        stated |= {*values(content.get("suggest", {}), "", f"suggested by {name}")}
    games = [{"game": name} for name in registry().names("game") if name not in ("gym", "openspiel")]
    games += [{}, {"game": "openspiel", "game.id": "pig"}]
    others = [{kind: name} for kind in KINDS[1:] for name in registry().names(kind)] + [{"opponent": "random"}, {}]
    for game, other in [*itertools.product(games, others), ({"game": "gym"}, {"game.id": "MountainCar-v0"})]:
        try:
            stated -= resolve(nested((game | other).items())).sources.items()
        except rlkit.BadInput:
            continue
    for name, key in itertools.product(("reinforce", "actor_critic"), ("learner.alpha", "learner.final_alpha")):
        stated.remove((key, f"default in learner/{name}.yaml"))  # they suggest the same, to overrule a game's
    assert {key for key, _ in stated} == {
        "game.id",
        "game.spaces",
        "decay_steps",
        "decay_episodes",
    }  # typed, or filled in


SWEEPER = """
from hydra.core.plugins import Plugins
from hydra.plugins.sweeper import Sweeper
import os, pathlib

class Halving(Sweeper):
    def __init__(self, direction):
        self.direction = direction

    def setup(self, *, hydra_context, task_function, config):
        self.launcher = Plugins.instance().instantiate_launcher(hydra_context, task_function, config)

    def sweep(self, arguments):
        for job in range(4):
            if job == 2 and os.path.exists("stop"):
                os.kill(os.getpid(), 9)
            (result,) = self.launcher.launch([[f"steps={800 >> job}"]], job)
            print("got", self.direction, round(result.return_value, 9))
"""


def test_a_sweeper_optimises_what_ranks_the_table_and_resumes(process, tmp_path):
    files = {
        "hydra_plugins/halving.py": SWEEPER,
        "conf/hydra/sweeper/halving.yaml": "_target_: hydra_plugins.halving.Halving\ndirection: maximize",
        "stop": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    words = "-cd", "conf", "hydra/sweeper=halving", "steps=interval(1,9)", "show=[-losses_vs_random]", "out=sweep"
    assert process("-m", *words).status in (-9, 9)
    assert len(json.loads((tmp_path / "sweep/sweep.json").read_text())["jobs"]) == 2
    (tmp_path / "stop").unlink()
    first = (tmp_path / "sweep/0/result.json").stat().st_mtime_ns
    assert "more jobs to propose" in process("resume", "sweep").out  # its config folder may name code
    out = process("resume", "sweep", "-cd", "conf").out
    rows = sorted(summary(tmp_path / "sweep"), key=lambda row: row["job"])
    assert re.findall(r"got (.*)", out) == [f"minimize {round(float(row['losses_vs_random']), 9)}" for row in rows]
    assert len(rows) == 4 and (tmp_path / "sweep/0/result.json").stat().st_mtime_ns == first
