"""The default Othello run against `mcts`, and how long tournaments take."""

import tempfile
from pathlib import Path

from measuring import compare, seconds_of

import rlkit


def main():
    with tempfile.TemporaryDirectory() as folder:

        def command(words):
            return seconds_of("-m", "rlkit", *words.split(), cwd=folder)

        seconds, megabytes = command("game=othello out=othello")
        table = rlkit.tournament(Path(folder, "othello"), "mcts:simulations=1000", games=600).table()
        score, low, high = (
            table[name][table["player"].index("othello")] for name in ("score", "score_low", "score_high")
        )
        print(f"Othello: {seconds:.0f} s, {megabytes:.0f} MB; {score:.1%} ({low:.1%} to {high:.1%}), target ≥ 70%")

        for count in (30, 300):
            training = command(f"game=tictactoe seeds={count} steps=1e5 evaluate_every=0 out=class{count}")[0]
            compare(
                f"a tournament of {count} / training them",
                lambda count=count: command(f"tournament class{count}")[0],
                lambda training=training: training,
                "",
            )
        words = "tournament minimax:depth=6 mcts:simulations=1000 minimax:depth=4 game=connect4 games=1000"
        compare("one worker / all", lambda: command(f"{words} workers=1")[0], lambda: command(words)[0], "")


if __name__ == "__main__":
    main()
