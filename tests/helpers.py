import dataclasses
import json
import os
import statistics
from pathlib import Path

import numpy as np
import pytest

import rlkit
from rlkit.storage.files import read_tree

posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs signals, limits or terminals that Windows lacks")


def over_seeds(run, metric):
    return [each["metrics"][metric] for each in run.runs]


def median(run, metric):
    return statistics.median(over_seeds(run, metric))


def train(words, **settings):
    return rlkit.train(*words.split(), **settings)


def assert_same_agent(one, other, seed=0):
    """Two folders hold the same agent, random streams and curve, bit for bit."""
    first, second = (read_tree(Path(folder, "agents", f"seed-{seed}.npz")) for folder in (one, other))
    assert first.parts == second.parts
    assert first.notes["curve"] == second.notes["curve"]
    assert first.arrays.keys() == second.arrays.keys()
    for name, array in first.arrays.items():
        assert array.tobytes() == second.arrays[name].tobytes(), name


def result_of(folder):
    """result.json without the times and `compiled`, which differ from run to run."""
    result = json.loads(Path(folder, "result.json").read_text())
    del result["compiled"]
    for run in result["runs"]:
        del run["train_seconds"]
    return result


def table_of(run):
    return run.agent.memory.cells[: run.agent.index.size]


def view_of(rows=(1,), columns=(0,), player=0, state=None):
    columns = np.array(columns, np.uint32)
    return rlkit.View(state, player, columns, columns, rows)


def all_positions(game):
    """Every unfinished state, by plain search."""
    seen, waiting = {game.example}, [game.example]
    while waiting:
        state = waiting.pop()
        yield state
        for move in game.moves(state):
            after, _, over = game.step(state, move, None)
            if not over and after not in seen:
                seen.add(after)
                waiting.append(after)


def as_maze(name):
    """A gridworld's settings under one name, so that its class is compiled once."""
    return {"name": "maze", **dataclasses.asdict(rlkit.make("game", game=name))}
