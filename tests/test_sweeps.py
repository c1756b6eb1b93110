import csv
import os
import signal
from pathlib import Path

import numpy as np
import pytest
from helpers import assert_same_agent, posix_only, result_of
from test_saving import begun

from rlkit.config.compose import standard_composer
from rlkit.config.overrides import read_word
from rlkit.config.request import Request
from rlkit.storage.files import csv_rows
from rlkit.sweeps import statistics
from rlkit.sweeps.planning import grid


def summary(folder):
    with Path(folder, "summary.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_a_sweep_ends_in_a_ranked_table(cli):
    outcome = cli("learner=oneshot,qtable,rule", "-m", "gamma=0.5,0.9", "seeds=8", "out=sweep")
    rows = summary("sweep")
    assert outcome.status == 0 and "leader is not distinguishable" in outcome.out
    assert [row["learner"] for row in rows] == ["qtable"] * 2 + ["oneshot"] * 2 + ["rule"] * 2
    assert [row["goal_never"] for row in rows] == ["0", "0", "8", "8", "", ""]
    assert rows[4]["status"] == "skipped" and "rule of thumb" in rows[4]["reason"] and "rule of thumb" in outcome.out
    returns = [run["metrics"]["return"] for run in result_of(f"sweep/{rows[2]['job']}")["runs"]]
    assert float(rows[2]["return"]) == pytest.approx(np.mean(returns))
    assert "distinguishable" not in cli("-m", "learner=oneshot,qtable", "seeds=8").out


def test_a_setting_applies_to_the_jobs_that_have_it(cli):
    cli("-m", "learner=qtable,random", "learner.alpha=0.5,1", "out=sweep")
    assert sorted((row["learner"], row["learner.alpha"]) for row in summary("sweep")) == [
        ("qtable", "0.5"),
        ("qtable", "1"),
        ("random", "–"),
    ]


@pytest.mark.parametrize("launcher", ["joblib", pytest.param("submitit_local", marks=posix_only)])
def test_launchers_give_the_same_table_and_files(process, tmp_path, launcher):
    words = ["-m", "steps=500,2000,4000", "seeds=3"]
    here, there = process(*words, "out=here"), process(*words, f"hydra/launcher={launcher}", "out=there")
    assert there.status == 0, there.err
    assert there.out.replace("there", "here") == here.out
    assert summary(tmp_path / "here") == summary(tmp_path / "there")
    for job in "012":
        assert_same_agent(tmp_path / "here" / job, tmp_path / "there" / job, seed=2)


def test_all_failed_jobs_are_named_and_the_rest_is_kept(cli):
    outcome = cli("-m", "game=breakout", "learner=qnet", "steps=2000", "learner.rate=1e20,0.003,1e25", "out=sweep")
    assert outcome.status == 1
    assert "Job 0 " in outcome.err and "Job 2 " in outcome.err and outcome.err.count("diverged") == 2
    assert [row["status"] for row in summary("sweep")] == ["done", "failed", "failed"]


@posix_only
def test_resume_does_only_the_unfinished_jobs(cli, tmp_path):
    words = "-m game=tictactoe steps=100,2e7,200"
    child = begun(f"{words} out=sweep", tmp_path, "sweep/1/agents")
    child.send_signal(signal.SIGTERM)
    assert child.wait() == 130 and "resume sweep" in child.stderr.read()
    os.utime("sweep/0/result.json", (1, 1))
    assert cli("resume", "sweep").status == cli(*words.split(), "out=whole").status == 0
    assert Path("sweep/0/result.json").stat().st_mtime == 1
    assert summary("sweep") == summary("whole")


SWEEPER = """
from dataclasses import dataclass
from hydra.core.plugins import Plugins
from hydra.plugins.sweeper import Sweeper

class Doubling(Sweeper):
    def setup(self, *, hydra_context, task_function, config):
        self.launcher = Plugins.instance().instantiate_launcher(hydra_context, task_function, config)

    def sweep(self, arguments):
        fixed = [word for word in arguments if "interval" not in word]
        for job in range(9):
            (result,) = self.launcher.launch([[*fixed, f"steps={100 * 4**job}"]], job)
            if result.return_value == 1:
                return
"""


def test_an_outside_sweeper_gets_each_jobs_score(process, tmp_path):
    (tmp_path / "hydra_plugins").mkdir()
    (tmp_path / "hydra_plugins/doubling.py").write_text(SWEEPER)
    (tmp_path / "conf/hydra/sweeper").mkdir(parents=True)
    (tmp_path / "conf/hydra/sweeper/doubling.yaml").write_text("_target_: hydra_plugins.doubling.Doubling")
    outcome = process("-m", "-cd", "conf", "hydra/sweeper=doubling", "steps=interval(1,9)", "out=sweep")
    assert outcome.status == 0, outcome.err
    assert [(row["steps"], float(row["optimal_moves"]) == 1) for row in summary(tmp_path / "sweep")][:2] == [
        ("25600", True),
        ("6400", False),
    ]


@pytest.mark.parametrize("name", sorted({*standard_composer().options("experiment")} - {"connect4_master"}))
def test_every_experiment_plans_several_jobs_of_several_seeds(name):
    planned = list(grid(Request([read_word(f"experiment={name}")], standard_composer())))
    assert "?" in planned[0].setup.launch.question and len(planned) >= 2
    assert all(each.job.config["seeds"] >= 10 for each in planned)


def test_an_experiment_prints_its_question_and_takes_typed_settings(cli):
    outcome = cli("-m", "experiment=delayed_reward", "game=nim", "seeds=2", "out=sweep")
    assert outcome.out.startswith("Is it enough") and [row["seeds_run"] for row in summary("sweep")] == ["2", "2"]


def test_small_statistics():
    assert statistics.interquartile_mean(np.array([-99.0, 0, 1, 2, 3, 4, 5, 999])) == 2.5
    assert not statistics.are_distinguishable(np.array([9.0, 9.1]), np.array([0.0, 0.1]))  # 1 split in 3 is as extreme
    assert statistics.are_distinguishable(np.arange(10.0, 15), np.arange(5.0))
    assert statistics.goal_steps([{"goal_steps": steps} for steps in (100, None, 300)]) == (300, 1)


def test_text_stays_text_in_a_spreadsheet():
    assert csv_rows([["=1+1", "-0.5", -2, "a,b"]]) == b'\'=1+1,-0.5,-2,"a,b"\n'


def test_a_new_budget_reaches_every_job_even_after_an_interruption(cli, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    cli("-m", "gamma=0.5,0.9", "steps=200", "out=sweep")
    before = summary("sweep")
    assert cli("resume", "sweep", "steps=100").status == 2 and summary("sweep") == before
    with monkeypatch.context() as patch:
        patch.setattr("rlkit.sweeps.launch.launch", interrupt)
        assert cli("resume", "sweep", "steps=900").status == 130
    assert cli("resume", "sweep").status == 0
    assert [row["steps_taken"] for row in summary("sweep")] == ["900.0", "900.0"]


def test_a_sweep_over_budgets_takes_no_new_one(cli):
    cli("-m", "steps=100,200", "out=sweep")
    assert "compares budgets" in cli("resume", "sweep", "steps=900").err
