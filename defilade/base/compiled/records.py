"""Records of named numbers, which Python and compiled code both read and write by name.

A `Row` subclass declares the fields. `record` and `table` give memory with that layout.
"""

import struct
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, Protocol, TypeVar, cast, overload

import msgspec
import numpy as np
from msgspec.structs import astuple
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable

_CODES = {float: "d", int: "q", bool: "?"}


class Row(msgspec.Struct, gc=False):
    """Each field is a `float`, an `int` or a `bool`."""


AnyRow = TypeVar("AnyRow", bound=Row)


class Table(Protocol[AnyRow]):
    """A numpy record array, as the type checker should see it."""

    @overload
    def __getitem__(self, index: int, /) -> AnyRow: ...
    @overload
    def __getitem__(self, index: slice, /) -> "Table[AnyRow]": ...
    def __setitem__(self, index: int, row: AnyRow, /) -> None: ...
    def __iter__(self) -> Iterator[AnyRow]: ...
    def __len__(self) -> int: ...


def table(kind: type[AnyRow], rows: int) -> Table[AnyRow]:
    return cast(Table[AnyRow], np.zeros(rows, _dtype(kind)).view(np.recarray))


def record(kind: type[AnyRow]) -> AnyRow:
    return table(kind, 1)[0]


def row_writer(target: Table[AnyRow] | AnyRow) -> Callable[[int, AnyRow], None]:
    """Returns `write(index, row)`, which is many times faster than numpy. A record has index 0."""
    memory, packer = _raw(target)
    pack_into, size = packer.pack_into, packer.size
    return lambda index, row: pack_into(memory, index * size, *astuple(row))


def row_reader(source: Table[AnyRow] | AnyRow, kind: type[AnyRow]) -> Callable[[int], AnyRow]:
    """Returns `read(index)`, which gives a copy with Python's own numbers in it."""
    memory, packer = _raw(source)
    unpack_from, size = packer.unpack_from, packer.size
    return lambda index: kind(*unpack_from(memory, index * size))


def position_reader(source: Table[AnyRow]) -> Callable[[int], tuple[float, float, float]]:
    """Returns `read(index)`, which gives the row's `x`, `y` and `z`."""
    memory, packer = _raw(source)
    if array_of(source).dtype.names[:3] != ("x", "y", "z"):
        raise TypeError("The rows must begin with x, y and z.")
    unpack_from, size = struct.Struct("ddd").unpack_from, packer.size
    return lambda index: unpack_from(memory, index * size)


def array_of(rows: Any) -> Any:
    """Returns a table itself, or the table of one row that holds a record."""
    return rows.base if isinstance(rows, np.record) else rows


def copy_record(source: object, target: object) -> None:
    array_of(target)[0] = source


@type_callable(copy_record)
def _type_of_copy(_: Any) -> Any:
    return lambda source, target: types.none if source == target else None


@lower_builtin(copy_record, types.Record, types.Record)
def _compile_copy(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    source, target = arguments
    cgutils.raw_memcpy(builder, target, source, cgutils.intp_t(signature.args[0].size), 1)
    return context.get_dummy_value()


@cache
def _dtype(kind: type[Row]) -> np.dtype[Any]:
    fields = msgspec.structs.fields(kind)
    for field in fields:
        if field.type not in _CODES or hasattr(np.record, field.name):
            raise TypeError(f"{kind.__name__}.{field.name} needs another type, or another name.")
    return np.dtype([(field.name, _CODES[field.type]) for field in fields], align=True)


def _raw(rows: Any) -> tuple[memoryview, struct.Struct]:
    array = np.asarray(array_of(rows))
    codes = "".join(array.dtype[name].char for name in array.dtype.names or ())
    padding = array.dtype.itemsize - struct.calcsize(codes)
    return array.view(np.uint8).data, struct.Struct(f"{codes}{padding}x")
