"""An agent's whole table. It holds only keys, so the states behind them are found again."""

import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from rlkit.basics.table import UNSEEN
from rlkit.compiler.primitives import take
from rlkit.contracts.encoder import Encoder
from rlkit.contracts.learner import View
from rlkit.display.move_values import values_in
from rlkit.errors import BadInput
from rlkit.grading.model import states_of
from rlkit.grading.solver import model_of
from rlkit.play.agent import Agent
from rlkit.runs.run import Run
from rlkit.training.rows import tables_in
from rlkit.training.session import Session

NAMELESS = "key "  # begins the name of a row whose state was not found


def _states(run: Run) -> Iterator[Any]:
    """All positions of a game that can be listed. In any other, training is repeated and its states are kept."""
    game = run.agent.learner.game
    if model := model_of(game):
        return states_of(model, game)
    if not run.agent.index.in_use:
        name = run.config["learner"]["name"]
        raise BadInput(f"learner={name} keeps no table, and this game cannot be listed. `rlkit inspect` shows values.")
    session = Session(run.setup, run.seed, keeps_states=True)
    session.advance(run.own["steps"])
    return (take(session.loop.seen.cells, place, game.example) for place in range(session.loop.seen_count))


def _widened(agent: Agent, view: View) -> View:
    """With the moves that were learned in other states of its row, though they are not legal in this one."""
    moves = np.arange(agent.learner.game.move_count, dtype=np.uint32)
    whole = view._replace(moves=moves, columns=moves)
    is_shown = agent.values(whole).copy() != agent.values(whole._replace(rows=(UNSEEN,) * len(view.rows)))
    is_shown[view.moves] = True
    return view._replace(moves=moves[is_shown], columns=moves[is_shown])


def _views(run: Run) -> Iterator[tuple[str, View]]:
    agent, learner, shown = run.agent, run.agent.learner, set[Any]()
    merges = type(learner.encoder).columns is Encoder.columns and type(learner.encoder).key is not Encoder.key
    merges = merges and not learner.has_policy and agent.index.in_use and any(tables_in(agent.memory))
    for state in _states(run):
        view = agent.look(state, 0, False)
        if not agent.index.in_use or (all(view.rows) and tuple(view.rows) not in shown):
            shown.add(tuple(view.rows))
            yield learner.encoder.describe(state), _widened(agent, view) if merges else view
    moves = np.arange(learner.game.move_count, dtype=np.uint32)
    for row in range(1, agent.index.size) if learner.encoder.key_count == 1 else ():
        if (row,) not in shown:
            yield f"{NAMELESS}{agent.index.keys.cells[row]}", View(learner.game.example, 0, moves, moves, (row,))


def _in_reading_order(name: str) -> list[Any]:
    parts: list[Any] = re.split(r"((?:(?<![\w.])-)?\d+(?:\.\d+)?)", name)
    parts[1::2] = map(float, parts[1::2])
    return [name.startswith(NAMELESS), *parts]


def table_of(run: Run) -> dict[str, list[Any]]:
    """The columns `state`, one for each move with NaN where it is not legal, and `best`. A policy gives its chances."""
    agent, game = run.agent, run.agent.learner.game
    names, rows = [game.move_name(move) for move in range(game.move_count)], list[list[Any]]()
    for state, view in _views(run):
        values, line = values_in(agent, view), [math.nan] * game.move_count
        moves, chances = view.moves.tolist(), agent.chances(view, values).tolist()
        for move, value in zip(moves, chances if agent.learner.has_policy else values.tolist()):
            line[move] = value
        most = max(chances)
        rows.append([state, *line, " ".join(names[move] for move, each in zip(moves, chances) if each == most)])
    rows.sort(key=lambda row: _in_reading_order(row[0]))
    clashes = len({"state", "best", *names}) < len(names) + 2
    headings = ["state", *(f"{move}: {name}" if clashes else name for move, name in enumerate(names)), "best"]
    return {heading: [row[place] for row in rows] for place, heading in enumerate(headings)}
