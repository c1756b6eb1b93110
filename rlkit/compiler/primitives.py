"""The few operations that Python and machine code spell differently; intrinsics.py and shelving.py have the other."""

import dataclasses
import functools
import hashlib
import pickle
import struct
import zlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from rlkit.errors import BadInput

Array = NDArray[Any]
State = TypeVar("State")
STIR = 0x2545F4914F6CDD1D

pacer = ContextVar[Callable[[float], None] | None]("pacer", default=None)


def wrapping(a: int, times: int, plus: int) -> int:
    """a × times + plus as a signed 64-bit integer. These three take Python's integers, not NumPy's."""
    return (a * times + plus + 2**63 & 2**64 - 1) - 2**63


def high_bits(word: int, count: int) -> int:
    """The top `count` of 64 bits, as a number from 0 up."""
    return (word & 2**64 - 1) >> 64 - count


def scramble(word: int, count: int) -> int:
    """The top `count` bits of SplitMix64's output function, in which every bit of the input stirs every other."""
    word &= 2**64 - 1
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 & 2**64 - 1
    word = (word ^ word >> 27) * 0x94D049BB133111EB & 2**64 - 1
    word = (word ^ word >> 31) >> 64 - count
    return word if word < 2**63 else word - 2**64


def items(array: Any) -> Any:
    """An array to read from, place by place. Python does that several times as fast with a list."""
    return array.tolist()


def as_word(number: float) -> int:
    """A number's 64 bits."""
    if type(number) is int and -(2**63) <= number < 2**63:
        return number
    if isinstance(number, float | np.floating):
        return int(struct.unpack("q", struct.pack("d", number))[0])
    return wrapping(int(number), 1, 0)


def as_whole(number: Any) -> int:
    """64 bits that tell a number from others, whatever its type: a whole number is itself."""
    if type(number) is int and -(2**63) <= number < 2**63:
        return number
    if isinstance(number, float | np.floating):
        return int(number) if abs(float(number)) < 2**63 and number == int(number) else as_word(float(number))
    return as_word(number) if -(2**63) <= int(number) < 2**64 else as_words(number)[0]


def as_wholes(numbers: Any) -> Any:
    """As `as_floats`, but no bit of a whole number is lost. Read each place with `as_whole`."""
    return numbers.tolist() if isinstance(numbers, np.ndarray) else numbers


def as_floats(numbers: Any) -> Any:
    """A sequence that can be indexed by a variable, which Numba's tuples of mixed types cannot."""
    return numbers.tolist() if isinstance(numbers, np.ndarray) else numbers


def add_rows(total: Array, weights: Array, rows: Array, inputs: Array, count: int) -> None:
    """total += Σ inputs[i] × weights[rows[i]], over the first `count`. Machine code checks no bounds here."""
    total += inputs[:count] @ weights[rows[:count]]


def call_python(function: Callable[[int], None], argument: int) -> None:
    """Call any Python function from compiled code. Results come back through an array that both hold."""
    function(argument)


def pace(share: float) -> None:
    """Say what share of a kernel's work is done. If it is too slow as Python, it begins again as machine code."""
    if look := pacer.get():
        look(share)


def as_key(key: Any) -> int:
    """An encoder's key as 64 bits. It is a number, a text, or a tuple of those."""
    if type(key) is int and -(2**63) <= key < 2**63:
        return key
    try:
        return _hashed(key)
    except TypeError:  # a list or an array
        if isinstance(key, dict | set):
            return _hashed.__wrapped__(key)
        return _hashed.__wrapped__(tuple(map(as_key, key)) if np.iterable(key) else key.item())


@functools.lru_cache(2**16)
def _hashed(key: Any) -> int:
    if isinstance(key, int | float | np.number | np.bool_):
        return as_whole(key)
    if isinstance(key, tuple):
        return functools.reduce(
            lambda word, part: scramble(wrapping(word, STIR, _hashed(part)), 64), key, STIR + len(key)
        )
    if isinstance(key, str | bytes):
        text = key.encode(errors="surrogatepass") if isinstance(key, str) else key
        return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest(), "little", signed=True)
    raise BadInput(f"A key holds {key!r}. An encoder's `key` must return a number, a text, or a tuple of those.")


def _is_flat(state: Any) -> bool:
    """Most states are a tuple of whole numbers, which are their own words."""
    return isinstance(state, tuple) and {*map(type, state)} == {int} and -(2**63) < min(state) <= max(state) < 2**63


