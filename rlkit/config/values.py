"""Checks one setting's value against its dataclass field."""

import dataclasses
import functools
import inspect
import math
import os
import re
import types
import typing
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np

from rlkit.contracts.plugin import UNSET, Limits
from rlkit.errors import BadInput, did_you_mean


class Field(typing.NamedTuple):
    hint: Any
    limits: Limits
    default: Any


@functools.cache
def fields_of(cls: type) -> dict[str, Field]:
    hints, fields = typing.get_type_hints(cls), {}
    for name, _ in inspect.getmembers_static(cls, lambda member: isinstance(member, dataclasses.Field)):
        raise BadInput(f"{cls.__name__}.{name} is a setting, so put @dataclass(frozen=True) above the class.")
    for field in dataclasses.fields(cls):
        default = field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
        default = UNSET if default is dataclasses.MISSING else default
        fields[field.name] = Field(hints[field.name], field.metadata.get("limits", Limits()), default)
    return fields


def is_unset(value: Any) -> bool:
    return isinstance(value, str) and value == UNSET


def completed(cls: type, given: dict[str, Any]) -> dict[str, Any]:
    """A setting that `goes_with` a given one is turned off, unless it is given too."""
    fields = fields_of(cls).items()
    partners = {name: field.hint for name, field in fields if not given.keys().isdisjoint(field.limits.goes_with)}
    return {name: None if type(None) in typing.get_args(hint) else 0 for name, hint in partners.items()} | given


def settings_of(plugin: Any) -> dict[str, Any]:
    """What a plugin's class or object sets. rlkit builds its own from these, so anything else would be lost."""
    cls = plugin if isinstance(plugin, type) else type(plugin)
    own = {} if plugin is cls else {name: getattr(plugin, name) for name in fields_of(cls)}
    asked = inspect.signature(cls).parameters.values()
    lost = [each.name for each in asked if each.default is each.empty and each.kind is each.POSITIONAL_OR_KEYWORD]
    if not (lost := [name for name in lost if name not in fields_of(cls)]) and plugin is not cls:
        fresh = vars(cls(**own))
        for name, value in vars(plugin).items():
            is_derived = name[:2] == "__" or isinstance(getattr(cls, name, None), functools.cached_property)
            is_data = isinstance(value, int | float | str | list | tuple | dict | np.ndarray) or not fresh.get(name)
            if is_data and not is_derived and name not in ("game", "encoder", "gamma"):
                lost += [name] * (repr(value) != repr(fresh.get(name)))
    if lost:
        raise BadInput(
            f"'{lost[0]}' is no setting of {cls.__name__}, so it would be lost.\n"
            f"Put @dataclass(frozen=True) above the class, and make it a field, as in `{lost[0]}: int = 3`."
        )
    return {name: value for name, value in own.items() if not is_unset(value)}


def typed(value: Any) -> str:
    """A value as Hydra's override grammar has it."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(typed, value))}]"
    if isinstance(value, dict):
        return "{" + ",".join(f"{key}:{typed(part)}" for key, part in value.items()) + "}"
    if isinstance(value, bool | None):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, str) and not re.fullmatch(r"[A-Za-z_][\w\-./:]*", value, re.ASCII):
        return '"' + re.sub(r'(\\*)("|\Z)', lambda found: found[1] * 2 + (found[2] and '\\"'), value) + '"'
    return str(getattr(value, "__name__", value))


def _shown(value: Any) -> str:
    text = value if isinstance(value, str) else typed(value)
    return text if len(text) < 60 and "\n" not in text else "…"


def _bound(number: float) -> str:
    return f"{number:,.0f}" if number == int(number) else f"{number:g}"


def _number(value: Any, kind: type, limits: Limits) -> int | float:
    wanted = "a whole number" if kind is int else "a number"
    try:
        if isinstance(value, bool):
            raise TypeError
        number = value if isinstance(value, int) else float(value)
        finite = math.isfinite(number)
    except (TypeError, ValueError, OverflowError):
        comma = " (with a decimal point, not a comma)" if isinstance(value, str) and "," in value else ""
        raise ValueError(f"must be {wanted}{comma}") from None
    if math.isnan(number) or not (finite or limits.infinite):
        raise ValueError("must be a finite number")
    if kind is int and number != int(number):
        raise ValueError(f"must be {wanted}")
    high = min(limits.high, 2**63 - 1) if kind is int else limits.high
    low = max(limits.low, -(2**63)) if kind is int else limits.low
    if limits.above is not None and number <= limits.above:
        raise ValueError(f"must be above {_bound(limits.above)}")
    if number < low or number > high:
        if math.isfinite(limits.low) and limits.high < 10**9:
            raise ValueError(f"must be from {_bound(low)} to {_bound(high)}")
        raise ValueError(f"must be at least {_bound(low)}" if number < low else f"must be at most {_bound(high)}")
    return typing.cast(int | float, kind(number))


def _convert(value: Any, hint: Any, limits: Limits) -> Any:
    origin, parts = typing.get_origin(hint) or hint, typing.get_args(hint)
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if origin in (types.UnionType, typing.Union):
        if value is None and type(None) in parts:
            return None
        for part in parts[1:]:
            if isinstance(value, typing.get_origin(part) or part):
                return _convert(value, part, limits)
        return _convert(value, parts[0], limits)
    if origin in (int, float):
        return _number(value, origin, limits)
    if origin is bool and not isinstance(value, bool):
        raise ValueError("must be true or false")
    if origin is Literal and value not in parts:
        raise ValueError(f"is not known. {did_you_mean(str(value), map(typed, parts))}".rstrip("."))
    if origin is str:
        if not isinstance(value, str | int | float | os.PathLike) or isinstance(value, bool):
            raise ValueError("must be text")
        return str(value)
    if origin in (list, tuple):
        if not isinstance(value, list | tuple):
            raise ValueError("must be a list in brackets, such as [1,2]")
        try:
            return origin(_convert(item, parts[0] if parts else Any, limits) for item in value)
        except ValueError as error:
            raise ValueError(f"has an entry that {error}") from None
    if origin is dict and not isinstance(value, Mapping):
        raise ValueError("must be a mapping, such as {name: value}")
    return value


def no_such_setting(owner: str, prefix: str, name: str, known: Iterable[str]) -> BadInput:
    hint = did_you_mean(f"{prefix}{name}", [prefix + each for each in known]) if known else ""
    return BadInput(f"{owner} has no setting {prefix}{name}. {hint}".strip())


def checked(key: str, value: Any, field: Field) -> Any:
    """The value in the field's type, or an error that names the setting."""
    if is_unset(value):
        raise BadInput(f"{key} needs a value: add {key}=…")
    try:
        return _convert(value, field.hint, field.limits)
    except ValueError as error:
        raise BadInput(f"{key}={_shown(value)} {error}{'' if str(error).endswith('?') else '.'}") from None


def updated(cls: type, values: dict[str, Any], changes: dict[str, Any], owner: str, prefix: str) -> dict[str, Any]:
    """The settings of a class, checked, with some of them changed."""
    for name in changes.keys() - fields_of(cls).keys():
        raise no_such_setting(owner, prefix, name, fields_of(cls))
    return {name: checked(prefix + name, (values | changes)[name], field) for name, field in fields_of(cls).items()}
