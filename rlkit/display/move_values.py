"""What an agent makes of a position: a value for each legal move."""

import itertools
from typing import Any, NamedTuple

import numpy as np

from rlkit.compiler.calls import Call
from rlkit.compiler.choice import KERNEL
from rlkit.compiler.primitives import Array, put, take
from rlkit.contracts.game import Game
from rlkit.contracts.learner import Learner, View
from rlkit.display.figures import amount, percent
from rlkit.grading.solver import model_of, solution_of
from rlkit.play.agent import Agent
from rlkit.training.rows import tables_in

CHANCE = "chance"


class Option(NamedTuple):
    move: int
    name: str
    value: float
    is_best: bool  # no move has a higher chance under its policy
    truth: str = ""  # the true value, where it is known
    chance: float = 0.0


class MoveValues(NamedTuple):
    options: list[Option]  # in the game's order; none if the game is over
    unseen: bool = False  # training never met this state, so the values are only the initial ones
    noun: str = "value"  # or "chance": an option's `value` is then that

    @property
    def has_truth(self) -> bool:
        return any(option.truth for option in self.options)

    def leading(self, most: int, keep: int | None = None) -> list[Option]:
        """All options if there is room; otherwise the move to `keep`, and the best."""
        if len(self.options) <= most:
            return self.options
        return sorted(self.options, key=lambda option: (option.move != keep, -option.value))[:most]

    def text(self, option: Option) -> str:
        return "unseen" if self.unseen else self.amount(option.value, 3)

    def amount(self, number: float, decimals: int) -> str:
        if self.noun != CHANCE:
            return amount(number, decimals)
        gap = (shown := percent(number, decimals - 2)) - 100 * number
        return f"{'<' * (gap > 0)}{'>' * (gap < 0)}{shown:.{decimals - 2}f}%"

    def on_board(self) -> dict[int | None, tuple[str, bool]]:
        """For each move: its value in a few signs, and whether it is a best one."""
        return {} if self.unseen else {each.move: (self.amount(each.value, 2), each.is_best) for each in self.options}


def noun_of(learner: Learner[Any]) -> str:
    """What the views show of each move."""
    return CHANCE if learner.has_policy else "value"


def is_unseen(agent: Agent, view: View) -> bool:
    return agent.index.in_use and not any(view.rows) and any(tables_in(agent.memory))


def _search(agent: Agent, shelf: Array, out: Array) -> None:
    values = agent.values_in(take(shelf, 0, agent.learner.game.example))
    for place in range(len(values)):
        out[place] = values[place]


def values_in(agent: Agent, view: View) -> Array:
    """A search is worth compiling, and so is a net."""
    learner, game = agent.learner, agent.learner.game
    if not (game.copyable and (learner.rounds_freely or not learner.trains)):
        return agent.values(view).copy()
    if "__asking__" not in vars(agent):
        room = game.shelf(1), np.zeros(game.move_count)
        vars(agent)["__asking__"] = Call(_search, agent, *room, cost=2 * KERNEL), *room, agent.seconds_to_move()
    ask, shelf, values, seconds = vars(agent)["__asking__"]
    put(shelf, 0, view.state, game.example)
    ask(seconds)
    return np.array(values[: len(view.moves)])


def _true_values(game: Game[Any], state: Any) -> list[str]:
    model, solution = model_of(game), solution_of(game)
    if not (model and solution and (position := model.index.row(game.position(state), False))):
        return []
    return [f"{round(solution.worths[choice], 3) + 0.0:.5g}" for choice in model.choices_of(position)]


def move_values(agent: Agent, view: View, values: Array, with_truth: bool = False) -> MoveValues:
    game, chances = agent.learner.game, agent.chances(view, values).tolist()
    best, truths = max(chances), _true_values(game, view.state) if with_truth else []
    options = [
        Option(move, game.move_name(move), value, chance == best, truth, chance)
        for move, value, chance, truth in zip(
            view.moves.tolist(),
            chances if agent.learner.has_policy else values.tolist(),
            chances,
            truths or itertools.repeat(""),
        )
    ]
    return MoveValues(options, is_unseen(agent, view), noun_of(agent.learner))


def move_values_in(agent: Agent, state: Any) -> MoveValues:
    view = agent.look(state, 0, False)
    return move_values(agent, view, values_in(agent, view), with_truth=True)


class Weights(NamedTuple):
    inputs: list[str]
    moves: list[str]
    numbers: Array
    note: str


def weights_of(agent: Agent, most_inputs: int = 40, most_moves: int = 9) -> Weights | None:
    if (weights := agent.learner.weights(agent.memory)) is None:
        return None
    shown = weights[:most_inputs, :most_moves]
    note = "" if shown.size == weights.size else f"These are the first {shown.size:,} of {weights.size:,} weights."
    inputs = agent.learner.encoder.feature_names[: len(shown)]
    return Weights(inputs, [agent.learner.game.move_name(move) for move in range(shown.shape[1])], shown, note)
