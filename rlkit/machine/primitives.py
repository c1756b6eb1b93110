"""The few operations that Python and machine code spell differently; intrinsics.py has the other spelling."""

import hashlib
import pickle
import struct
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
State = TypeVar("State")


def wrapping(a: int, times: int, plus: int) -> int:
    """a × times + plus as a signed 64-bit integer."""
    return ((int(a) * int(times) + int(plus) + 2**63) & (2**64 - 1)) - 2**63


def high_bits(word: int, count: int) -> int:
    """The top `count` of 64 bits, as a number from 0 up."""
    return (int(word) & (2**64 - 1)) >> (64 - count)


def as_word(number: float) -> int:
    """A number's 64 bits."""
    if isinstance(number, float | np.floating):
        return int(struct.unpack("q", struct.pack("d", number))[0])
    return wrapping(int(number), 1, 0)


def as_floats(numbers: Any) -> Any:
    """A sequence that can be indexed by a variable, which Numba's tuples of mixed types cannot."""
    return numbers


def call_python(function: Callable[[int], None], argument: int) -> None:
    """Call any Python function from compiled code. Results come back through an array that both hold."""
    function(argument)


def _leaves(state: Any) -> Iterator[Any]:
    if isinstance(state, tuple):
        for part in state:
            yield from _leaves(part)
    elif isinstance(state, np.ndarray):
        yield from state.flat
    else:
        yield state


def shelf_width(state: Any) -> int:
    return sum(1 for _ in _leaves(state))


def as_words(state: Any) -> list[int]:
    """All that a state holds, as 64-bit numbers. Each container adds its length, so that nesting counts."""
    if isinstance(state, float | np.number | np.bool_) or (isinstance(state, int) and abs(state) < 2**63):
        return [as_word(state)]  # type: ignore[arg-type]
    if isinstance(state, tuple | list | np.ndarray):
        parts = [as_words(part) for part in (state.flat if isinstance(state, np.ndarray) else state)]
    elif isinstance(state, set | frozenset | dict):
        parts = sorted(as_words(part) for part in (state.items() if isinstance(state, dict) else state))
    else:
        return list(struct.unpack("q", hashlib.blake2b(pickle.dumps(state), digest_size=8).digest()))
    return [len(parts), *(word for part in parts for word in part)]


def _rebuild(words: Iterator[int], like: Any) -> Any:
    if isinstance(like, tuple):
        parts = [_rebuild(words, part) for part in like]
        return type(like)(*parts) if hasattr(like, "_fields") else tuple(parts)
    if isinstance(like, np.ndarray):
        return np.array([_rebuild(words, item) for item in like.flat], like.dtype).reshape(like.shape)
    if isinstance(like, float | np.floating):
        return type(like)(struct.unpack("d", struct.pack("q", next(words)))[0])
    return np.int64(next(words)).astype(type(like)) if isinstance(like, np.generic) else type(like)(next(words))


def put(shelf: Array, place: int, state: Any) -> None:
    """Keep a state in a row of a shelf, which `Game.shelf` makes."""
    if shelf.dtype == object:
        shelf[place, 0] = state
    else:
        shelf[place] = [as_word(leaf) for leaf in _leaves(state)]


def take(shelf: Array, place: int, like: State) -> State:
    """The state that `put` kept. `like` is any state of the same game."""
    state: State = shelf[place, 0] if shelf.dtype == object else _rebuild(iter(shelf[place].tolist()), like)
    return state
