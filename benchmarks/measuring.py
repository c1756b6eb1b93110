"""What the benchmarks share. Each figure is a ratio to a peer, measured in turn with it."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HEADLINE = "game=tictactoe encoder=exact exploration=epsilon_greedy exploration.epsilon=0.1"
ROUNDS = 3


def on_one_core():
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def seconds_of(*command, cwd=None, env=None):
    """Wall time, and the peak memory in MB."""
    began = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([sys.executable, *command], cwd=cwd, env=os.environ | (env or {}), **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise RuntimeError(f"{' '.join(command)} ended with status {process.returncode}")
    return time.perf_counter() - began, usage.ru_maxrss / 1000


class Command:
    """One rlkit command line, run in a folder of its own."""

    def __init__(self, words, env=None):
        with tempfile.TemporaryDirectory() as folder:
            self.seconds, self.megabytes = seconds_of("-m", "rlkit", *words.split(), "out=run", cwd=folder, env=env)
            result = Path(folder, "run", "result.json")
            self.runs = json.loads(result.read_text())["runs"] if result.exists() else []
            self.training = sum(
                run["train_seconds"]
                for file in Path(folder).rglob("result.json")
                for run in json.loads(file.read_text())["runs"]
            )
        self.steps = sum(run["steps"] for run in self.runs)


def rate(words):
    """Steps per second of training time, as result.json has them."""
    command = Command(f"compile=true {words}")  # `words` may say otherwise
    return command.steps / command.training


def timed_rate(work):
    """`work` returns how many things it has done."""
    began = time.perf_counter()
    return work() / (time.perf_counter() - began)


def compare(label, ours, peer, target, rounds=ROUNDS):
    """Prints the round with the median ratio."""
    pairs = [(ours(), peer()) for _ in range(rounds)]
    ratio = statistics.median_low(a / b for a, b in pairs)
    a, b = next(pair for pair in pairs if pair[0] / pair[1] == ratio)
    print(
        f"{label:<52}{ratio:>9.2f}   target {target:<7} ({a:,.{2 * (a < 1000)}f} / {b:,.{2 * (b < 1000)}f})", flush=True
    )
