"""What the first release saved opens, and trains on to where that release would have arrived."""

import json
import shutil
from pathlib import Path

import pytest
from format_1.own_plugins import Ledger, Notebook

import rlkit
from rlkit.runs.trainer import resume_run

HERE = Path(__file__).with_name("format_1")
EXPECTED = json.loads((HERE / "expected.json").read_text())
UNLIMITED = "memory_limit=null"  # they were saved with 4 GB, and this process holds the machine code of all tests


@pytest.fixture(autouse=True)
def unpacked(cli):
    shutil.unpack_archive(HERE / "runs.zip")


def assert_facts(run, position, facts):
    assert [[each[name] for name in ("steps", "episodes", "states")] for each in run.runs] == facts["counts"]
    if position is not None:
        assert run.values(position) == pytest.approx(
            facts["values"], rel=1e-5, abs=1e-7 if run.agent.learner.rounds_freely else 1e-12
        )


@pytest.mark.parametrize("name", [name for name in EXPECTED if "position" in EXPECTED[name]])
def test_a_run_opens_and_trains_on(name):
    expected, plugins = EXPECTED[name], {"game": Ledger, "learner": Notebook} if name == "own" else {}
    run = rlkit.load(name, **plugins)
    assert run.metrics == expected["metrics"] and run.curves["steps"][-1] == run.runs[0]["steps"]
    assert_facts(run, expected["position"], expected["saved"])
    if "trained_on" in expected:
        resume_run(Path(name), plugins | {"steps": 400, "overtime": 0, "memory_limit": None})
        assert_facts(rlkit.load(name, **plugins), expected["position"], expected["trained_on"])


def test_an_interrupted_run_is_finished(cli):
    assert cli("resume", "interrupted", UNLIMITED).status == 0
    assert_facts(rlkit.load("interrupted"), "1,1", EXPECTED["interrupted"])


def test_an_interrupted_sweep_is_finished_and_reported(cli):
    assert cli("resume", "sweep", UNLIMITED).status == cli("report", "sweep").status == 0
    for job, facts in enumerate(EXPECTED["sweep"]):
        assert_facts(rlkit.load(f"sweep/{job}"), "1,1", facts)


@pytest.mark.parametrize("name", ["sarsa", "connect4", "gym_tuple"])
def test_a_finished_run_is_shown_and_left_as_it_is(cli, name):
    before = Path(name, "result.json").read_bytes()
    assert [cli(command, name).status for command in ("resume", "report", "explain")] == [0, 0, 0]
    assert Path(name, "result.json").read_bytes() == before