def _shelved(state: Any) -> list[int]:
    if _is_flat(state):
        return list(state)
    if isinstance(state, tuple):
        return [word for part in state for word in _shelved(part)]
    if not isinstance(state, np.ndarray):
        return [as_word(state)]
    words: list[int] = (
        (state.astype(float).view(np.int64) if state.dtype.kind == "f" else state.astype(np.int64)).ravel().tolist()
    )
    return words


def shelf_width(state: Any) -> int:
    return len(_shelved(state))


def as_words(state: Any) -> list[int]:
    """All that a state holds, as 64-bit numbers. Each container adds its length, so that nesting counts."""
    if type(state) is tuple and _is_flat(state):
        return [len(state), *state]
    if isinstance(state, float | np.number | np.bool_) or (isinstance(state, int) and abs(state) < 2**63):
        return [as_word(state)]  # type: ignore[arg-type]
    if isinstance(state, np.ndarray) and state.dtype.kind in "biuf":
        return [state.size, *_shelved(state)]
    if isinstance(state, tuple | list | np.ndarray):
        parts = [as_words(part) for part in (state.flat if isinstance(state, np.ndarray) else state)]
        parts += [[zlib.crc32(type(state).__name__.encode())]] if hasattr(state, "_fields") else []
    elif isinstance(state, set | frozenset | dict):
        parts = sorted(as_words(part) for part in (state.items() if isinstance(state, dict) else state))
    elif dataclasses.is_dataclass(state):  # equal ones may have different pickles
        parts = [as_words(getattr(state, field.name)) for field in dataclasses.fields(state)]
    else:
        try:
            return list(struct.unpack("q", hashlib.blake2b(pickle.dumps(state), digest_size=8).digest()))
        except (pickle.PicklingError, AttributeError, TypeError):  # such as an object of a class made in a function
            parts = [as_words(repr(state) if callable(state) else state.__getstate__() or repr(state))]
    return [len(parts), *(word for part in parts for word in part)]


def _rebuild(words: Iterator[int], like: Any) -> Any:
    if isinstance(like, tuple):
        parts = [_rebuild(words, part) for part in like]
        return type(like)(*parts) if hasattr(like, "_fields") else tuple(parts)
    if isinstance(like, np.ndarray):
        items = np.fromiter(words, np.int64, like.size)
        return (items.view(float) if like.dtype.kind == "f" else items).astype(like.dtype).reshape(like.shape)
    if isinstance(like, float | np.floating):
        return type(like)(struct.unpack("d", struct.pack("q", next(words)))[0])
    return np.int64(next(words)).astype(type(like)) if isinstance(like, np.generic) else type(like)(next(words))


def conformed(state: Any, like: Any, name: str = "value") -> Any:
    """A compiled game's state in the types of `like`, since its words are read back as those. None lets all pass."""
    if like is None:
        return state
    if _is_flat(like) and _is_flat(state) and len(state) == len(like):
        return tuple(state)
    if isinstance(like, tuple) and isinstance(state, tuple) and len(state) == len(like):
        names = getattr(like, "_fields", [name] * len(like))
        return tuple(map(conformed, state, like, names))
    if isinstance(like, tuple | np.ndarray) or isinstance(state, tuple | np.ndarray):
        fits = isinstance(like, np.ndarray) and isinstance(state, np.ndarray) and state.dtype == like.dtype
    elif isinstance(like, float | np.floating):
        return state if isinstance(state, float | np.floating) else float(state)
    else:
        is_narrow = isinstance(like, bool | np.generic) and np.dtype(type(like)).itemsize < 8
        fits = not isinstance(state, float | np.floating) and not (is_narrow and _rebuild(iter([state]), like) != state)
    if not fits:
        raise BadInput(
            f"The state's {name} starts as {like!r} and later is {state!r}, and a compiled game keeps one type.\n"
            "Start it in the type that follows, such as 0.0 for a float, or remove @compiled."
        )
    return state


def put(shelf: Array, place: int, state: Any, like: Any = None) -> None:
    """Keep a state in a row of a shelf, which `Game.shelf` makes. `like` is the state that `take` will be given."""
    if shelf.dtype == object:
        shelf[place, 0] = state
    else:
        shelf[place] = _shelved(conformed(state, like))


def take(shelf: Array, place: int, like: State) -> State:
    """The state that `put` kept. `like` is any state of the same game."""
    if shelf.dtype == object:
        return cast(State, shelf[place, 0])
    words = shelf[place].tolist()
    return cast(State, tuple.__new__(type(like), words) if _is_flat(like) else _rebuild(iter(words), like))  # type: ignore[type-var]
