"""A learner's `@formula` templates, filled in with the variables of the methods that really run."""

import itertools
import re
import string
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import CodeType, FrameType
from typing import Any, NamedTuple

from rlkit.contracts.learner import Learner
from rlkit.display.figures import counted

MOST_LINES, MOST_ALIKE = 6, 2
DISCOUNTED = re.compile(r"\+ \{([\w.]*discount)(?::g)?\} × (\{[^}]*\})")


class Filled(NamedTuple):
    template: str
    lines: list[str]
    change: float  # between the variables `old` and `new`, if it has them


class _Filler(string.Formatter):
    """The formats `input` and `move` turn a number into its name."""

    def __init__(self, learner: Learner[Any]) -> None:
        self.learner = learner

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "input":
            return str(self.learner.encoder.feature_names[value])
        if format_spec == "move":
            return str(self.learner.game.move_name(value))
        return format(value + 0.0 if isinstance(value, float) else value, format_spec)  # no minus before a zero

    def with_gamma(self, template: str, variables: dict[str, Any]) -> str:
        """The loop's discount is −γ before the other player's turn, and 0 at the end. People are shown γ itself."""
        if not (found := DISCOUNTED.search(template)):
            return template
        discount, gamma = self.get_field(found[1], (), variables)[0], self.learner.gamma
        if discount < 0:
            return template.replace(found[0], f"− {-discount:g} × {found[2]}").replace("+ γ ×", "− γ ×")
        return template.replace(found[0], f"+ {gamma:g} × 0") if gamma and not discount else template

    def filled(self, template: str, variables: dict[str, Any]) -> Filled:
        with suppress(KeyError):  # the method returned before it got that far
            text = self.vformat(self.with_gamma(template, variables), (), variables)
            lines = re.sub(r"(?<=[+−×] )-\d[\d.]*(e[+-]\d+)?", r"(\g<0>)", text).splitlines()
            old, new = (variables.get(name) for name in ("old", "new"))
            return Filled(template, lines, abs(new - old) if isinstance(old, float) and isinstance(new, float) else 0.0)
        return Filled(template, [], 0.0)


@contextmanager
def listening(learner: Learner[Any]) -> Iterator[list[Filled]]:
    """Collects each formula that runs meanwhile: in the order of the calls, and filled in as they return."""
    methods = (method for cls in type(learner).__mro__ for method in vars(cls).values())
    templates: dict[CodeType, str] = {
        method.__code__: method.formula for method in methods if hasattr(method, "formula")
    }
    calls, unfinished, filler = list[Filled](), list[int](), _Filler(learner)

    def listen(frame: FrameType, event: str, _: object) -> None:
        if frame.f_code in templates and event == "call":
            unfinished.append(len(calls))
            calls.append(Filled("", [], 0.0))
        elif frame.f_code in templates and event == "return":
            calls[unfinished.pop()] = filler.filled(templates[frame.f_code], frame.f_locals)

    other = sys.getprofile()
    sys.setprofile(listen)
    try:
        yield calls
    finally:
        sys.setprofile(other)


def shortened(calls: list[Filled]) -> list[str]:
    """Of a formula that runs many times in a row, those that change the most."""
    total, kept = sum(len(call.lines) for call in calls), list[str]()
    for _, group in itertools.groupby(calls, lambda call: call.template):
        alike = list(group)
        places = sorted(range(len(alike)), key=lambda place: -alike[place].change)
        places = places[:MOST_ALIKE] if total > MOST_LINES else places
        kept += [line for place in sorted(places) for line in alike[place].lines]
    kept = kept[:MOST_LINES]
    return [
        f"  {line}"
        for line in kept + [f"… and {counted(total - len(kept), 'more line')} like these"] * (total > len(kept))
    ]
