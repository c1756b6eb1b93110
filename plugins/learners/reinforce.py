from dataclasses import dataclass

from rlkit import Random, Step, Trajectory, compiled, formula, setting
from rlkit_plugins.learners.softmax_policy import Preferences, SoftmaxPolicy


class Episode(Preferences):
    def __init__(self, learner: SoftmaxPolicy) -> None:
        super().__init__(learner)
        self.steps = Trajectory(learner, views=True)


@compiled
@dataclass(frozen=True)
class Reinforce(SoftmaxPolicy):
    """Policy gradient: when an episode ends, θ += α × (G − V(s)) × ∇ ln π(a|s) for each of its moves."""

    name = "reinforce"
    baseline: bool = setting()

    def new_memory(self, rng: Random) -> Episode:
        return Episode(self)

    @formula("kept until the episode ends: the reward {step.reward:g}")
    def learn(self, theta: Episode, step: Step) -> None:
        theta.steps.add(step)
        if step.last or theta.steps.is_full():
            later = theta.critic.value(step.after.rows, 0)  # it counts only if the game is not over
            for place in range(theta.steps.length - 1, -1, -1):
                later = theta.steps.rewards[place] + theta.steps.discounts[place] * later
                self.update(theta, place, later, step.progress)
            theta.steps.length = 0

    @formula("the return was G = {later:g}, and V(s) = {value:g}, so δ = {error:g}")
    def update(self, theta: Episode, place: int, later: float, progress: float) -> None:
        view = theta.steps.before(place)
        value = theta.critic.value(view.rows, 0)
        error = later - value * self.baseline
        self.criticise(theta, view.rows, later - value)
        self.reinforce(theta, view, theta.steps.chances[place], theta.steps.columns[place], error, progress)
