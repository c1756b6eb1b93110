"""All that follows from an environment's saved spaces, so that a run answers without the environment."""

import contextlib
import math
from functools import cached_property
from typing import Any

import numpy as np

from rlkit import Array, BadInput, Game, Number
from rlkit_plugins.games.gym_spaces import built_as, legal_actions, outlines_of, reader_of, text_number

USUAL_LIMIT = 1000


class Described(Game[Any]):
    id: str
    spaces: dict[str, Any] | None

    def make(self) -> Any:
        raise NotImplementedError

    def _stored(self, name: str) -> Any:
        if not self.spaces or name not in self.spaces:
            raise BadInput("game.spaces is filled in by rlkit. Leave it out.")
        return self.spaces[name]

    @cached_property
    def move_count(self) -> int:  # type: ignore[override]
        return len(self._stored("moves"))

    @cached_property
    def max_steps(self) -> int:  # type: ignore[override]
        return int(self._stored("time_limit") or USUAL_LIMIT)

    @property
    def observation(self) -> list[Number]:
        return [Number(*number) for number in self._stored("numbers")]

    def move_name(self, move: int) -> str:
        return str(self._stored("moves")[move])

    @cached_property
    def outlines(self) -> dict[str, Any]:
        if self.spaces and "outlines" in self.spaces:
            return dict(self.spaces["outlines"])
        with contextlib.closing(self.make()) as environment:
            return outlines_of(environment)

    def action(self, move: int) -> Any:
        return built_as(self.outlines["action"], map(int, self.move_name(move).split(",")))

    def allowed_by(self, action_mask: Any) -> Array:
        first, last = (np.array(self.move_name(move).split(","), int) for move in (0, -1))
        return np.asarray(legal_actions(action_mask, last - first + 1, self.move_count))

    def with_numbers(self, numbers: list[Any]) -> Any:
        """The state that shows this observation."""
        raise NotImplementedError

    def from_observation(self, observation: Any) -> Any:
        texts = (self.spaces or {}).get("texts", {})
        if type(observation) is type(self.example):
            return observation
        if isinstance(observation, str) and not (texts and len(self.bounds.low) == 1):
            return self.parse(observation)
        with contextlib.suppress(LookupError, TypeError, ValueError, AttributeError):
            numbers = reader_of(self.outlines["observation"], exactly=True)(observation)
            for place, known in texts.items():
                numbers[int(place)] = text_number(numbers[int(place)], known)
            if len(numbers) == len(self.bounds.low) and not any(map(math.isnan, numbers)):
                return self.with_numbers(numbers)
        shown = " ".join(repr(observation).split())[:80]
        is_pair = isinstance(observation, tuple) and len(observation) == 2 and isinstance(observation[1], dict)
        advice = "`reset` returns the observation and an info dict: give the first." if is_pair else self._wanted()
        raise BadInput(f"{shown} is no observation of {self.id}. {advice}")

    def _wanted(self) -> str:
        ranges = ", ".join(f"{number.low:g} to {number.high:g}" for number in self.observation[:8])
        return f"Give {len(self.observation)} number(s): {ranges}."

    def parse(self, text: str) -> Any:
        with contextlib.suppress(ValueError):
            parts = text.strip("[]() ").replace(",", " ").split()
            numbers = [int(part) if part.isdecimal() else float(part) for part in parts]
            if len(numbers) == len(self.observation) and all(map(_admits, self.observation, numbers)):
                return self.with_numbers(numbers)
        raise BadInput(f"'{text}' is no observation of {self.id}. {self._wanted()}")


def _admits(number: Number, value: float) -> bool:
    is_whole_enough = number.kind in ("real", "open") or float(value).is_integer()
    return math.isfinite(value) and is_whole_enough and (number.kind == "open" or number.low <= value <= number.high)
