"""Further learning from a saved run, one step at a time, with the numbers taken from the real update."""

import copy
import re
import string
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np

from rlkit.compiler.calls import compiling
from rlkit.compiler.primitives import Array
from rlkit.contracts.learner import Learner, Step, View
from rlkit.display.move_values import amount, move_values
from rlkit.display.playback import Frame
from rlkit.display.retraining import session_with
from rlkit.runs.run import Run
from rlkit.storage.files import read_tree, reading
from rlkit.storage.folder import RunFolder

MOST_FORMULAS = 6


class Explanation(NamedTuple):
    title: str
    frame: Frame
    lines: list[str]
    changed: bool  # whether the values of this position, or of the one before, have moved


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


class Explainer:
    """Listens in on the trainer loop's calls of `choose` and `learn`."""

    def __init__(self, run: Run) -> None:
        assert run.folder, "only a saved run has all that is needed to go on"
        self.session = session = session_with(run, episodes=None)
        file = RunFolder(run.folder).agent_file(session.seed)
        with reading(file):
            session.restore(read_tree(file))
        self.agent, self.learner, self.choose = session.agent, session.agent.learner, session.policy.choose
        self.agent.learner = copy.copy(self.learner)  # the original is shared
        vars(self.agent.learner)["learn"] = self._learn
        vars(session.policy)["choose"] = self._choose
        self.recent: list[tuple[View, Array]] = []  # the last two, because some learners update a step late

    def _choose(self, view: View, values: Array, progress: float) -> int:
        self.title = f"Step {self.session.loop.steps + 1:,}, in episode {self.session.loop.episodes + 1:,}"
        self.frame = Frame(self.learner.game.picture(view.state), move_values(self.agent, view, values))
        self.recent = [
            *self.recent[-1:],
            (view._replace(moves=view.moves.copy(), columns=view.columns.copy()), values.copy()),
        ]
        self.choice = self.choose(view, values, progress)
        return self.choice

    def _learn(self, memory: Any, step: Step) -> None:
        with _formulas(_templates(self.learner)) as self.calls:
            self.learner.learn(memory, step)
        self.step = step

    def _story(self) -> list[str]:
        options, step = self.frame.values.options, self.step
        chosen, ties = options[self.choice], sum(option.is_best for option in options)
        if not chosen.is_best:
            why = f"exploration, as it values {next(each.name for each in options if each.is_best)} higher"
        else:
            why = "its best move" if ties == 1 else f"one of {ties:,} moves that share the highest value"
        ending = " The game is over." if step.over else " The episode stops here." if step.last else ""
        lines = [f"It plays {chosen.name}: {why}.", f"The reward is {step.reward + 0.0:g}.{ending}"]
        return lines + ["The other player moves next, so the next value counts with a minus."] * (step.discount < 0)

    def next(self) -> Explanation:
        with compiling(False):
            self.session.stepper()()
            earlier, self.recent = self.recent, [(view, self.agent.values(view).copy()) for view, _ in self.recent]
        changed = not all(np.allclose(old, new, 1e-7, 1e-9) for (_, old), (_, new) in zip(earlier, self.recent))

        formulas = [f"  {line}" for call in self.calls for line in call]
        if len(formulas) > MOST_FORMULAS:
            formulas[MOST_FORMULAS:] = [f"  … and {len(formulas) - MOST_FORMULAS:,} more lines like these"]
        option = self.frame.values.options[self.choice]
        old, new = amount(option.value), amount(self.recent[-1][1][self.choice])
        outcome = f"The value of {option.name} here: {old} before, {new} after."
        return Explanation(
            self.title, self.frame._replace(move=option.move), [*self._story(), *formulas, outcome], changed
        )
