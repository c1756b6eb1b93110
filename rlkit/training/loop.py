"""The one trainer loop. It runs as it stands, or compiled for the plugins at hand."""

from rlkit.contracts.learner import Step, View
from rlkit.play.agent import Agent, move_at
from rlkit.play.match import Match
from rlkit.training.course import Course
from rlkit.training.policy import Policy


def train(agent: Agent, policy: Policy, match: Match, course: Course) -> None:
    """Play and learn until `course` calls a halt. The next call goes on from there."""
    learner = agent.learner
    state = course.resume()
    while course.goes_on(agent):
        if not course.playing:
            state = course.begin(match)
            continue
        before = course.visit(agent, state)
        while course.playing and course.goes_on(agent):
            progress = course.progress()
            values = agent.values(before)
            choice = policy.choose(before, values, progress)
            move = move_at(before, choice)
            activities = agent.activities(before, values, choice, policy.exploration.analog)

            state, reward, score, over = match.play(state, move, activities)
            course.count(move, activities)

            if over:
                after, discount = View(state, 0, before.moves[:0], before.columns[:0], before.rows), 0.0
            else:
                after = course.visit(agent, state)
                discount = learner.gamma if after.player == before.player else -learner.gamma
            last = course.ends_episode(match, state, over)
            column = before.columns[choice]
            learner.learn(
                agent.memory,
                Step(
                    before, move, column, reward, score, after, discount, over, last,
                    progress, activities, policy, course.learner_rng,
                ),
            )  # fmt: skip
            before = after
    course.pause(state)
