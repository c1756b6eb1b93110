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
    add_rows,
    compiled,
    fade,
    formula,
    is_fast,
    put,
    setting,
    take,
    vectorised,
)  # fmt: skip
from rlkit_plugins.encoders.patterns import Board, Patterns
from rlkit_plugins.learners.network import Pass, backward, forward, output_of, randomise, zero_layers

MOST_WEIGHTS = 500_000_000  # 2 GB
LONGEST = 1000  # positions; a longer episode is learned in pieces
OUTPUT_SHARE = 0.1  # of the step size: the output's weights take part in every update, a filling's only in few
BEST, REWARD, DISCOUNT, TRACE = range(4)


class Brain(Memory):
    def __init__(self, learner: "ValueNet", encoder: Patterns) -> None:
        game, size = learner.game, min(2 * learner.game.max_steps + 4, LONGEST)
        self.net = zero_layers(encoder.filling_count, learner.hidden, 1, game.players)
        self.scale = 0.0  # the largest return so far; values lie between minus and plus this
        self.length, self.states = 0, game.shelf(size)  # the episode so far
        self.steps: Array = np.zeros((size, 4))
        self._board, self._outcomes, self._work = Board(encoder), Outcomes(game), Pass(self.net, 2 * encoder.key_count)
        self._sums: Array = np.zeros(learner.hidden, np.float32)  # of the hidden units, on `_board`
        self._values: Array = np.zeros(game.move_count)  # the latest ones, which hold while `_knows` is true
        self._knows, self._position = False, 0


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
    rate: float = setting(low=0, high=1e30, suggested=True)
    final_rate: float | None = setting(low=0, high=1e30)
    trace_decay: float = setting(low=0, high=1, suggested=True)

    def values(self, brain: Brain, view: View, out: Array) -> None:
        """The mean over each move's outcomes. V counts with a minus if the other player moves there."""
        self._read(brain, view.state, 0)
        for place in range(len(out)):
            total, number = 0.0, 0
            while number == 0 or number < brain._outcomes.count:
                chance, after, score, over = brain._outcomes.get(self.game, view.state, int(view.moves[place]), number)
                total += chance * (score if over else score + self._discount(view, after) * self._nearby(brain, after))
                number += 1
            out[place] = brain._values[view.moves[place]] = total
        brain._knows, brain._position = True, self.game.position(view.state)

    def learn(self, brain: Brain, step: Step) -> None:
        if step.reward != step.score:
            raise BadInput("value_net looks ahead with the game's own scores, so it takes no other reward.")
        best, is_best = self._best(brain, step.before, step.move)
        reached, score, over = step.result
        trace = self.trace_decay if is_best else 0.0  # what follows an exploring move says nothing about best play
        if over or (self.game.player(reached) == step.after.player and not step.over):
            self._keep(brain, step.before.state, best, step.reward, step.discount, trace)
        else:  # a fixed opponent has answered, and its position needs a value too
            self._keep(brain, step.before.state, best, score, -self.gamma, trace)
            self._keep(brain, reached, 0.0, score - step.score, 0.0 if step.over else -1.0, 1.0)
        if step.last or brain.length + 2 > len(brain.steps):
            self.learn_episode(brain, step)

    def learn_episode(self, brain: Brain, step: Step) -> None:
        """Move each position towards its λ-return G, the last one first."""
        target = played = 0.0 if step.over else self._value(brain, step.after.state, 0)
        rate = fade(self.rate, self.final_rate, step.progress)
        for place in range(brain.length - 1, -1, -1):
            best, reward = brain.steps[place, BEST], brain.steps[place, REWARD]
            discount, trace = brain.steps[place, DISCOUNT], brain.steps[place, TRACE]
            target, played = (1 - trace) * best + trace * (reward + discount * target), reward + discount * played
            brain.scale = max(brain.scale, abs(played))
            self.update(brain, take(brain.states, place, self.game.example), target, rate, step.rng)
        brain.length, brain._knows = 0, False

    @formula("V = {value:g} moves towards G = (1 − λ) × max Q + λ × (r + γ × G′) = {target:g}, at the rate {rate:g}")
    def update(self, brain: Brain, state: Any, target: float, rate: float, rng: Random) -> None:
        value = self._value(brain, state, rng.below(len(self.encoder.lines.members)))
        if math.isnan(value):
            raise Diverged
        if brain.scale:
            error = (target - value) / brain.scale
            backward(brain.net, brain._work, self.game.player(state), rate * error, OUTPUT_SHARE, brain.net)

    def _keep(self, brain: Brain, state: Any, best: float, reward: float, discount: float, trace: float) -> None:
        put(brain.states, brain.length, state, self.game.example)
        kept = brain.steps[brain.length]
        kept[BEST], kept[REWARD], kept[DISCOUNT], kept[TRACE] = best, reward, discount, trace
        brain.length += 1

    def _best(self, brain: Brain, view: View, move: int) -> tuple[float, bool]:
        """The highest value, and whether this move has it."""
        if not (brain._knows and brain._position == self.game.position(view.state)):
            self.values(brain, view, np.zeros(len(view.moves)))
        best = -math.inf
        for each in view.moves:
            best = max(best, brain._values[each])
        return best, bool(brain._values[move] == best)

    def _discount(self, view: View, after: Any) -> float:
        return self.gamma if self.game.player(after) == view.player else -self.gamma

    def _read(self, brain: Brain, state: Any, symmetry: int) -> None:
        self.encoder.read(state, symmetry, brain._board)
        _add_up(brain)

    def _value(self, brain: Brain, state: Any, symmetry: int) -> float:
        self._read(brain, state, symmetry)
        return self._output(brain, state, 0)

    def _nearby(self, brain: Brain, state: Any) -> float:
        """V of a position that differs in few cells from the one that was read, so that few weights are swapped."""
        work = brain._work
        return self._output(brain, state, self.encoder.changes(brain._board, state, work.rows[0], work.inputs[0]))

    def _output(self, brain: Brain, state: Any, swaps: int) -> float:
        drive = _drive(brain, swaps, self.game.player(state))
        return brain.scale * drive / math.sqrt(1 + drive * drive)

    def new_memory(self, rng: Random) -> Brain:
        if not isinstance(self.encoder, Patterns):
            raise Misfit("learner=value_net reads the board through encoder=patterns, and takes no other encoder.")
        if self.encoder.filling_count * self.hidden > MOST_WEIGHTS:
            raise BadInput("value_net would pass its limit of 2 GB. Lower learner.hidden or encoder.length.")
        brain = Brain(self, self.encoder)
        randomise(brain.net, rng, 16 * self.encoder.key_count)
        return brain

    @property
    def search_steps(self) -> float:
        return float(self.game.move_count)

    def suggest(self) -> dict[str, Any]:
        return {"steps": 5_000_000 if is_fast(self.game) else 300_000, "openings": min(self.game.max_steps // 5, 10)}


@vectorised
def _add_up(brain: Brain) -> None:
    """Each hidden unit adds up one weight for each pattern's filling."""
    fillings, work = brain._board.fillings, brain._work
    for pattern in range(len(fillings)):
        work.rows[0, pattern], work.inputs[0, pattern] = fillings[pattern], 1
    for unit in range(len(brain._sums)):
        brain._sums[unit] = 0
    work.counts[0] = len(fillings)
    add_rows(brain._sums, brain.net.hidden, work.rows[0], work.inputs[0], len(fillings))


@vectorised
def _drive(brain: Brain, swaps: int, seat: int) -> float:
    work = brain._work
    for unit in range(len(brain._sums)):
        work.units[0, unit] = brain._sums[unit]
    add_rows(work.units[0], brain.net.hidden, work.rows[0], work.inputs[0], swaps)
    forward(brain.net, work)
    return output_of(brain.net, work, seat)
