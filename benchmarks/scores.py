"""Prints the table of docs/results.md: every game with every learner under defaults, as the median of five seeds.

Names of games or learners as arguments pick those columns or rows.
"""

import statistics
import sys

import rlkit
from rlkit.display.figures import figure
from rlkit.display.meanings import Meanings
from rlkit.runs.run import score_name

GAMES = (
    "nim", "tictactoe", "breakout", "racing", "mouse", "cliff", "windy", "maze", "bandit", "corridor", "blackjack",
    "random_walk",
)  # fmt: skip
LEARNERS = (
    "random", "oneshot", "qtable", "sarsa", "expected_sarsa", "n_step_sarsa", "double_q", "q_lambda", "dyna_q",
    "monte_carlo", "reinforce", "actor_critic", "trace_net", "qnet", "value_net", "rule", "minimax", "mcts",
    "value_iteration",
)  # fmt: skip
SCORES = {"random_walk": "value_error"}  # its return is the same for all


def cell(game, learner):
    try:
        run = rlkit.train(game=game, learner=learner, seeds=5, evaluate_every=None if game == "nim" else 0)
    except rlkit.Misfit:
        return "–"
    if (score := SCORES.get(game) or score_name(run.result)) not in run.metrics:
        return "–"
    return figure(Meanings(run.result)[score], statistics.median(each["metrics"][score] for each in run.runs))


if __name__ == "__main__":
    games, learners = ([name for name in names if name in sys.argv] or names for names in (GAMES, LEARNERS))
    scores = [SCORES.get(game) or score_name(rlkit.train(game=game, learner="random").result) for game in games]
    print("| learner |", " | ".join(f"{game}<br>`{score}`" for game, score in zip(games, scores)), "|")
    print("|---|" + "--:|" * len(games))
    for learner in learners:
        print(f"| `{learner}` |", " | ".join(cell(game, learner) for game in games), "|", flush=True)
