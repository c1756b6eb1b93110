"""The machine-code spelling of the primitives that turn a whole state into words and back."""

import functools
import math
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.extending import intrinsic

from rlkit.compiler import objects
from rlkit.compiler.intrinsics import WORD, from_word, require_numbers, shared, to_word
from rlkit.errors import BadInput

WORDS = types.int64[::1]


def _count(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if isinstance(kind, types.Array):
        return context.make_array(kind)(context, builder, value).nitems
    if not isinstance(kind, types.BaseTuple):
        return WORD(1)
    total = WORD(0)
    for part in zip(cgutils.unpack_tuple(builder, value), kind):
        total = builder.add(total, _count(context, builder, *part))
    return total


def _write(context: Any, builder: Any, at: Any, value: Any, kind: Any) -> Any:
    """Store `value` word by word from `at` on, and return the address after it."""
    if isinstance(kind, types.BaseTuple):
        for part in zip(cgutils.unpack_tuple(builder, value), kind):
            at = _write(context, builder, at, *part)
        return at
    if isinstance(kind, types.Array):
        dense = kind.copy(layout="C")
        copy = context.compile_internal(builder, lambda array: np.ascontiguousarray(array), dense(kind), [value])
        array = context.make_array(dense)(context, builder, copy)
        with cgutils.for_range(builder, array.nitems) as loop:
            item = context.unpack_value(builder, kind.dtype, builder.gep(array.data, [loop.index]))
            _write(context, builder, builder.gep(at, [loop.index]), item, kind.dtype)
        context.nrt.decref(builder, dense, copy)
        return builder.gep(at, [array.nitems])
    builder.store(to_word(context, builder, value, kind), at)
    return builder.gep(at, [WORD(1)])


def _read(context: Any, builder: Any, at: Any, like: Any, kind: Any) -> tuple[Any, Any]:
    """The value that `_write` stored at `at`, and the address after it."""
    if isinstance(kind, types.BaseTuple):
        parts = []
        for part in zip(cgutils.unpack_tuple(builder, like), kind):
            value, at = _read(context, builder, at, *part)
            parts.append(value)
        return context.make_tuple(builder, kind, parts), at
    if isinstance(kind, types.Array):
        copy = context.compile_internal(builder, lambda array: array.copy(), kind(kind), [like])
        array = context.make_array(kind)(context, builder, copy)
        with cgutils.for_range(builder, array.nitems) as loop:
            item = from_word(context, builder, builder.load(builder.gep(at, [loop.index])), kind.dtype)
            context.pack_value(builder, kind.dtype, item, builder.gep(array.data, [loop.index]))
        return copy, builder.gep(at, [array.nitems])
    return from_word(context, builder, builder.load(at), kind), builder.gep(at, [WORD(1)])


def _row(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """The address of a shelf's row, once it is certain that the state fits there."""
    shelf = context.make_array(signature.args[0])(context, builder, args[0])
    places, width = cgutils.unpack_tuple(builder, shelf.shape)
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", args[1], places)):
        context.call_conv.return_user_exc(builder, IndexError, ("the shelf has no such place",))
    size = _count(context, builder, args[2], signature.args[2])
    with cgutils.if_unlikely(builder, builder.icmp_unsigned("!=", size, width)):
        context.call_conv.return_user_exc(builder, ValueError, ("the arrays in a state must keep their size",))
    return builder.gep(shelf.data, [builder.mul(args[1], width)])


def _conforming(kind: Any, like: Any, name: str = "value") -> Any:
    """The type that `conformed` gives."""
    if isinstance(like, types.NoneType | types.Omitted) or like is None:
        return kind
    if isinstance(kind, types.BaseTuple) and isinstance(like, types.BaseTuple) and len(kind) == len(like):
        parts = list(map(_conforming, kind, like, getattr(like, "fields", [name] * len(like))))
        return types.BaseTuple.from_types(parts, getattr(kind, "instance_class", None))
    if isinstance(kind, types.Array) and isinstance(like, types.Array) and kind.dtype == like.dtype:
        return kind
    if isinstance(like, types.Float) and isinstance(kind, types.Number | types.Boolean):
        return kind if isinstance(kind, types.Float) else types.float64
    if isinstance(like, types.Integer | types.Boolean) and isinstance(kind, types.Integer | types.Boolean):
        return types.unliteral(kind)
    raise TypingError(f"the state's {name} starts as {like} and later is {kind}")


def _conform(context: Any, builder: Any, value: Any, kind: Any, like: Any) -> Any:
    if isinstance(kind, types.BaseTuple) and isinstance(like, types.BaseTuple):
        parts = [_conform(context, builder, *part) for part in zip(cgutils.unpack_tuple(builder, value), kind, like)]
        return context.make_tuple(builder, _conforming(kind, like), parts)
    if isinstance(like, types.Integer | types.Boolean):
        word = to_word(context, builder, value, kind)
        kept = to_word(context, builder, from_word(context, builder, word, like), like)
        with cgutils.if_unlikely(builder, builder.icmp_signed("!=", word, kept)):
            message = f"A part of the state starts as {like}, and later does not fit that type. Start it as an int."
            context.call_conv.return_user_exc(builder, BadInput, (message,))
    return context.cast(builder, value, kind, _conforming(kind, like))


@intrinsic
def conformed(_typing: Any, state: Any, like: Any) -> Any:
    result = _conforming(state, like)

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return shared(context, builder, result, _conform(context, builder, args[0], state, like))

    return result(state, like), build


@intrinsic
def put(_typing: Any, shelf: Any, place: Any, state: Any, like: Any = None) -> Any:
    like = types.Omitted(None) if like is None else like
    if state == objects.OBJECT:
        return types.none(shelf, types.int64, state, like), objects.put
    require_numbers(state)
    kind = _conforming(state, like)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value = _conform(context, builder, args[2], state, like)
        _write(context, builder, _row(context, builder, signature, args), value, kind)
        return context.get_dummy_value()

    return types.none(shelf, types.int64, state, like), build


@intrinsic
def take(_typing: Any, shelf: Any, place: Any, like: Any) -> Any:
    if like == objects.OBJECT:
        return like(shelf, types.int64, like), objects.take
    require_numbers(like)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _read(context, builder, _row(context, builder, signature, args), args[2], like)[0]

    return like(shelf, types.int64, like), build


def _with_lengths(context: Any, builder: Any, value: Any, kind: Any) -> list[tuple[Any, Any]]:
    """The numbers and arrays in a value, with each container's length before it."""
    if isinstance(kind, types.BaseTuple):
        parts = zip(cgutils.unpack_tuple(builder, value), kind)
        leaves = [leaf for part in parts for leaf in _with_lengths(context, builder, *part)]
        return [(WORD(len(kind)), types.int64), *leaves]
    if isinstance(kind, types.Array):
        return [(_count(context, builder, value, kind), types.int64), (value, kind)]
    return [(value, kind)]


def _fixed_words(kind: Any) -> float:
    if isinstance(kind, types.BaseTuple):
        return 1 + sum(_fixed_words(part) for part in kind)
    return math.inf if isinstance(kind, types.Array) else 1


@intrinsic
def as_words(_typing: Any, state: Any) -> Any:
    require_numbers(state)
    count = _fixed_words(state)
    result = WORDS if count == math.inf else types.UniTuple(types.int64, count)

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        leaves = _with_lengths(context, builder, args[0], state)
        if result != WORDS:
            return context.make_tuple(builder, result, [to_word(context, builder, *leaf) for leaf in leaves])
        size = functools.reduce(builder.add, [_count(context, builder, *leaf) for leaf in leaves])
        words = context.compile_internal(builder, lambda n: np.empty(n, np.int64), WORDS(types.int64), [size])
        at = context.make_array(WORDS)(context, builder, words).data
        for leaf in leaves:
            at = _write(context, builder, at, *leaf)
        return words

    return result(state), build
