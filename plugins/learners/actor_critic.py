from rlkit import Step, compiled, formula
from rlkit_plugins.learners.softmax_policy import Preferences, SoftmaxPolicy


@compiled
class ActorCritic(SoftmaxPolicy):
    """After each step: δ = r + γ × V(s′) − V(s); V(s) += β × δ; θ += α × δ × ∇ ln π(a|s)."""

    name = "actor_critic"

    @formula("δ = r + γ × V(s′) − V(s) = {step.reward:g} + {step.discount:g} × {later:g} − {value:g} = {error:g}")
    def learn(self, theta: Preferences, step: Step) -> None:
        value, later = theta.critic.value(step.before.rows, 0), theta.critic.value(step.after.rows, 0)
        error = step.reward + step.discount * later - value
        self.criticise(theta, step.before.rows, error)
        self.reinforce(theta, step.before, step.chances, step.column, error, step.progress)
