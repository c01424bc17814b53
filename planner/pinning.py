"""Named tuples of arrays that compiled code reaches through one pointer.

numba would unpack every array at each call from Python, and copy the whole tuple at each call
between compiled functions. With dozens of arrays, that takes longer than a search.
"""

import zlib
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

import numba
from numba.core import cgutils, imputils, types
from numba.core.typing.templates import AttributeTemplate
from numba.experimental import structref
from numba.extending import infer_getattr, intrinsic, lower_getattr_generic, models, register_model

from planner.compiled import kernel

Value = TypeVar("Value")
Function = TypeVar("Function", bound=Callable[..., Any])


class Pinned(structref.StructRefProxy, Generic[Value]):
    """Owns the unpacked tuple. Its arrays are shared with Python, not copied."""


@structref.register
class _PinnedType(types.StructRef):
    pass


structref.define_proxy(Pinned, _PinnedType, ["value"])


def pin(value: Value) -> Pinned[Value]:
    kind: type = type(value)
    return _pin_for(kind)(value)


@cache
def _pin_for(kind: type) -> Callable[[Value], Pinned[Value]]:
    return kernel(_pin, made_for=kind)


def _pin(value: Value) -> Pinned[Value]:
    return Pinned(value)


def undispatched(function: Function, *examples: object) -> Function:
    """The kernel's code for exactly these arguments' types, which it then no longer checks."""
    dispatcher: Any = function
    return cast(Function, dispatcher.compile(tuple(map(numba.typeof, examples))))


class _PointerType(types.Type):
    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"{target.instance_class.__name__}_{zlib.crc32(str(target).encode()):x}")


register_model(_PointerType)(models.OpaqueModel)


def _field_type(pointer: _PointerType, name: str) -> Any:
    field = pointer.target[pointer.target.fields.index(name)]
    return _PointerType(field) if isinstance(field, types.BaseNamedTuple) else field


@infer_getattr
class _Fields(AttributeTemplate):
    key = _PointerType

    def generic_resolve(self, pointer: _PointerType, name: str) -> Any:
        return _field_type(pointer, name) if name in pointer.target.fields else None


@lower_getattr_generic(_PointerType)
def _load_field(context: Any, builder: Any, pointer: _PointerType, value: Any, name: str) -> Any:
    whole = builder.bitcast(value, context.get_data_type(pointer.target).as_pointer())
    address = cgutils.gep_inbounds(builder, whole, 0, pointer.target.fields.index(name))
    if isinstance(field := _field_type(pointer, name), _PointerType):
        return builder.bitcast(address, cgutils.voidptr_t)
    loaded = context.unpack_value(builder, field, address)
    return imputils.impl_ret_borrowed(context, builder, field, loaded)


if TYPE_CHECKING:

    def borrow(pinned: Pinned[Value]) -> Value:
        """In a kernel: a pointer whose fields read like the tuple's. Python must hold the pin."""
        raise NotImplementedError

else:

    @intrinsic
    def borrow(_: Any, pinned: Any) -> Any:
        def address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            owner = cgutils.create_struct_proxy(pinned)(context, builder, value=arguments[0])
            return context.nrt.meminfo_data(builder, owner.meminfo)

        return _PointerType(pinned.field_dict["value"])(pinned), address
