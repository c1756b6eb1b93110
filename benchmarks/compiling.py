"""What compiling costs and saves: `auto` against the better of `true` and `false`, and plain Python's rates."""

import statistics
import tempfile
from pathlib import Path

from measuring import Command, compare, on_one_core, rate
from peers import numpy_q_learning

LONGEST_PLAIN = 1e6  # steps; from there on `false` takes longer than any `true`
FUNCTIONS = """
import json

WEIGHTS = json.loads('{"miss": 0.05}')  # Numba compiles neither a global dict nor this use of text

def reward(before, move, after, score):
    return score - WEIGHTS["miss"] * abs(after.x - after.paddle)

def key(state):
    return f"{state.x - state.paddle:+}"
"""


def cold_and_warm(words):
    """Seconds for each mode: on an empty cache, and on one that `true` has filled."""
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryDirectory() as filled:

        def seconds(mode, cache, rounds=1):
            commands = (Command(f"{words} compile={mode}", {"NUMBA_CACHE_DIR": cache}) for _ in range(rounds))
            return statistics.median(command.seconds for command in commands)

        cold = {"auto": seconds("auto", empty), "true": seconds("true", filled)}
        warm = {mode: seconds(mode, filled, 3) for mode in cold}
        is_short = float(words.rpartition("=")[2]) <= LONGEST_PLAIN
        plain = {"false": seconds("false", filled)} if is_short else {}
    return cold | plain, warm | plain


def choices():
    for game in ("nim", "tictactoe"):
        for steps in ("1e3", "1e4", "1e5", "3e5", "1e6", "1e7", "1e8"):
            for cache, times in zip(("cold", "warm"), cold_and_warm(f"game={game} steps={steps}")):
                ratio = times["auto"] / min(seconds for mode, seconds in times.items() if mode != "auto")
                shown = ", ".join(f"{mode} {seconds:.2f}" for mode, seconds in times.items())
                label = f"{game}, {steps} steps, {cache}: auto / the better"
                print(f"{label:<52}{ratio:>9.2f}   target ≤ 2     ({shown})", flush=True)


def plain_rates():
    on_one_core()
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "mine.py")).write_text(FUNCTIONS)
        for label, words, target in (
            ("with a plain reward", f"reward={file} steps=3e6", "≥ 5"),
            ("with a plain encoder", f"encoder={file} steps=3e6", "≥ 5"),
            ("wholly plain", "compile=false steps=1e5 evaluate_every=0", "≥ 0.7"),
        ):
            compare(
                f"Breakout {label} / Gymnasium and NumPy",
                lambda words=words: rate(f"game=breakout compile=auto {words}"),
                lambda: numpy_q_learning("FrozenLake-v1"),
                target,
            )


if __name__ == "__main__":
    choices()
    plain_rates()
