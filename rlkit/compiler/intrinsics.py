"""The machine-code spelling of primitives.py, but for whole states, which shelving.py has."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.extending import intrinsic

from rlkit.compiler.primitives import STIR

WORD = ir.IntType(64)
STATE_RULE = "a compiled game's state holds numbers, arrays and tuples"


def to_word(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if isinstance(kind, types.Float):
        return builder.bitcast(context.cast(builder, value, kind, types.float64), WORD)
    return context.cast(builder, value, kind, types.int64)


def from_word(context: Any, builder: Any, word: Any, kind: Any) -> Any:
    if isinstance(kind, types.Float):
        return context.cast(builder, builder.bitcast(word, ir.DoubleType()), types.float64, kind)
    return context.cast(builder, word, types.int64, kind)


@intrinsic
def wrapping(_typing: Any, a: Any, times: Any, plus: Any) -> Any:
    def build(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.add(builder.mul(args[0], args[1]), args[2])

    return types.int64(types.int64, types.int64, types.int64), build


@intrinsic
def high_bits(_typing: Any, word: Any, count: Any) -> Any:
    def build(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.lshr(args[0], builder.sub(WORD(64), args[1]))

    return types.int64(types.int64, types.int64), build


def _scrambled(builder: Any, word: Any) -> Any:
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
        word = builder.mul(builder.xor(word, builder.lshr(word, WORD(shift))), WORD(factor))
    return word


@intrinsic
def scramble(_typing: Any, word: Any, count: Any) -> Any:
    def build(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.lshr(_scrambled(builder, args[0]), builder.sub(WORD(64), args[1]))

    return types.int64(types.int64, types.int64), build


@intrinsic
def items(_typing: Any, array: Any) -> Any:
    return array(array), lambda context, builder, _, args: shared(context, builder, array, args[0])


@intrinsic
def as_word(_typing: Any, number: Any) -> Any:
    return types.int64(number), lambda context, builder, _, args: to_word(context, builder, args[0], number)


def _to_whole(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    word = to_word(context, builder, value, kind)
    if not isinstance(kind, types.Float):
        return word
    real = context.cast(builder, value, kind, types.float64)
    fits = builder.and_(
        *(builder.fcmp_ordered(sign, real, real.type(end)) for sign, end in (("<", 2.0**63), (">", -(2.0**63))))
    )
    whole = builder.fptosi(builder.select(fits, real, real.type(0)), WORD)
    return builder.select(builder.fcmp_ordered("==", builder.sitofp(whole, real.type), real), whole, word)


@intrinsic
def as_whole(_typing: Any, number: Any) -> Any:
    return types.int64(number), lambda context, builder, _, args: _to_whole(context, builder, args[0], number)


def _to_key(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if not isinstance(kind, types.BaseTuple):
        return _to_whole(context, builder, value, kind)
    word = WORD(STIR + len(kind))
    for part in zip(cgutils.unpack_tuple(builder, value), kind):
        word = _scrambled(builder, builder.add(builder.mul(word, WORD(STIR)), _to_key(context, builder, *part)))
    return word


@intrinsic
def as_key(_typing: Any, key: Any) -> Any:
    require_numbers(key, "a compiled encoder's key holds numbers and tuples", types.Number | types.Boolean)
    return types.int64(key), lambda context, builder, _, args: _to_key(context, builder, args[0], key)


@intrinsic
def pace(_typing: Any, share: Any) -> Any:
    return types.none(share), lambda context, *_: context.get_dummy_value()


def _uniform(numbers: Any, kind: Any, convert: Any) -> Any:
    """A tuple gets one type throughout. Arrays and lists have that already."""
    if not isinstance(numbers, types.BaseTuple):
        return numbers(numbers), lambda context, builder, _, args: shared(context, builder, numbers, args[0])
    result = types.UniTuple(kind, len(numbers))

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        parts = zip(cgutils.unpack_tuple(builder, args[0]), numbers)
        return context.make_tuple(builder, result, [convert(context, builder, *part) for part in parts])

    return result(numbers), build


@intrinsic
def as_wholes(_typing: Any, numbers: Any) -> Any:
    return _uniform(numbers, types.int64, _to_whole)


@intrinsic
def as_floats(_typing: Any, numbers: Any) -> Any:
    return _uniform(numbers, types.float64, lambda context, *terms: context.cast(*terms, types.float64))


def shared(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    context.nrt.incref(builder, kind, value)
    return value


@intrinsic
def add_rows(_typing: Any, total: Any, weights: Any, rows: Any, inputs: Any, count: Any) -> Any:
    """A stretch of `total` stays in registers while all rows are added, which LLVM would not do for a loop."""
    if not (
        total.dtype == weights.dtype == inputs.dtype
        and {total.layout, weights.layout, rows.layout, inputs.layout} == {"C"}
    ):
        raise TypingError("add_rows takes contiguous arrays, with one type for the total, the weights and the inputs")

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums, table, places, scales = (
            context.make_array(kind)(context, builder, value) for kind, value in zip(signature.args[:4], args)
        )
        width, first = builder.extract_value(table.shape, 1), WORD(0)
        for lanes in (64, 32, 16, 1):
            vector, end = ir.VectorType(sums.data.type.pointee, lanes), builder.and_(width, WORD(-lanes))

            def at(array: Any, place: Any, vector: Any = vector) -> Any:
                return builder.bitcast(builder.gep(array.data, [place]), vector.as_pointer())

            with cgutils.for_range_slice(builder, first, end, WORD(lanes)) as (unit, _):
                held = cgutils.alloca_once_value(builder, builder.load(at(sums, unit), align=4))
                with cgutils.for_range(builder, args[4]) as loop:
                    row, scale = (builder.load(builder.gep(each.data, [loop.index])) for each in (places, scales))
                    start = builder.add(builder.mul(context.cast(builder, row, rows.dtype, types.int64), width), unit)
                    one = builder.insert_element(vector(None), scale, ir.IntType(32)(0))
                    every = builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), lanes)(None))
                    term = builder.fmul(every, builder.load(at(table, start), align=4))
                    builder.store(builder.fadd(builder.load(held), term), held)
                builder.store(builder.load(held), at(sums, unit), align=4)
            first = end
        return context.get_dummy_value()

    return types.none(total, weights, rows, inputs, types.int64), build


@intrinsic
def call_python(_typing: Any, function: Any, argument: Any) -> Any:
    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        python = context.get_python_api(builder)
        lock = python.gil_ensure()
        number = python.long_from_longlong(args[1])
        result = python.call_function_objargs(args[0], [number])
        python.decref(number)
        python.decref(result)
        python.gil_release(lock)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.none(function, types.int64), build


def require_numbers(
    kind: Any, rule: str = STATE_RULE, leaves: Any = types.Number | types.Boolean | types.Array
) -> None:
    if isinstance(kind, types.BaseTuple):
        for part in kind:
            require_numbers(part, rule, leaves)
    elif not isinstance(kind, leaves):
        raise TypingError(f"{rule}, not {kind}")
