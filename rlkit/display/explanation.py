"""Further learning from a saved run, one step at a time, with the numbers taken from the real update."""

import re
import string
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np

from rlkit.compiler.choice import compiling
from rlkit.config.registry import KINDS
from rlkit.contracts.learner import Learner, Step
from rlkit.display.move_values import CHANCE, MoveValues, move_values
from rlkit.display.playback import Frame
from rlkit.runs.run import Run
from rlkit.storage.files import read_tree, reading
from rlkit.storage.folder import RunFolder
from rlkit.training.session import Session

MOST_FORMULAS = 6


class Explanation(NamedTuple):
    title: str
    frame: Frame
    lines: list[str]
    changed: bool  # whether any value has moved


class _Filler(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        return format(value + 0.0 if isinstance(value, float) else value, format_spec)  # no minus before a zero


def _filled(template: str, variables: dict[str, Any]) -> list[str]:
    with suppress(KeyError):  # the method returned before it got that far
        text = _Filler().vformat(template, (), variables)
        return re.sub(r"(?<=[+−×] )-\d[\d.]*(e[+-]\d+)?", r"(\g<0>)", text).splitlines()
    return []


def _templates(learner: Learner[Any]) -> dict[CodeType, str]:
    methods = (method for cls in type(learner).__mro__ for method in vars(cls).values())
    return {method.__code__: method.formula for method in methods if hasattr(method, "formula")}


@contextmanager
def _formulas(templates: dict[CodeType, str]) -> Iterator[list[list[str]]]:
    """Collects each formula that runs meanwhile: in the order of the calls, and filled in as they return."""
    calls: list[list[str]] = []
    unfinished: list[list[str]] = []

    def listen(frame: FrameType, event: str, _: object) -> None:
        if frame.f_code in templates and event == "call":
            calls.append([])
            unfinished.append(calls[-1])
        elif frame.f_code in templates and event == "return":
            unfinished.pop().extend(_filled(templates[frame.f_code], frame.f_locals))

    other = sys.getprofile()
    sys.setprofile(listen)
    try:
        yield calls
    finally:
        sys.setprofile(other)


def _story(rated: MoveValues, step: Step) -> list[str]:
    best = [each for each in rated.options if each.is_best]
    chosen = next(each for each in rated.options if each.move == step.move)
    if rated.noun == CHANCE:
        why = f"its policy gives this move a chance of {rated.amount(chosen.chance, 2)}"
    elif not chosen.chance:
        why = f"exploration, as it values {best[0].name} higher"
    else:
        why = "its best move" if len(best) == 1 else f"one of {len(best):,} moves that share the highest value"
    ending = " The game is over." if step.over else " The episode stops here." if step.last else ""
    lines = [f"It plays {chosen.name}: {why}.", f"The reward is {step.reward + 0.0:g}.{ending}"]
    return lines + ["The other player moves next, so the next value counts with a minus."] * (step.discount < 0)


def explanations(run: Run) -> Iterator[Explanation]:
    assert run.folder, "only a saved run has all that is needed to go on"
    run.setup.require(*KINDS)
    session, file = Session(run.setup, run.seed), RunFolder(run.folder).agent_file(run.seed)
    with reading(file):
        session.restore(read_tree(file))
    agent, loop = session.agent, session.loop
    while True:
        with compiling(False):
            view = session.view()
            title = f"Step {loop.steps + 1:,}, in episode {loop.episodes + 1:,}"
            picture, rated = loop.game.picture(view.state), move_values(agent, view, agent.values(view))
            with _formulas(_templates(agent.learner)) as calls:
                step, values, new_values, cells = session.step()
        formulas = [f"  {line}" for call in calls for line in call]
        if len(formulas) > MOST_FORMULAS:
            formulas[MOST_FORMULAS:] = [f"  … and {len(formulas) - MOST_FORMULAS:,} more lines like these"]
        place = view.moves.tolist().index(step.move)
        now = move_values(agent, view, new_values)
        old, new = (each.amount(each.options[place].value, 3) for each in (rated, now))
        outcome = f"The {rated.noun} of {rated.options[place].name} here: {old} before, {new} after."
        pairs = np.array([*zip(values, new_values), *(cell[2:] for cell in cells)])
        changed = not np.allclose(pairs[:, 0], pairs[:, 1], 1e-7, 1e-9)
        yield Explanation(title, Frame(picture, rated, step.move), [*_story(rated, step), *formulas, outcome], changed)
