"""Whole commands: start-up, many seeds, two cores, sweeps, memory, and twenty runs at once on a cold cache."""

import concurrent.futures
import json
import sys
import tempfile
from pathlib import Path

from measuring import HEADLINE, Command, compare, seconds_of

NIM = "game=nim learner=qtable gamma=0.5"
EMPTY_APP = """
import hydra

@hydra.main(version_base="1.3")
def app(config): pass

app()
"""


def imports():
    return seconds_of("-c", "import numba, hydra, rich.progress")[0]


def first_run():
    with tempfile.TemporaryDirectory() as cache:
        return Command(NIM, {"NUMBA_CACHE_DIR": cache}).seconds


def empty_hydra_sweep():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "app.py").write_text(EMPTY_APP)
        return seconds_of("app.py", "-m", "+x=range(100)", cwd=folder)[0]


def sweep_without_training():
    command = Command(f"-m game=nim gamma={','.join(str(n / 100) for n in range(1, 101))}")
    return command.seconds - command.training


def twenty_at_once():
    with tempfile.TemporaryDirectory() as folder, concurrent.futures.ThreadPoolExecutor(20) as pool:
        cold = {"NUMBA_CACHE_DIR": f"{folder}/cache"}
        list(pool.map(lambda _: seconds_of("-m", "rlkit", *NIM.split(), cwd=folder, env=cold), range(20)))
        results = [json.loads(file.read_text()) for file in Path(folder).glob("outputs/*/result.json")]
    perfect = sum(result["runs"][0]["metrics"]["optimal_moves"] == 1 for result in results)
    print(f"twenty runs at once on a cold cache: {len(results)} folders, {perfect} perfect")


def main():
    print(f"the Nim command's peak memory: {min(Command(NIM).megabytes for _ in range(2)):.0f} MB, target < 300")
    Command(f"{NIM} compile=true")
    compare("the Nim command, warm / the imports", lambda: Command(NIM).seconds, imports, "≤ 3", rounds=7)
    compare("on a cold cache / the imports", first_run, imports, "≤ 4", rounds=7)
    with tempfile.TemporaryDirectory() as cache:
        Command(NIM, empty := {"NUMBA_CACHE_DIR": cache})
        compare("again, with no machine code / the imports", lambda: Command(NIM, empty).seconds, imports, "", rounds=7)
    for word in ("--help", "list"):
        compare(f"{word} / the imports", lambda word=word: seconds_of("-m", "rlkit", word)[0], imports, "")
    compare(
        "1,000 seeds / one", lambda: Command("game=nim seeds=1000").seconds, lambda: Command("game=nim").seconds, "≤ 5"
    )
    long = f"{HEADLINE} steps=2e8 seeds=4"
    compare(
        "time on one core / on two",
        lambda: Command(f"{long} workers=1").seconds,
        lambda: Command(f"{long} workers=2").seconds,
        "≥ 1.8",
    )
    if sys.version_info < (3, 14):  # where @hydra.main still works
        compare(
            "a sweep of 100, training aside / an empty Hydra app", sweep_without_training, empty_hydra_sweep, "≤ 1.5"
        )
    large = Command("game=connect4 learner=qtable steps=2.7e7 evaluate_every=0 rival=null")
    states = large.runs[0]["states"]
    print(f"Connect Four: {states:,} states, {1e6 * large.megabytes / states:.0f} bytes each at the peak, target ≤ 200")
    twenty_at_once()


if __name__ == "__main__":
    main()
