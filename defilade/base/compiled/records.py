"""Records of named numbers, which Python and compiled code both read and write by name.

A `Row` subclass declares the fields. `record` and `table` give memory with that layout.
"""

import struct
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, Protocol, TypeVar, cast, overload

import msgspec
import numpy as np
from msgspec.structs import astuple
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable

_CODES = {float: "d", int: "q", bool: "?"}
_STANDARD_CODES = {"f": "d", "i": "q", "b": "?"}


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
    memory, layout = raw(target)
    pack_into, size = layout.pack_into, layout.size
    return lambda index, row: pack_into(memory, index * size, *astuple(row))


def row_reader(source: Table[AnyRow] | AnyRow, kind: type[AnyRow]) -> Callable[[int], AnyRow]:
    """Returns `read(index)`, which gives a copy with Python's own numbers in it."""
    memory, layout = raw(source)
    unpack_from, size = layout.unpack_from, layout.size
    return lambda index: kind(*unpack_from(memory, index * size))


def packer(target: Table[AnyRow] | AnyRow, names: str) -> tuple[Callable[..., None], int]:
    """Returns `pack(offset, *values)` and a row's size, for the writes that every request makes.

    It makes no `Row` and no Python call. `names` must list the fields in order, so that a change
    to the row cannot put a value in the wrong field.
    """
    if tuple(names.split()) != array_of(target).dtype.names:
        raise TypeError(f"The fields are {array_of(target).dtype.names}.")
    memory, layout = raw(target)
    return partial(layout.pack_into, memory), layout.size


def unpacker(source: AnyRow, names: str) -> Callable[[], tuple[Any, ...]]:
    """Returns a function that reads these fields of a record. They must be named in order."""
    fields, codes = array_of(source).dtype.fields, "="
    for name in names.split():
        kind, offset = fields[name]
        codes += f"{offset - struct.calcsize(codes)}x{_STANDARD_CODES[kind.kind]}"
    return partial(struct.Struct(codes).unpack_from, raw(source)[0])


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


def raw(rows: Any) -> tuple[memoryview, struct.Struct]:
    """Returns the bytes of a table or a record, and the layout of one row."""
    array = np.asarray(array_of(rows))
    codes = "".join(array.dtype[name].char for name in array.dtype.names or ())
    padding = array.dtype.itemsize - struct.calcsize(codes)
    return array.view(np.uint8).data, struct.Struct(f"{codes}{padding}x")
