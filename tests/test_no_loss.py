"""Failures lose nothing, and a run never goes on as something else."""

import json
import os
from pathlib import Path

import pytest
from helpers import posix_only, train
from test_exactness import Bet, Lock, Place, listing

import rlkit
from rlkit.runs.trainer import resume_run
from rlkit.storage import files


def contents(folder):
    return {
        file: file.read_bytes()
        for file in Path(folder).rglob("*.*")
        if file.name not in ("run.json", "config.yaml", "error.txt")
    }


def test_a_failed_resume_deletes_nothing(cli, monkeypatch):
    def fail(*_, **__):
        raise OSError(27, "File too large")

    cli("steps=500", "out=run")
    Path("run/agents/seed-0.npz").unlink()
    before = contents("run")
    monkeypatch.setattr(files.np.lib.format, "write_array", fail)
    assert cli("resume", "run", "steps=900").status == 1 and contents("run") == before


def test_a_sweep_adopts_no_other_run(cli):
    cli("game.heaps=[1,2]", "steps=10", "out=study/1")
    before = contents("study/1")
    assert cli("-m", "gamma=0.5,0.9", "steps=10", "out=study").status == 2
    cli("-m", "gamma=0.5,0.9", "steps=10", "out=sweep")
    Path("sweep/1").rename("away")
    Path("study/1").rename("sweep/1")
    assert "another run" in cli("resume", "sweep").err
    assert list(contents("sweep/1").values()) == list(before.values())


@posix_only
def test_running_out_of_memory_saves_the_run(process, tmp_path):
    import resource

    def confine():
        resource.setrlimit(resource.RLIMIT_AS, (1_400_000_000,) * 2)

    words = "game=connect4", "learner=qtable", "steps=1e9", "evaluate_every=0", "out=run"
    outcome = process(*words, preexec_fn=confine, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    assert outcome.status == 1 and "all the memory that it can get" in outcome.err
    assert files.read_tree(tmp_path / "run/agents/seed-0.npz", False).parts["course"]["memory"]["steps"] > 100_000


HOARD = """
import gymnasium, psutil, rlkit
class Hoard(gymnasium.envs.toy_text.FrozenLakeEnv):
    kept = []
    def step(self, action):
        self.kept.append(b"x" * 20_000)
        return super().step(action)
gymnasium.register("Hoard-v0", Hoard)
try:
    rlkit.train("game=gym", "game.id=Hoard-v0", "compile=false", memory_limit=0.4, evaluate_every=0, out="run")
except Exception as error:
    print(psutil.Process().memory_info().rss, error)
"""


def test_the_memory_limit_holds_for_what_an_environment_takes(python, tmp_path):
    size, message = python(f"import gymnasium.envs.toy_text{HOARD}").split(" ", 1)
    assert 0.3e9 < int(size) < 0.42e9 and "memory_limit=0.4" in message
    assert (tmp_path / "run/agents/seed-0.npz").exists()


def test_listing_a_game_keeps_to_the_memory_limit():
    with pytest.raises(Exception, match="To list and solve this game"):
        train("game=nim game.heaps=[20,21,22,23] memory_limit=0.05")


class Dearer(rlkit.Reward):
    def reward(self, before, move, after, score):
        return score - 1


class Longer(Bet):
    def step(self, state, move, rng):
        return Place(state.x + 1), float(move), state.x == 8


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [
        ("game", Bet, type("Bet", (Bet,), {"luck": lambda self, rng: rng.random() / 2})),
        ("game", Longer, type("Longer", (Longer,), {"max_steps": 5})),
        ("game", listing((0.25, 10.0), (0.75, 0.0)), type("Listed", (Longer,), {})),
        ("game", Lock, type("Lock", (Lock,), {"prize": lambda self, x, rng: rng.random()})),
        ("game", Lock, type("Lock", (Lock,), {"observe": lambda self, state: (min(state.x, 15),)})),
        ("reward", Dearer, type("Dearer", (rlkit.Reward,), {})),
    ],
)
def test_resume_refuses_what_behaves_otherwise(tmp_path, kind, before, after):
    plugins = {"game": Bet, kind: before}
    rlkit.train(**plugins, steps=50, grade_episodes=2, out=tmp_path)
    with pytest.raises(rlkit.BadInput, match=f"The {kind} .* behaves otherwise"):
        resume_run(tmp_path, plugins | {kind: after, "steps": 60})
    reworded = type(before.__name__, (before,), {"__doc__": "The same, in other words."})
    assert resume_run(tmp_path, plugins | {kind: reworded, "steps": 60}).runs[0]["steps"] == 60


@pytest.mark.parametrize("game", ["nim", "tictactoe", "connect4", "breakout", "racing", "mouse", "cliff", "max_bias"])
def test_an_upgrade_behaves_as_saved_runs_expect(tmp_path, game):
    """If this fails, runs that users have saved would no longer resume."""
    table = "learner=qtable" * (game == "connect4")
    train(f"game={game} {table} steps=0 grade_episodes=1 rival=null evaluate_every=0", out=tmp_path)
    saved = json.loads((Path(__file__).parent / "format_1/behaviour.json").read_text())
    assert json.loads((tmp_path / "run.json").read_text())["behaviour"] == saved[game]
