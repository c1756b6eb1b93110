from dataclasses import dataclass

from rlkit import Random, Step, Trajectory, compiled, fade, formula, setting
from rlkit_plugins.learners.qtable import QTable, Values

LONGEST = 256  # moves in a trace
FAINTEST = 1e-3  # a weaker trace is dropped, so that a step's cost does not depend on the table


class Traced(Values):
    """The trace is a ring of the latest moves, each with the discount that led on from it."""

    def __init__(self, learner: QTable) -> None:
        super().__init__(learner)
        self.moves = Trajectory(learner, LONGEST)

    def from_older_save(self) -> None:
        self.moves.length, self.moves.discounts = vars(self).pop("length"), vars(self).pop("discounts")


@compiled
@dataclass(frozen=True)
class QLambda(QTable):
    """Watkins's Q(λ): each error also corrects the greedy moves that led up to it."""

    name = "q_lambda"
    trace_decay: float = setting(low=0, high=1, label="trace decay λ")

    def new_memory(self, rng: Random) -> Traced:
        return Traced(self)

    @formula(
        "δ = r + γ × max Q(s′) − Q = {step.reward:g} + {step.discount:g} × {best:g} − {old:g} = {error:g}\n"
        "Q ← Q + α × δ × trace, with α = {alpha:g}, for this move and {earlier} before it"
    )
    def learn(self, q: Traced, step: Step) -> None:  # type: ignore[override]
        old, best = q.value(step.before.rows, step.column), q.best(step.after)
        if old < q.best(step.before):
            q.moves.length = 0  # an exploring move says nothing about the greedy ones before it
        q.moves.add(step)

        error, alpha = (step.reward + step.discount * best - old, fade(self.alpha, self.final_alpha, step.progress))
        trace, earlier, place = 1.0, 0, q.moves.place(0)
        for earlier in range(min(q.moves.length, LONGEST)):  # noqa: B007
            q.add(q.moves.rows[place], q.moves.columns[place], alpha * error * trace)
            place = (place - 1) % LONGEST
            trace *= self.trace_decay * q.moves.discounts[place]
            if abs(trace) < FAINTEST or self._repeats(q, place, step):
                break
        if step.last:
            q.moves.length = 0

    def _repeats(self, q: Traced, place: int, step: Step) -> bool:
        """A loop back to this very move ends the trace, which would otherwise pile up on it."""
        return bool(q.moves.rows[place, 0] == step.before.rows[0] and q.moves.columns[place] == step.column)
