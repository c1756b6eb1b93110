import gc
import subprocess
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings

from rlkit.cli.main import status_of

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")
gc.set_threshold(100_000)  # as the command has it; sweeping over all that Numba keeps is slow


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        status = status_of([str(word) for word in words])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def process(tmp_path):
    """Runs a command line in a process of its own, in an empty folder."""

    def run(*words, **options):
        command = [sys.executable, "-m", "rlkit", *map(str, words)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=300, **options)
        return Outcome(done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture
def python(tmp_path):
    """Runs a script in a process of its own, and returns what it prints."""

    def run(script, **options):
        return subprocess.check_output(
            [sys.executable, "-X", "utf8", "-c", script], cwd=tmp_path, encoding="utf-8", timeout=300, **options
        )

    return run
