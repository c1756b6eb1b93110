"""A run's seed once more. Training is deterministic, so any earlier agent can be had again."""

from rlkit.play.agent import Agent
from rlkit.runs.run import Run, score_name
from rlkit.training.session import Session

EARLY = 0.05  # at most this share of the run
SECONDS = 1.0  # and at most this much of its training time


def early_point(run: Run) -> int:
    """The last early step count on the curve before the agent had come half of its way."""
    if run.setup.absent:  # without its own reward or exploration it would learn something else
        return 0
    first, own = run.own, (run.curves["seed"] == run.seed) & (run.curves["steps"] > 0)
    scores = run.curves[score_name(run.result)][own]
    latest, point = first["steps"] * min(EARLY, SECONDS / (first["train_seconds"] or SECONDS)), 0
    for steps, score in zip(run.curves["steps"][own], scores):
        if steps > latest or (point and score >= (scores[0] + scores[-1]) / 2):
            break
        point = int(steps)
    return min([point, *(steps for steps, *_ in first.get("steered", []))])  # the config tells no more from there on


def agent_after(run: Run, steps: int) -> Agent:
    session = Session(run.setup, run.seed)
    session.advance(steps)
    return session.agent
