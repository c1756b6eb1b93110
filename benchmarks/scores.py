"""Prints the table of docs/results.md: every game with every learner under defaults, as the median of five seeds."""

import statistics

import rlkit
from rlkit.display.verdict import figure
from rlkit.runs.run import score_name

GAMES = ("nim", "tictactoe", "breakout", "racing", "mouse", "cliff", "windy", "maze")
LEARNERS = (
    "random", "oneshot", "qtable", "sarsa", "expected_sarsa", "double_q", "q_lambda", "dyna_q", "trace_net", "qnet",
    "value_net", "rule", "minimax", "mcts", "value_iteration",
)  # fmt: skip


def cell(game, learner):
    try:
        run = rlkit.train(game=game, learner=learner, seeds=5, evaluate_every=None if game == "nim" else 0)
    except rlkit.Misfit:
        return "–"
    score = score_name(run.result)
    return figure(score, statistics.median(each["metrics"][score] for each in run.runs))


if __name__ == "__main__":
    scores = [score_name(rlkit.train(game=game, learner="random").result) for game in GAMES]
    print("| learner |", " | ".join(f"{game}<br>`{score}`" for game, score in zip(GAMES, scores)), "|")
    print("|---|" + "--:|" * len(GAMES))
    for learner in LEARNERS:
        print(f"| `{learner}` |", " | ".join(cell(game, learner) for game in GAMES), "|", flush=True)
