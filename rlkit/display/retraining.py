"""A run's seed once more. Training is deterministic, so any earlier agent can be had again."""

from typing import Any

from rlkit.play.agent import Agent
from rlkit.runs.run import Run, score_name
from rlkit.runs.trainer import saved_opponent
from rlkit.training.session import Session

EARLY = 0.05  # at most this share of the run
SECONDS = 1.0  # and at most this much of its training time


def session_with(run: Run, **settings: Any) -> Session:
    opponent = saved_opponent(run.setup, run.folder)
    return Session(run.setup.altered(**settings), run.seed, opponent and opponent())


def early_point(run: Run) -> int:
    """The last early step count on the curve before the agent had come half of its way."""
    first, own = run.own, (run.curves["seed"] == run.seed) & (run.curves["steps"] > 0)
    scores = run.curves[score_name(run.result)][own]
    latest, point = first["steps"] * min(EARLY, SECONDS / (first["train_seconds"] or SECONDS)), 0
    for steps, score in zip(run.curves["steps"][own], scores):
        if steps > latest or (point and score >= (scores[0] + scores[-1]) / 2):
            break
        point = int(steps)
    return point


def agent_after(run: Run, steps: int) -> Agent:
    session = session_with(run, steps=steps, episodes=None, overtime=0, evaluate_every=0)
    session.prepare()
    while session.advance():
        pass
    return session.agent
