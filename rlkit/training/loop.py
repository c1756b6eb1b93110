"""The one trainer loop. It runs as it stands, or compiled for the plugins at hand."""

from rlkit.contracts.learner import Step, View
from rlkit.play.agent import Agent, move_at
from rlkit.play.match import Match
from rlkit.training.loop_state import LoopState
from rlkit.training.policy import Policy


def train(agent: Agent, policy: Policy, match: Match, loop: LoopState) -> None:
    """Play and learn until `loop` calls a halt. The next call goes on from there."""
    learner = agent.learner
    state = loop.resume()
    while loop.goes_on(agent):
        if not loop.playing:
            state = loop.begin(match)
            continue
        before = loop.visit(agent, state)
        while loop.playing and loop.goes_on(agent):
            progress = loop.progress()
            values = agent.values(before)
            choice = policy.choose(before, values, progress)
            move = move_at(before, choice)
            activities = agent.activities(before, values, choice, policy.exploration.analog)

            state, reward, score, over = match.play(state, move, activities)
            loop.count(move, activities)

            if over:
                after, discount = View(state, 0, before.moves[:0], before.columns[:0], before.rows), 0.0
            else:
                after = loop.visit(agent, state)
                discount = learner.gamma if after.player == before.player else -learner.gamma
            last = loop.ends_episode(match, state, over)
            column = before.columns[choice]
            learner.learn(
                agent.memory,
                Step(
                    before, move, column, reward, score, after, discount, over, last,
                    progress, activities, policy, loop.learner_rng,
                ),
            )  # fmt: skip
            before = after
    loop.pause(state)
