"""The one trainer loop. It runs as it stands, or compiled for the plugins at hand."""

from rlkit.compiler.primitives import Array
from rlkit.contracts.learner import Step, View
from rlkit.play.agent import Agent
from rlkit.play.match import Match
from rlkit.training.loop_state import LoopState
from rlkit.training.policy import Policy


def train(agent: Agent, policy: Policy, match: Match, loop: LoopState) -> None:
    """Play and learn until `loop` calls a halt. The next call goes on from there."""
    state = loop.resume()
    while loop.goes_on(agent):
        if not loop.playing:
            state = loop.begin(match)
            continue
        before = loop.visit(agent, state)
        while loop.playing and loop.goes_on(agent):
            values, progress = agent.values(before), loop.progress()
            choice = policy.choose(agent, before, values, progress)
            activities = agent.activities(before, values, choice, policy.exploration.analog)
            step = play(agent, policy, match, loop, before, choice, activities, progress)
            agent.learner.learn(agent.memory, step)
            state, before = step.after.state, step.after
    loop.pause(state)


def play(
    agent: Agent, policy: Policy, match: Match, loop: LoopState,
    before: View, choice: int, activities: Array, progress: float,
) -> Step:  # fmt: skip
    """Make the chosen move, and tell what came of it."""
    move, gamma = int(before.moves[choice]), agent.learner.gamma
    own = match.made(before.state, move, activities)
    state, reward, score, over = match.answered(own)
    loop.count(move, activities)
    if over:
        after, discount = View(state, 0, before.moves[:0], before.columns[:0], before.rows), 0.0
    else:
        after = loop.visit(agent, state)
        discount = gamma if after.player == before.player else -gamma
    last = loop.ends_episode(match, state, over)
    return Step(
        before, move, int(before.columns[choice]), reward, score, after, discount, over, last,
        progress, activities, policy, loop.learner_rng, (own[0], own[2], own[3]), agent.latest_chances(before),
    )  # fmt: skip
