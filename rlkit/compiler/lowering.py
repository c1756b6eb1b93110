"""Teaches Numba the records of block.py, and the plain functions that their methods call."""

import functools
from collections.abc import Callable
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import from_dtype, jit, njit, typeof, types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import intrinsic, is_jitted, models, overload_attribute, overload_method, register_model
from numba.np.arrayobj import populate_array

from rlkit.compiler import fingerprint, intrinsics, objects, primitives, shelving
from rlkit.compiler.block import UNUSABLE, Layout
from rlkit.compiler.intrinsics import WORD, from_word, to_word
from rlkit.compiler.marks import Memory
from rlkit.compiler.pipeline import OPTIONS, VECTORISED


class RecordType(types.Type):
    """A pointer to a record's words."""

    def __init__(self, layout: Layout) -> None:
        self.cls, own = layout.detail, dict(layout.members)
        self.constants = {
            name: member
            for name, member in fingerprint.compilable_members(self.cls).items()
            if not isinstance(member, FunctionType | property) and name not in own
        }
        self.members, offset = {}, 0
        for name, member in layout.members:
            if member != UNUSABLE:
                self.members[name] = offset, member
            offset += member.size
        super().__init__(f"{self.cls.__name__}#{fingerprint.of_call(self.cls, layout)}")

    def type_of(self, name: str) -> Any:
        return numba_type(self.members[name][1])


def _with_compiled_helpers(function: Any) -> FunctionType:
    """A copy of `function` whose globals and closure hold compiled helpers in place of plain ones."""
    names = fingerprint.names_in(function)

    def translate(value: Any) -> Any:
        if isinstance(value, FunctionType) and value.__globals__ is vars(primitives):
            return getattr(intrinsics if hasattr(intrinsics, value.__name__) else shelving, value.__name__)
        if isinstance(value, FunctionType) and fingerprint.is_own(value):
            return helper(value)
        if is_jitted(value) and fingerprint.is_own(value.py_func):
            return _jitted_anew(value)
        if isinstance(value, ModuleType) and fingerprint.is_own(value):
            return _Module(value, translate)
        return value

    known = function.__globals__
    used = {name: translate(known[name]) for name in (*names, "__name__", "__builtins__") if name in known}
    cells = tuple(CellType(translate(cell.cell_contents)) for cell in function.__closure__ or ())
    copy = FunctionType(function.__code__, used, function.__name__, function.__defaults__, cells)
    copy.__qualname__ = f"{function.__qualname__}_{fingerprint.of_definition(function)}"
    return copy


class _Module(ModuleType):
    """Stands in for a helper module, for `helpers.function(...)`."""

    def __init__(self, module: ModuleType, translate: Callable[[Any], Any]) -> None:
        super().__init__(module.__name__)
        vars(self)["__getattr__"] = functools.cache(lambda name: translate(getattr(module, name)))


_helpers: dict[tuple[Any, str], Any] = {}


def helper(function: Any) -> Any:
    """`function`, callable from compiled code."""
    function = fingerprint.KERNELS.get(function, function)
    key = function, fingerprint.of_definition(function)
    if key not in _helpers:
        options = OPTIONS | (VECTORISED if getattr(function, "vectorised", False) else {})
        _translate(key, njit(**options), function)
    return _helpers[key]


def _translate(key: Any, decorator: Any, function: Any) -> None:
    bare = FunctionType(function.__code__, {}, function.__name__, function.__defaults__, function.__closure__)
    _helpers[key] = decorator(bare)  # stands already, should the function call itself
    _helpers[key].py_func = _helpers[key]._compiler.py_func = _with_compiled_helpers(function)


def _jitted_anew(dispatcher: Any) -> Any:
    """A user's own `njit` function keeps the constants of its first call, so it is compiled again."""
    key = dispatcher, fingerprint.of_definition(dispatcher)
    if key not in _helpers:
        signatures, options = fingerprint.jit_terms(dispatcher)
        _translate(key, jit(**options), dispatcher.py_func)
        for signature in signatures or ():
            _helpers[key].compile(signature)
        if signatures:
            _helpers[key].disable_compile()
    return _helpers[key]


@functools.cache
def _record_class(cls: type, _digest: str, own: tuple[tuple[str, bool], ...]) -> Any:
    """One class of Numba types per record class, so that equal method names do not clash.

    `own` names the members that a plain plugin brings in place of the class's, and whether each is a method.
    """
    kind = type(f"{cls.__name__}Type", (RecordType,), {})
    register_model(kind)(lambda manager, typ: models.PrimitiveModel(manager, typ, WORD.as_pointer()))
    for name, member in fingerprint.compilable_members(cls).items():
        if (name, True) in own:
            overload_method(kind, name, jit_options=OPTIONS, strict=False)(_asker(name))
        elif (name, False) in own:
            continue
        elif isinstance(member, FunctionType):
            overload_method(kind, name, jit_options=OPTIONS, strict=False)(_chooser(member))
        elif isinstance(member, property):
            overload_attribute(kind, name, jit_options=OPTIONS, strict=False)(_chooser(member.fget))
    return kind


