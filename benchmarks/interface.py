"""The Python interface: `act` against the environment that it serves, and `table` against NumPy's text."""

import time

import gymnasium
import numpy as np
from measuring import compare, on_one_core, timed_rate

import rlkit


def calls_of(function, arguments):
    return timed_rate(lambda: len([function(each) for each in arguments]))


def acting(name, calls=20_000, **settings):
    environment = gymnasium.make(name)
    run = rlkit.train(game=environment, steps=20_000, grade_episodes=10, **settings)
    seen = [environment.reset(seed=seed)[0] for seed in range(100)] * (calls // 100)
    return lambda: calls_of(run.act, seen), lambda: calls_of(lambda _: environment.reset(), seen)


def seconds_of(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def main():
    on_one_core()
    for name, settings in (
        ("FrozenLake-v1", {}),
        ("Blackjack-v1", {}),
        ("CartPole-v1", {}),
        ("CartPole-v1", {"learner": "qnet"}),
    ):
        compare(f"`act` on {name} {' '.join(settings.values())} / its `reset`", *acting(name, **settings), "")
    for words in ("game=tictactoe", "game=nim game.heaps=[9,19,29,15]", "game=connect4 learner=qtable rival=null"):
        run = rlkit.train(*words.split())
        rows = run.own["states"]
        q = np.zeros((rows, run.setup.game.move_count))
        compare(
            f"rows of `table` / of text by NumPy, {rows:,} states",
            lambda run=run, rows=rows: rows / seconds_of(run.table),
            lambda q=q, rows=rows: rows / seconds_of(lambda: q.astype(str)),
            "",
            rounds=1,
        )


if __name__ == "__main__":
    main()
