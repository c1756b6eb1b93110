import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from helpers import assert_same_agent, posix_only, result_of, table_of, train

import rlkit
from rlkit.storage import files
from rlkit.storage.folder import locked, new_folder

LONG = "game=tictactoe exploration=epsilon_greedy steps=2e7 seeds=2"


@pytest.mark.parametrize(
    "words",
    [
        "game=nim", "game=tictactoe opponent=random", "game=mouse", "game=racing", "game=breakout learner=qnet",
        "game=maze learner=sarsa log_episodes=20", "game=maze learner=q_lambda", "game=maze learner=dyna_q",
        "game=connect4 learner=qtable rival=null",
        "game=gym game.id=CartPole-v1", "game=openspiel game.id=tic_tac_toe",
    ],
)  # fmt: skip
def test_training_on_equals_one_long_run(cli, words):
    common = [*words.split(), "decay_steps=3000", "grade_episodes=2"]
    assert cli(*common, "steps=1111", "out=parts").status == cli(*common, "steps=3000", "out=whole").status == 0
    shutil.move("parts", "moved")
    assert cli("resume", "moved", "steps=3000").status == 0
    assert_same_agent("moved", "whole")
    assert result_of("moved") == result_of("whole")
    assert Path("moved/curves.csv").read_text() == Path("whole/curves.csv").read_text()


def begun(words, folder, until):
    child = subprocess.Popen(
        [sys.executable, "-m", "rlkit", *words.split()], cwd=folder, stderr=subprocess.PIPE, text=True
    )
    while not list(folder.glob(until)):
        assert child.poll() is None, child.stderr.read()
        time.sleep(0.01)
    return child


@pytest.fixture(scope="module")
def uninterrupted(tmp_path_factory):
    return train(LONG, save_every=0.02, out=tmp_path_factory.mktemp("whole")).folder


@posix_only
@pytest.mark.parametrize(("kind", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 130), (9, -9)])
def test_a_stopped_run_resumes_bit_for_bit(cli, tmp_path, uninterrupted, kind, status):
    child = begun(f"{LONG} save_every=0.02 out=run", tmp_path, "run/agents/*.npz")
    assert "Another rlkit process" in cli("resume", "run").err
    child.send_signal(kind)
    assert child.wait() == status and ("resume run" in child.stderr.read()) == (status == 130)
    with pytest.raises(rlkit.BadInput, match="not finished"):
        rlkit.load("run")
    assert cli("resume", "run").status == 0
    for seed in (0, 1):
        assert_same_agent("run", uninterrupted, seed)
    assert result_of("run") == result_of(uninterrupted)


@posix_only
@pytest.mark.parametrize("mode", ["compile=true", "compile=false"])
def test_ctrl_c_saves_what_no_interval_has(tmp_path, uninterrupted, mode):
    child = begun(f"{LONG} steps=1e12 evaluate_every=0 {mode} out=run", tmp_path, "run/agents")
    time.sleep(4)
    child.send_signal(signal.SIGINT)
    assert child.wait() == 130
    assert files.read_tree(tmp_path / "run/agents/seed-0.npz").parts["course"]["memory"]["steps"] > 0


def test_a_seed_is_the_same_alone_in_a_batch_and_in_another_process(process, tmp_path):
    train("steps=2000 seeds=5 workers=3", out=tmp_path / "batch")
    train("steps=2000 seed=3", out=tmp_path / "alone")
    assert process("steps=2000", "out=other").status == 0
    assert_same_agent(tmp_path / "batch", tmp_path / "alone", 3)
    assert_same_agent(tmp_path / "batch", tmp_path / "other", 0)
    assert table_of(rlkit.load(tmp_path / "alone")).tobytes() != table_of(rlkit.load(tmp_path / "other")).tobytes()


def test_train_writes_nothing_without_out_and_load_gives_the_same(cli):
    fresh = rlkit.train(game="nim", steps=2000)
    assert not list(Path().iterdir())
    rlkit.train(game="nim", steps=2000, out="run")
    loaded = rlkit.load("run")
    assert (loaded.metrics, loaded.values("1,2,3")) == (fresh.metrics, fresh.values("1,2,3"))
    assert {name: column.tolist() for name, column in loaded.curves.items()} == {
        name: column.tolist() for name, column in fresh.curves.items()
    }


