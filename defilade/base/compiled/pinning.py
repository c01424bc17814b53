"""Named tuples of arrays that compiled code reaches through one pointer.

numba would unpack every array at each call from Python, and copy the whole tuple at each call
between compiled functions. With dozens of arrays, that takes longer than a search.

A pinned tuple is a block of 8-byte words, with its fields in order. An array is its address and
its shape; a record or a nested named tuple is an address; a number is itself.
"""

import struct
import zlib
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_getattr_generic,
    models,
    register_model,
    unbox,
)

from defilade.base.compiled.records import array_of

Tables = TypeVar("Tables", bound=tuple[Any, ...])

_WORD = ir.IntType(64)


def pin(tables: Tables) -> Tables:
    """Returns an object with the same fields, for passing to kernels. It shares the arrays."""
    return cast(Tables, _Pinned(tables))


class _Pinned:
    def __init__(self, tables: Any) -> None:
        fields = {
            name: pin(value) if hasattr(value, "_fields") else value
            for name, value in tables._asdict().items()
        }
        vars(self).update(fields)
        self._tables = tables
        self._words = np.frombuffer(b"".join(map(_pack, fields.values())), np.int64).copy()
        self._address = self._words.ctypes.data
        field_types = {name: _type_of(value) for name, value in fields.items()}
        self._numba_type_ = _PinnedType(type(tables).__name__, field_types)

    def __reduce__(self) -> tuple[Any, ...]:
        return pin, (self._tables,)  # Addresses mean nothing to another process.


def _pack(value: Any) -> bytes:
    match value:
        case _Pinned():
            return struct.pack("P", value._address)
        case np.record():
            return struct.pack("P", array_of(value).ctypes.data)
        case np.ndarray() if value.flags.c_contiguous:
            return struct.pack(f"P{value.ndim}q", value.ctypes.data, *value.shape)
        case float() | int():
            return struct.pack("d" if isinstance(value, float) else "q", value)
    raise TypeError(f"Cannot pin {value!r:.60}. An array must be contiguous.")


def _type_of(value: Any) -> Any:
    if isinstance(value, np.ndarray):  # Read-only or not, so that one compilation serves all maps.
        return types.Array(numba.from_dtype(value.dtype), value.ndim, "C")
    return types.int64 if isinstance(value, int) else numba.typeof(value)


class _PinnedType(types.Type):
    def __init__(self, name: str, fields: dict[str, Any]) -> None:
        self.fields = fields
        super().__init__(f"{name}_{zlib.crc32(repr(fields).encode()):x}")

    def first_word(self, field: str) -> int:
        earlier = list(self.fields.values())[: list(self.fields).index(field)]
        return sum(1 + getattr(kind, "ndim", 0) for kind in earlier)


register_model(_PinnedType)(models.OpaqueModel)


@unbox(_PinnedType)
def _unbox(_: _PinnedType, pinned: Any, unboxer: Any) -> Any:
    number = unboxer.pyapi.object_getattr_string(pinned, "_address")
    address = unboxer.pyapi.long_as_voidptr(number)
    unboxer.pyapi.decref(number)
    return NativeValue(address)


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = _PinnedType

    def generic_resolve(self, pinned: _PinnedType, name: str) -> Any:
        return pinned.fields.get(name)


@lower_getattr_generic(_PinnedType)
def _load_field(context: Any, builder: Any, pinned: _PinnedType, address: Any, name: str) -> Any:
    def load(word: int, kind: Any) -> Any:
        words = builder.bitcast(address, _WORD.as_pointer())
        place = cgutils.gep_inbounds(builder, words, pinned.first_word(name) + word)
        value = builder.load(builder.bitcast(place, kind.as_pointer()))
        # The block never changes, so a load may be moved out of a loop.
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
        return value

    field = pinned.fields[name]
    if not isinstance(field, types.Array):
        return load(0, context.get_value_type(field))
    array = context.make_array(field)(context, builder)
    shape = [load(1 + axis, _WORD) for axis in range(field.ndim)]
    strides = [_WORD(context.get_abi_sizeof(context.get_data_type(field.dtype)))]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    data = load(0, array.data.type)
    context.populate_array(
        array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None
    )
    return array._getvalue()
