"""The trainer loop against hand-written C and OpenSpiel, and its games and learners against each other.

Usage: python benchmarks/loop.py [OTHER_YARDSTICK.c]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import HEADLINE, Command, compare, on_one_core, rate
from peers import openspiel_q_learning

LONG = f"{HEADLINE} steps=100000000"
SHORT = f"{HEADLINE} steps=30000000"


def main():
    on_one_core()
    source = sys.argv[1] if sys.argv[1:] else Path(__file__).with_name("yardstick.c")
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "yardstick")
        subprocess.run(["cc", "-O3", "-march=native", source, "-o", program], check=True)

        def yardstick():
            return float(subprocess.run([program], capture_output=True, check=True).stdout)

        for width in (32, 64):
            net = Path(folder, "net")
            ours = f"game=connect4 learner.hidden={width} steps=3e6 evaluate_every=0 rival=null"
            flags = "-O3", "-march=native", "-ffast-math", f"-DH={width}"
            subprocess.run(["cc", *flags, Path(__file__).with_name("value_net.c"), "-o", net, "-lm"], check=True)
            compare(
                f"value_net, {width} wide / C",
                lambda ours=ours: rate(ours),
                lambda net=net: float(subprocess.check_output([net, "3e6", "16"])),
                "≥ 0.6",
            )

        Command(f"{HEADLINE} steps=1")
        compare("Tic-Tac-Toe / C", lambda: rate(LONG), yardstick, "≥ 0.5", rounds=5)
        compare("the same with start-up and grading / C", lambda: 1e8 / Command(LONG).seconds, yardstick, "")
    compare("Tic-Tac-Toe / OpenSpiel's Q-learner", lambda: rate(LONG), openspiel_q_learning, "≥ 400")

    for game, target in (("breakout steps=3e7", 1.0), ("mouse steps=5e6", 0.1), ("racing steps=1e7", 0.1)):
        label = f"{game.split()[0]} / Tic-Tac-Toe"
        compare(label, lambda game=game: rate(f"game={game}"), lambda: rate(SHORT), f"≥ {target}")
    for learner in ("sarsa", "expected_sarsa", "double_q", "oneshot"):
        ours = f"{SHORT} learner={learner} learner.alpha=0.75"
        compare(
            f"{learner} / qtable", lambda ours=ours: rate(ours), lambda: rate(f"{SHORT} learner.alpha=0.75"), "≥ 0.7"
        )

    for learner in ("n_step_sarsa", "monte_carlo", "reinforce", "actor_critic"):
        own = (
            SHORT if learner in ("n_step_sarsa", "monte_carlo") else "game=tictactoe steps=3e7 restarts=0"
        )  # a policy plays by itself
        compare(
            f"{learner} / qtable", lambda words=f"{own} learner={learner}": rate(words), lambda: rate(SHORT), "≥ 0.5"
        )

    def slowdown(learner):
        """From a table of 130,000 states to one of millions."""
        words = f"game=connect4 learner={learner} steps=5e6 restarts=0 rival=null evaluate_every=0"
        return rate(f"{words} game.width=4 game.height=4") / rate(words)

    compare("cost of a large table: q_lambda / qtable", lambda: slowdown("q_lambda"), lambda: slowdown("qtable"), "≈ 1")


if __name__ == "__main__":
    main()
