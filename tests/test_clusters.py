"""Sweeps outlive their workers, and get on with a scheduler."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from helpers import assert_same_agent, posix_only, train
from test_sweeps import summary

pytestmark = posix_only

BRITTLE = """
import os, gymnasium.envs.toy_text
class Brittle(gymnasium.envs.toy_text.FrozenLakeEnv):
    def __init__(self, lives=True):
        super().__init__()
        self.lives = lives
    def step(self, action):
        return super().step(action) if self.lives or not os.path.exists("study/sweep.json") else os._exit(9)
gymnasium.register("Brittle-v0", Brittle, max_episode_steps=9)
"""


@pytest.mark.parametrize("launcher", ["joblib", "submitit_local"])
def test_a_dead_worker_fails_one_job(process, tmp_path, launcher):
    (tmp_path / "brittle.py").write_text(BRITTLE)
    words = "game=gym game.id=brittle:Brittle-v0 game.kwargs.lives=1,0,2 steps=100 grade_episodes=2 compile=false"
    outcome = process("-m", f"hydra/launcher={launcher}", *words.split(), "out=study")
    assert outcome.status == 1 and "Job 1 " in outcome.err and "process died" in outcome.err
    assert {row["job"]: row["status"] for row in summary(tmp_path / "study")} == {
        "0": "done",
        "1": "failed",
        "2": "done",
    }


def test_a_preempted_job_is_requeued_and_goes_on(tmp_path):
    """Slurm sends SIGTERM, and then the signal on which submitit requeues."""
    words = "game=tictactoe exploration=epsilon_greedy steps=6e7 save_every=0.02 evaluate_every=0"
    whole = train(words, out=tmp_path / "whole").folder
    command = [sys.executable, "-m", "rlkit", "-m", "hydra/launcher=submitit_local", *words.split(), "out=study"]
    sweep = subprocess.Popen(command, cwd=tmp_path)
    while not (tmp_path / "study/0/agents/seed-0.npz").exists():
        assert sweep.poll() is None
        time.sleep(0.01)
    (job,) = [task for controller in psutil.Process(sweep.pid).children() for task in controller.children()]
    job.send_signal(signal.SIGTERM)
    time.sleep(0.1)
    job.send_signal(signal.SIGUSR2)
    assert sweep.wait() == 0 and "requeue" in next(tmp_path.glob("study/.submitit/*/*.out")).read_text().lower()
    assert_same_agent(tmp_path / "study/0", whole)


SBATCH = r"""#!/bin/sh
[ -f refuse ] && { echo "sbatch: error: invalid partition specified: none" >&2; exit 1; }
last=$(sed -n 's/^#SBATCH --array=0-\([0-9]*\).*/\1/p' "$1")
echo "$((${last:-0} + 1))" >> sizes
echo "Submitted batch job $(wc -l < sizes)"
"""


@pytest.fixture
def slurm(tmp_path, monkeypatch):
    """A stand-in that accepts arrays of three jobs, and runs none."""
    scripts = {"sbatch": SBATCH, "scontrol": "#!/bin/sh\necho 'MaxArraySize            = 3'", "srun": ""}
    for name, script in scripts.items():
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr("rlkit.sweeps.cluster._wait", lambda *_: None)
    return "-m", "hydra/launcher=submitit_slurm", "steps=range(1,9)", "out=study"


def test_arrays_are_no_larger_than_slurm_accepts(cli, slurm):
    cli(*slurm)
    assert Path("sizes").read_text().split() == ["3", "3", "2"]


def test_a_refusal_by_sbatch_is_a_message(cli, slurm):
    Path("refuse").touch()
    outcome = cli(*slurm)
    assert outcome.status == 1 and "invalid partition" in outcome.err and "resume" in outcome.err
    assert cli("resume", "study").status == 0 and len(summary("study")) == 8
