import math
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from rlkit import (
    Array,
    BadInput,
    Diverged,
    Learner,
    Memory,
    Misfit,
    Outcomes,
    Random,
    Step,
    View,
    compiled,
    fade,
    formula,
    is_fast,
    items,
    setting,
)  # fmt: skip
from rlkit_plugins.encoders.patterns import Patterns
from rlkit_plugins.learners.pattern_net import PatternNet

LONGEST = 1000  # positions; a longer episode is learned in pieces
BEST, REWARD, DISCOUNT, TRACE = range(4)


class Brain(Memory):
    def __init__(self, learner: "ValueNet", rng: Random) -> None:
        game, size = learner.game, min(2 * learner.game.max_steps + 4, LONGEST)
        self.net = PatternNet(learner.encoder, learner.hidden, rng)
        self.length, self.boards = 0, learner.encoder.room(size)  # the episode so far
        self.steps: Array = np.zeros((size, 4), np.float32)
        self._board, self._outcomes = learner.encoder.room(1)[0], Outcomes(game)
        self._values: Array = np.zeros(game.move_count)  # the latest, which spare `learn` a second look ahead
        self._has_values, self._position = False, 0


@compiled
@dataclass(frozen=True)
class ValueNet(Learner[Brain]):
    """Learns what a board is worth, and looks one move ahead: Q(s,a) = score + γ × V(s′)."""

    name = "value_net"
    needs = {"board_shape": "a board", "copyable": "states that can be copied"}
    uses_rows = False
    rounds_freely = True
    encoder: ClassVar[Patterns]  # type: ignore[misc]
    hidden: int = setting(low=1, high=4096, suggested=True)
    rate: float = setting(low=0, high=1e30, suggested=True, label="learning rate")
    final_rate: float | None = setting(low=0, high=1e30, suggested=True)
    trace_decay: float = setting(low=0, high=1, suggested=True, label="trace decay λ")

    def values(self, brain: Brain, view: View, out: Array) -> None:
        """The mean over each move's outcomes. V counts with a minus where the other player moves."""
        self.encoder.write(view.state, brain._board)
        brain.net.read(self.encoder, brain._board, 0)
        for place in range(len(out)):
            move, total, number = int(view.moves[place]), 0.0, 0
            while number == 0 or number < brain._outcomes.count:
                chance, after, score, over = brain._outcomes.get(self.game, view.state, move, number)
                discount = 0.0 if over else self.gamma if self.game.player(after) == view.player else -self.gamma
                total += chance * (score + discount * brain.net.value_near(self.encoder, after) if discount else score)
                number += 1
            out[place] = brain._values[move] = total
        brain._has_values, brain._position = True, self.game.position(view.state)

    def learn(self, brain: Brain, step: Step) -> None:
        if step.reward != step.score:
            raise BadInput("value_net looks ahead with the game's own scores, so it takes no other reward.")
        best, (reached, score, over) = self.best_value(brain, step.before), step.result
        trace = self.trace_decay * (brain._values[step.move] == best)  # after an exploring move, play is not the best
        if over or (self.game.player(reached) == step.after.player and not step.over):
            self.keep(brain, step.before.state, best, step.reward, step.discount, trace)
        else:  # a fixed opponent has answered, and the position that it met needs a value too
            self.keep(brain, step.before.state, best, score, -self.gamma, trace)
            self.keep(brain, reached, 0.0, score - step.score, 0.0 if step.over else -1.0, 1.0)
        if step.last or brain.length + 2 > len(brain.steps):
            self.learn_episode(brain, step)

    def learn_episode(self, brain: Brain, step: Step) -> None:
        """Move each position's V towards its λ-return G, the last position first."""
        target = played = 0.0
        if not step.over:
            self.encoder.write(step.after.state, brain._board)
            target = played = brain.net.value(self.encoder, brain._board, 0)
        for place in range(brain.length - 1, -1, -1):
            best, reward, discount, trace = items(brain.steps[place])
            target = (1 - trace) * best + trace * (reward + discount * target)
            played = reward + discount * played
            brain.net.scale = max(brain.net.scale, abs(played))
            self.update(brain, brain.boards[place], target, step)
        brain.length, brain._has_values = 0, False

    @formula("V = {value:g} moves towards G = (1 − λ) × max Q + λ × (r + γ × G′) = {target:g}, at the rate {rate:g}")
    def update(self, brain: Brain, board: Array, target: float, step: Step) -> None:
        symmetry = step.rng.below(len(self.encoder.lines.members))
        rate = fade(self.rate, self.final_rate, step.progress)
        value = brain.net.value(self.encoder, board, symmetry)
        if math.isnan(value):
            raise Diverged
        brain.net.nudge(rate * (target - value))

    @formula("kept until the episode ends: the board, max Q = {best:g}, and the score {reward:g}")
    def keep(self, brain: Brain, state: Any, best: float, reward: float, discount: float, trace: float) -> None:
        self.encoder.write(state, brain.boards[brain.length])
        kept = brain.steps[brain.length]
        kept[BEST], kept[REWARD], kept[DISCOUNT], kept[TRACE] = best, reward, discount, trace
        brain.length += 1

    def best_value(self, brain: Brain, view: View) -> float:
        if not (brain._has_values and brain._position == self.game.position(view.state)):
            self.values(brain, view, np.zeros(len(view.moves)))
        best = -math.inf
        for move in view.moves:
            best = max(best, brain._values[move])
        return best

    def new_memory(self, rng: Random) -> Brain:
        if not isinstance(self.encoder, Patterns):
            raise Misfit("learner=value_net reads the board through encoder=patterns, and takes no other encoder.")
        return Brain(self, rng)

    @property
    def search_steps(self) -> float:
        return float(self.game.move_count)

    def suggest(self) -> dict[str, Any]:
        """About as much work on any game: each step looks at all moves."""
        cells = min(self.game.max_steps, getattr(self.encoder, "cell_count", 0))
        work = (60_000_000 if is_fast(self.game) else 3_000_000) / max(self.game.move_count, 12)
        suggested = {"steps": int(float(f"{work:.0e}")), "openings": min(int(0.4 * cells), 16)}
        return suggested | ({} if is_fast(self.game) else {"grade_steps": 10_000})
