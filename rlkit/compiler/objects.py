"""Python's objects within machine code, and calls of a plain plugin's methods."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.extending import NativeValue, models, register_model, unbox

from rlkit.compiler.block import tuple_name

POINTER, INT = cgutils.voidptr_t, ir.IntType(32)


class ObjectType(types.Type):
    """Numba counts the references through `owner`, which is null where a block keeps the object alive."""


OBJECT = ObjectType("object")
register_model(ObjectType)(
    lambda manager, kind: models.StructModel(
        manager, kind, [("owner", types.MemInfoPointer(types.voidptr)), ("address", types.voidptr)]
    )
)


def held(context: Any, builder: Any, address: Any, owner: Any = None) -> Any:
    value = context.make_helper(builder, OBJECT)
    value.address, value.owner = address, owner or POINTER(None)
    return value._getvalue()


@unbox(ObjectType)
def _unbox(_kind: Any, address: Any, c: Any) -> Any:
    return NativeValue(held(c.context, c.builder, address, c.pyapi.nrt_meminfo_new_from_pyobject(address, address)))


class Python:
    """Builds code that runs with the interpreter's lock. All objects that it makes are released at the end."""

    def __init__(self, context: Any, builder: Any, classes: Any = None) -> None:
        self.context, self.builder, self.api, self.classes = context, builder, context.get_python_api(builder), classes
        self.lock, self.made = self.api.gil_ensure(), list[Any]()
        self.lent: list[tuple[Any, Any, Any, str]] = []  # the numbers of memories, which Python may change

    def release(self) -> None:
        for each in self.made:
            self.api.decref(each)
        self.api.gil_release(self.lock)

    def unless(self, has_failed: Any) -> None:
        with cgutils.if_unlikely(self.builder, has_failed):
            self.release()
            self.context.call_conv.return_exc(self.builder)

    def new(self, address: Any) -> Any:
        self.unless(cgutils.is_null(self.builder, address))
        self.made.append(address)
        return address

    def named(self, name: str) -> Any:
        found = self.api.dict_getitem_string(self.classes, name)
        with cgutils.if_unlikely(self.builder, cgutils.is_null(self.builder, found)):
            self.api.err_set_string("PyExc_TypeError", f"a state holds a {name}, which the first state does not")
        self.unless(cgutils.is_null(self.builder, found))
        return found

    def _array(self, value: Any, kind: Any) -> Any:
        signature = ir.FunctionType(POINTER, [POINTER, POINTER, INT, INT, POINTER])
        adapt = cgutils.get_or_insert_function(self.builder.module, signature, "NRT_adapt_ndarray_to_python_acqref")
        place = self.builder.bitcast(cgutils.alloca_once_value(self.builder, value), POINTER)
        terms = place, self.named("array"), INT(kind.ndim), INT(int(kind.mutable)), self.named(str(kind.dtype))
        return self.new(self.builder.call(adapt, terms))

    def _memory(self, at: Any, kind: Any) -> Any:
        def member(name: str) -> tuple[Any, Any]:
            return self.context.get_getattr(kind, name)(self.context, self.builder, kind, at, name), kind.type_of(name)

        itself = self.box(*member("__itself__"))
        for name, (_, layout) in kind.members.items():
            if layout.kind == "number":
                self.api.object_setattr_string(itself, name, self.box(*member(name)))
                self.lent.append((itself, at, kind, name))
            elif layout.kind == "record" and "__itself__" in dict(layout.members):
                self._memory(*member(name))
        return itself

    def box(self, value: Any, kind: Any) -> Any:
        if kind == OBJECT:
            return self.context.make_helper(self.builder, kind, value).address
        if isinstance(kind, types.Array):
            return self._array(value, kind)
        if "__itself__" in getattr(kind, "members", ()):
            return self._memory(value, kind)
        if isinstance(kind, types.Number | types.Boolean | types.NoneType):
            return self.new(self.api.from_native_value(types.unliteral(kind), value))
        if not isinstance(kind, types.BaseTuple):
            raise TypingError(f"a plain plugin cannot be given {kind}")
        parts = [self.box(*part) for part in zip(cgutils.unpack_tuple(self.builder, value, len(kind)), kind)]
        whole = self.new(self.api.tuple_pack(parts))
        if not isinstance(kind, types.BaseNamedTuple):
            return whole
        return self.call(self.named("new"), self.named(tuple_name(kind.instance_class)), whole)

    def call(self, function: Any, *terms: Any) -> Any:
        return self.new(self.api.call_function_objargs(function, terms))

    def unbox(self, address: Any, kind: Any) -> Any:
        if kind == types.none:
            return self.context.get_dummy_value()
        native = self.api.to_native_value(kind, address)
        self.unless(native.is_error)
        return native.value

    def take_back(self) -> None:
        for itself, at, kind, name in self.lent:
            number = self.unbox(self.new(self.api.object_getattr_string(itself, name)), kind.type_of(name))
            self.context.get_setattr(name, types.none(kind, kind.type_of(name)))(self.builder, (at, number))


@contextmanager
def in_python(context: Any, builder: Any, classes: Any = None) -> Iterator[Python]:
    yield (python := Python(context, builder, classes))
    python.take_back()
    python.release()


def _cell(python: Python, signature: Any, args: Any) -> tuple[Any, Any]:
    if signature.args[0] != OBJECT:  # the loop has such a shelf for restarts, which a plain game never reaches
        python.api.err_set_string("PyExc_TypeError", "this shelf holds numbers, and the state is an object")
        python.unless(cgutils.true_bit)
        return POINTER(None), POINTER(None)
    place = [python.box(number, types.int64) for number in (args[1], args[1].type(0))]
    return python.box(args[0], OBJECT), python.new(python.api.tuple_pack(place))


def put(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    with in_python(context, builder) as python:
        failure = python.api.object_setitem(*_cell(python, signature, args), python.box(args[2], OBJECT))
        python.unless(cgutils.is_not_null(builder, failure))
    return context.get_dummy_value()


def take(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    with in_python(context, builder) as python:
        return python.unbox(python.new(python.api.object_getitem(*_cell(python, signature, args))), OBJECT)
