"""The share of Connect Four positions in which an agent's move is worse than the best: a draw for a win, or a loss.

python benchmarks/connect4.py POSITIONS [--master] [DIR …]

Each line of POSITIONS has a set's number, the columns played (from 0), and a 1 for each column that keeps the true
value, as in `0 21053514 0011000`. Without DIR, the default run is trained; with --master, that experiment too.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from measuring import on_one_core, seconds_of

import rlkit

SEARCHES = ("search=none", "search=minimax search.depth=4", "search=mcts search.simulations=600")


def judge(label, folder, positions):
    for search in SEARCHES:
        run = rlkit.load(folder, *search.split())
        wrong = np.array([good[run.act(moves)] == "0" for _, moves, good in positions])
        sets = np.array([number for number, _, _ in positions])
        by_set = " ".join(f"{wrong[sets == number].mean():.1%}" for number in np.unique(sets))
        print(f"{label:<16}{search:<36}{wrong.mean():>7.2%}   by set: {by_set}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("positions", type=Path)
    parser.add_argument("folders", nargs="*")
    parser.add_argument("--master", action="store_true")
    options = parser.parse_intermixed_args()
    positions = [line.split() for line in options.positions.read_text("utf-8-sig").splitlines() if line.strip()]
    for folder in options.folders:
        judge(folder, folder, positions)
    if options.folders:
        return
    on_one_core()
    runs = {"untrained": ["game=connect4", "steps=0"], "default": ["game=connect4"]}
    runs |= {"master": ["-m", "experiment=connect4_master"]} if options.master else {}
    for label, words in runs.items():
        with tempfile.TemporaryDirectory() as folder:
            seconds, megabytes = seconds_of("-m", "rlkit", *words, "out=run", cwd=folder)
            print(f"rlkit {' '.join(words)}: {seconds:.0f} s, {megabytes:.0f} MB")
            judge(label, next(Path(folder).rglob("result.json")).parent, positions)


if __name__ == "__main__":
    main()
