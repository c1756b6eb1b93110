"""What all plugins share: settings, needs and suggestions."""

import dataclasses
import math
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from rlkit.compiler.marks import Record

UNSET: Any = "???"  # Hydra's mark for a value that is still to be filled in
Method = TypeVar("Method", bound=Callable[..., Any])


class Limits(NamedTuple):
    low: float = -math.inf
    high: float = math.inf
    above: float | None = None
    infinite: bool = False
    suggested: bool = False
    goes_with: tuple[str, ...] = ()
    earlier: Any = UNSET
    label: str = ""


def setting(
    default: Any = UNSET,
    *,
    low: float = -math.inf,
    high: float = math.inf,
    above: float | None = None,
    infinite: bool = False,
    suggested: bool = False,
    goes_with: tuple[str, ...] = (),
    earlier: Any = UNSET,
    label: str = "",
) -> Any:
    """A dataclass field with a valid range. Without a default, the value comes from the plugin's YAML.

    Other plugins' suggestions replace the default of a `suggested` setting. It is turned off if the user
    gives only a setting that it `goes_with`. A run that was saved before the setting existed gets the value `earlier`.
    Every verdict shows a setting that has a `label`, such as "learning rate α".
    """
    metadata = {"limits": Limits(low, high, above, infinite, suggested, goes_with, earlier, label)}
    if isinstance(default, list | dict):
        return dataclasses.field(default_factory=default.copy, metadata=metadata)
    return dataclasses.field(default=default, metadata=metadata)


def formula(template: str) -> Callable[[Method], Method]:
    """Give `explain` a line to show whenever this method has run: `template`, filled from its variables."""

    def mark(method: Method) -> Method:
        vars(method)["formula"] = template
        return method

    return mark


@dataclasses.dataclass(frozen=True)
class Plugin(Record):
    """A frozen dataclass whose fields are its settings. The first line of its docstring appears in `list`."""

    kind: ClassVar[str]
    name: ClassVar[str]  # what users type
    needs: ClassVar[Mapping[str, str]] = {}
    """Attributes that the game must have, each with the words for it: {"rule": "a rule of thumb"}."""

    rounds_freely: ClassVar[bool] = False  # its machine code rounds otherwise than Python, so `auto` always compiles

    def validate(self) -> None:
        """Raise `BadInput` if the settings, though each within its range, make no sense."""

    def misfit(self, game: Any) -> str | None:
        """What this plugin needs and the game lacks, if anything."""
        return next((words for name, words in self.needs.items() if getattr(game, name, False) is False), None)

    def suggest(self) -> dict[str, Any]:
        """Defaults for the rest of the run that have to be worked out. The YAML's `suggest` goes on top."""
        return {}

    def bind(self, **others: Any) -> Self:
        """A copy that knows the plugins it works with."""
        copy = dataclasses.replace(self)
        vars(copy).update(others)
        return copy