def _chooser(method: Any) -> Any:
    implementation = functools.cache(lambda: _with_compiled_helpers(method))
    return functools.wraps(method)(lambda *_args, **_kwargs: implementation())


def _asker(name: str) -> Any:
    """A method that calls a plain plugin's method of that name."""

    def typed(_typing: Any, record: RecordType, terms: Any) -> Any:
        offset, layout = record.members[name]
        result = numba_type(layout.detail)

        def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            method, classes = (
                _load(context, builder, builder.gep(args[0], [WORD(offset + word)]), Layout("function", 1))
                for word in range(2)
            )
            with objects.in_python(context, builder, classes) as python:
                boxed = [python.box(*each) for each in zip(cgutils.unpack_tuple(builder, args[1], len(terms)), terms)]
                return python.unbox(python.call(method, *boxed), result)

        return result(record, terms), build

    ask = intrinsic(typed)

    def method(record: Any, *terms: Any) -> Any:
        return ask(record, terms)

    method.__qualname__ = f"plain_{name}"
    return lambda record, *terms: method


def numba_type(layout: Layout) -> Any:
    match layout.kind:
        case "number":
            return from_dtype(np.dtype(layout.detail))
        case "array":
            return types.Array(from_dtype(np.dtype(layout.detail[0])), layout.detail[1], "C")
        case "optional":
            return types.Optional(numba_type(layout.detail))
        case "tuple":
            return types.BaseTuple.from_types([numba_type(part) for _, part in layout.members], layout.detail)
        case "object":
            return objects.OBJECT
        case "record":
            return _record_type(layout, fingerprint.of_call(layout.detail, layout))
    return types.voidptr if layout.kind == "function" else types.none


@functools.cache
def _record_type(layout: Layout, _digest: str) -> Any:
    for _, member in layout.members:
        numba_type(member)  # its methods must be known before Numba meets the member
    hidden = [(name, member.kind == "method") for name, member in layout.members if hasattr(layout.detail, name)]
    return _record_class(layout.detail, fingerprint.of_definition(layout.detail), tuple(hidden))(layout)


def _load(context: Any, builder: Any, at: Any, layout: Layout, changes: bool = False) -> Any:
    def word(offset: int) -> Any:
        loaded = builder.load(builder.gep(at, [WORD(offset)]))
        if not changes:  # lets LLVM keep it in a register across writes to arrays
            loaded.set_metadata("invariant.load", builder.module.add_metadata([]))
        return loaded

    if layout.kind == "record":
        return at
    kind = numba_type(layout)
    match layout.kind:
        case "number":
            return from_word(context, builder, word(0), kind)
        case "array":
            array = context.make_array(kind)(context, builder)
            shape = [word(1 + axis) for axis in range(kind.ndim)]
            strides = [WORD(np.dtype(layout.detail[0]).itemsize)]
            for length in reversed(shape[1:]):
                strides.insert(0, builder.mul(strides[0], length))
            data = builder.inttoptr(word(0), array.data.type)
            populate_array(array, data, shape, strides, strides[-1], meminfo=None)
            return array._getvalue()
        case "optional":
            optional = context.make_helper(builder, kind)
            optional.valid = cgutils.is_not_null(builder, word(0))
            optional.data = from_word(context, builder, word(1), kind.type)
            return optional._getvalue()
        case "tuple":
            parts = []
            for _, part in layout.members:
                parts.append(_load(context, builder, at, part))
                at = builder.gep(at, [WORD(part.size)])
            return context.make_tuple(builder, kind, parts)
        case "object":
            return objects.held(context, builder, builder.inttoptr(word(0), cgutils.voidptr_t))
        case "function":
            return builder.inttoptr(word(0), cgutils.voidptr_t)
    return context.get_dummy_value()


@infer_getattr
class _RecordAttributes(AttributeTemplate):
    key = RecordType

    def generic_resolve(self, record: RecordType, name: str) -> Any:
        if name in record.members:
            return None if record.members[name][1].kind == "method" else record.type_of(name)
        return typeof(record.constants[name]) if name in record.constants else None


@lower_getattr_generic(RecordType)
def _get(context: Any, builder: Any, record: RecordType, at: Any, name: str) -> Any:
    if name not in record.members:
        return context.get_constant_generic(builder, typeof(record.constants[name]), record.constants[name])
    offset, layout = record.members[name]
    changes = issubclass(record.cls, Memory) and layout.kind == "number"
    return _load(context, builder, builder.gep(at, [WORD(offset)]), layout, changes)


@lower_setattr_generic(RecordType)
def _set(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    record, kind = signature.args
    offset, layout = record.members[name]
    if not issubclass(record.cls, Memory) or layout.kind != "number":
        raise TypingError(f"compiled code can assign only to the numbers of a Memory, not to {name}")
    number = context.cast(builder, args[1], kind, numba_type(layout))
    builder.store(to_word(context, builder, number, numba_type(layout)), builder.gep(args[0], [WORD(offset)]))


def reader(layout: Layout) -> Any:
    """A compiled function from a block's address to the value that lies there."""
    kind = numba_type(layout)

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return _load(context, builder, builder.inttoptr(args[0], WORD.as_pointer()), layout)

    return intrinsic(lambda _typing, address: (kind(types.int64), build))