def test_results_and_other_files_are_never_overwritten(cli):
    cli("steps=10", "out=run")
    before = Path("run/result.json").read_bytes()
    for words in (
        ["steps=20", "out=run"],
        ["-m", "gamma=0.5,1", "out=run"],
        ["resume", "run", "steps=5"],
        ["resume", "run", "gamma=1"],
    ):
        assert cli(*words).status == 2
    assert Path("run/result.json").read_bytes() == before
    Path("config.yaml").write_text("mine")
    assert "config.yaml" in cli("out=.").err and Path("config.yaml").read_text() == "mine"


def test_folders_made_in_one_second_differ_and_take_one_writer(cli):
    folders = {new_folder("nim") for _ in range(20)}
    assert len(folders) == 20
    with locked(min(folders)):
        assert "Another rlkit process" in cli(f"out={min(folders)}").err


def test_an_unwritable_folder_is_noticed_before_training(cli):
    Path("file").touch()
    outcome = cli("steps=1e15", "out=file/run")
    assert outcome.status == 2 and f"Cannot write to {Path('file/run')}" in outcome.err


def test_a_full_disk_loses_no_earlier_save(cli, monkeypatch):
    cli("steps=500", "out=run")
    before = {file: file.read_bytes() for file in Path("run/agents").iterdir()}

    def full(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(files.np.lib.format, "write_array", full)
        outcome = cli("resume", "run", "steps=900")
    assert outcome.status == 1 and "No space left" in outcome.err
    assert {file: file.read_bytes() for file in Path("run/agents").iterdir()} == before
    assert rlkit.load("run").runs[0]["steps"] == 500
    assert cli("resume", "run").status == 0 and rlkit.load("run").runs[0]["steps"] == 900


def open_fully(folder):
    run = rlkit.load(folder)
    return run.values("1,2,3"), run.curves


@pytest.mark.parametrize("name", ["run.json", "result.json", "agents/seed-0.npz", "curves.csv"])
@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: b"", lambda data: b"[]"])
def test_a_damaged_file_is_named(cli, name, damage):
    cli("steps=500", "out=run")
    Path("run", name).write_bytes(damage(Path("run", name).read_bytes()))
    with pytest.raises(rlkit.BadInput, match=f"{Path(name).name} is damaged"):
        open_fully("run")


def test_one_flipped_bit_in_a_table_is_noticed(cli):
    cli("steps=5000", "out=run")
    data = bytearray(Path("run/agents/seed-0.npz").read_bytes())
    data[data.index(b"agent.memory.cells.npy") + 1000] ^= 1
    Path("run/agents/seed-0.npz").write_bytes(data)
    with pytest.raises(rlkit.BadInput, match=r"seed-0\.npz is damaged"):
        open_fully("run")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [('"format": 1', '"format": 2', "Upgrade rlkit"), ('"qtable"', '"lost"', "learner 'lost', which is not installed"),
     ('"gamma": 0.9', '"gamma": "${oc.env:HOME}"', r"gamma=\$\{oc.env:HOME\} must be a number")],
)  # fmt: skip
def test_newer_files_missing_plugins_and_interpolations(cli, old, new, message):
    cli("steps=10", "out=run")
    for file in Path("run").glob("r*.json"):
        file.write_text(file.read_text().replace(old, new))
    with pytest.raises(rlkit.BadInput, match=message):
        rlkit.load("run").values("1,1,1")


def test_a_table_at_the_memory_limit_stops_saved_and_can_go_on(cli):
    words = ["game=connect4", "learner=qtable", "steps=30000", "rival=null", "grade_episodes=2"]
    outcome = cli(*words, "memory_limit=0.001", "out=run")
    assert outcome.status == 1 and "coarser encoder" in outcome.err and "qnet" in outcome.err
    assert cli("resume", "run", "memory_limit=100").status == cli(*words, "out=whole").status == 0
    assert_same_agent("run", "whole")


def test_a_saved_opponent_is_kept_with_the_run(cli):
    cli("out=master")
    words = ["opponent=saved", "opponent.dir=master", "decay_steps=20000"]
    assert cli(*words, "steps=5000", "out=parts").status == cli(*words, "steps=20000", "out=whole").status == 0
    assert "another game" in cli(*words, "game.misere=true").err
    shutil.rmtree("master")
    assert cli("resume", "parts", "steps=20000").status == 0
    assert_same_agent("parts", "whole")
    assert rlkit.load("parts").values("3,4,5")["a2"] > 0 > rlkit.load("parts").values("3,4,5")["a1"]
    assert json.loads(Path("parts/run.json").read_text())["versions"] == {"rlkit-lab": rlkit.__version__}
