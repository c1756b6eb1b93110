"""Where an observation has two or three numbers: the agent's moves and values, with one number along each axis."""

import collections
import itertools
import statistics
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib import colormaps, colors

from rlkit.compiler.primitives import Array
from rlkit.display.move_values import is_unseen, values_in
from rlkit.display.pictures.palette import COLOURS
from rlkit.display.playback import Playback, luck_of
from rlkit.display.report.heat import Heat, Patch, patches
from rlkit.grading.solver import model_of
from rlkit.play.agent import Agent, at_random

MOST_STATES, PATIENCE = 5000, 3  # seconds
MOST_ALONG, MOST_MAPS = 14, 4  # places along an axis, and values of the third number
SHADES = [colors.to_hex(shade) for shade in colormaps["Set3"](range(12))]
GAP = Patch("", COLOURS["ink"], COLOURS["paper"])


def _states(agent: Agent) -> Iterator[Any]:
    """From all over the model; or else from its own play and from random play, by turns."""
    game = agent.learner.game
    if model := model_of(game):
        order = np.random.default_rng(0).permutation(model.positions) + 1
        yield from (model.state(int(position), game.example, False) for position in order)
        return
    for number in range(MOST_STATES):
        episode = Playback(at_random(game) if number % 4 == 3 else agent, 0, luck_of(number))
        while episode.goes_on and episode.match.length < MOST_STATES // 10:
            yield episode.state
            episode.step()


def _axis(numbers: Array, most: int) -> tuple[Array, list[str]]:
    """Each number's place, and each place's label: its number, or the middle of its bin."""
    distinct, places = np.unique(numbers, return_inverse=True)
    if len(distinct) <= most:
        return places, [f"{number + 0:.4g}" for number in distinct]
    edges = np.linspace(distinct[0], distinct[-1], most + 1)
    digits = max(0, -int(np.floor(np.log10(edges[1] - edges[0]))))
    return np.digitize(numbers, edges[1:-1]), [
        f"{round(middle, digits) + 0:g}" for middle in (edges[1:] + edges[:-1]) / 2
    ]


def _seen(agent: Agent) -> list[tuple[Any, tuple[int, ...], float]]:
    """For states that it knows: the observation, its likeliest moves, and the value."""
    found, deadline = [], time.monotonic() + PATIENCE
    for state in itertools.islice(_states(agent), MOST_STATES):
        view = agent.look(state, 1, False)
        observed = np.array(agent.learner.game.observe(state), float)
        if np.isfinite(observed).all() and not is_unseen(agent, view):
            chances = agent.chances(view, values := values_in(agent, view))
            best = tuple(view.moves[chances == chances.max()].tolist())
            found.append((observed, best, agent.learner.state_value(agent.memory, view, values)))
        if time.monotonic() > deadline + 30 * (len(found) < 2):  # the first answer may have to be compiled
            break
    return found


def observation_maps(agent: Agent) -> list[Heat]:
    learner, game = agent.learner, agent.learner.game
    if len(game.observation) not in (2, 3) or not (seen := _seen(agent)):
        return []
    observed, names = np.array([numbers for numbers, _, _ in seen]).T, [number.name for number in game.observation]
    third = min(range(len(names)), key=lambda place: (len(set(observed[place])), -place)) if len(names) == 3 else None
    down, across = (place for place in range(len(names)) if place != third)
    (rows, row_names), (columns, column_names) = _axis(observed[down], MOST_ALONG), _axis(observed[across], MOST_ALONG)
    sheets, sheet_names = _axis(observed[third], MOST_MAPS) if third is not None else (np.zeros(len(seen), int), [""])
    cells, values = (
        collections.defaultdict(list),
        np.full((len(sheet_names), len(row_names), len(column_names)), np.nan),
    )
    for place, (_, best, value) in zip(zip(sheets, rows, columns), seen):
        cells[place].append((best, value))
    for place, states in cells.items():
        values[place] = statistics.fmean(value for _, value in states)

    def move_at(place: Any) -> Patch:
        if place not in cells:
            return GAP
        best = statistics.mode(moves for moves, _ in cells[place])
        text = "/".join(map(game.move_name, best)) if len(best) <= 2 else "…"
        return Patch(text, COLOURS["ink"], SHADES[best[0] % len(SHADES)] if len(best) == 1 else COLOURS["paper"])

    def heat(title: str, sheet: int, note: str, lines: list[list[Patch]]) -> Heat:
        where = "" if third is None else f", {names[third]} {sheet_names[sheet]}"
        return Heat(title + where, note, names[down], names[across], column_names, [*zip(row_names, lines)][::-1], True)

    likeliest = "likeliest" if learner.has_policy else "best"
    note = f"Its {likeliest} move, or the most usual one where states share a cell. An empty cell was not met."
    moves = [
        [[move_at((sheet, row, column)) for column in range(len(column_names))] for row in range(len(row_names))]
        for sheet in range(len(sheet_names))
    ]
    maps = [heat("Moves", sheet, note, lines) for sheet, lines in enumerate(moves)]
    if learner.trains and learner.has_values and np.isfinite(largest := np.nanmax(abs(values))):
        digits = 1 - int(np.floor(np.log10(largest or 1))) + int(1 <= largest < 10)
        shaded = patches(np.concatenate(values), lambda value: f"{round(value, digits) + 0:.{max(digits, 0)}f}")
        shaded = [[GAP if patch.text == "–" else patch for patch in line] for line in shaded]
        note, height = "What it expects there, on average. Darker is higher.", len(row_names)
        maps += [heat("Values", sheet, note, shaded[sheet * height :][:height]) for sheet in range(len(values))]
    return maps
