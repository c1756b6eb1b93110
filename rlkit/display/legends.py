"""What the numbers beside a position mean, and what the agent sees of it."""

from typing import Any

import numpy as np

from rlkit.contracts.learner import Learner, Search
from rlkit.contracts.reward import Reward
from rlkit.display.figures import amount
from rlkit.display.meanings import Meanings
from rlkit.play.agent import Agent
from rlkit.runs.run import Run

MOST_INPUTS = 8  # of a net, to be named one by one


def sight(agent: Agent, state: Any) -> str:
    """The state as the encoder hands it to the learner."""
    learner, encoder = agent.learner, agent.learner.encoder
    if not learner.trains:
        return ""
    if learner.uses_rows:
        return f"The agent sees: {encoder.in_words(state)}"
    if encoder.feature_count > MOST_INPUTS:
        return f"The agent's net sees this as {encoder.feature_count:,} numbers."
    encoder.features(state, inputs := np.zeros(encoder.feature_count))
    return f"The agent sees: {', '.join(f'{name} {amount(each)}' for name, each in zip(encoder.feature_names, inputs))}"


def _of_values(agent: Agent, reward: str | None) -> str:
    learner = agent.learner
    if learner.has_policy:
        return "chance: how often its policy plays the move."
    if isinstance(learner, Search):
        return f"value: the score that the agent expects after searching with {learner.name}."
    if type(learner).values is Learner.values:
        return "value: this player rates all moves alike."
    if not learner.trains:
        return "value: the score that it works out for the move."
    if learner.weights(agent.memory) is not None:
        return "value: how strongly the agent is drawn to the move."
    expected = f"value: the {f'reward ({reward})' if reward else 'score'} that the agent expects"
    if not learner.bootstraps:
        return f"{expected} for the move."
    if learner.gamma == 1:
        return f"{expected} for the move and all that follow it."
    return (
        f"{expected} for the move and those after it. Each move of delay multiplies that by γ = {learner.gamma:g}, "
        f"so a 1 that comes two moves later counts as {learner.gamma**2:.3g}."
    )


def value_legend(agent: Agent, has_truth: bool, reward: str | None = None) -> list[str]:
    """`reward` names a shaped one."""
    scoring = Meanings.of_game(agent.learner.game).scoring
    truth = "true: the score that follows with perfect play, however late it comes."
    return [_of_values(agent, reward), *[truth] * has_truth, *[f"In this game {scoring}."] * bool(scoring)]


def shaped_reward(run: Run) -> str | None:
    """Its name, unless it is the game's own score."""
    is_shaped = "reward" in run.setup.absent or run.setup.classes["reward"].reward is not Reward.reward
    return str(run.config["reward"]["name"]) if is_shaped else None
