"""An object's stored properties. A property that equals its class's default is not stored."""

import struct
from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from defilade.offline_analysis.sources.readers.ut2.cursor import Cursor
from defilade.ut2004.game import Vector

_BYTE, _INT, _BOOLEAN, _FLOAT, _STRUCT = 1, 2, 3, 4, 10
_NUMBER_LAYOUTS = {_BYTE: "<B", _INT: "<i", _FLOAT: "<f"}
_FIXED_SIZES = (1, 2, 4, 12, 16)
_SIZE_LAYOUTS = {5: "<B", 6: "<H", 7: "<I"}
ZERO: Vector = (0.0, 0.0, 0.0)


class Properties:
    """Reads from `cursor` up to the closing `None`. Values are decoded when asked for."""

    def __init__(self, cursor: Cursor, names: Sequence[str]) -> None:
        self._names = names
        self._stored: dict[tuple[str, int], tuple[int, bytes]] = {}
        while (name := names[cursor.compact()].lower()) != "none":
            info = cursor.byte()
            kind, size_code = info & 0x0F, info >> 4 & 7
            if kind == _STRUCT:
                cursor.compact()
            size = (
                _FIXED_SIZES[size_code]
                if size_code < 5
                else cursor.unpack(_SIZE_LAYOUTS[size_code])[0]
            )
            if kind == _BOOLEAN:
                self._stored[name, 0] = (kind, bytes([info >> 7]))
            else:
                index = _array_index(cursor) if info & 0x80 else 0
                self._stored[name, index] = (kind, cursor.take(size))

    def __contains__(self, name: str) -> bool:
        return (name.lower(), 0) in self._stored

    def flag(self, name: str, default: bool = False) -> bool:
        value = self.raw(name)
        return bool(value.byte()) if value else default

    def number(self, name: str, default: float = 0.0) -> float:
        if (stored := self._stored.get((name.lower(), 0))) is None:
            return default
        return float(struct.unpack(_NUMBER_LAYOUTS[stored[0]], stored[1])[0])

    def vector(self, name: str, default: Vector = ZERO, index: int = 0) -> Vector:
        value = self.raw(name, index)
        return value.unpack("<3f") if value else default

    def rotator(self, name: str) -> Vector:
        value = self.raw(name)
        return value.unpack("<3i") if value else ZERO

    def ref(self, name: str, index: int = 0) -> int:
        value = self.raw(name, index)
        return value.compact() if value else 0

    def name(self, name: str) -> str:
        return self._names[self.ref(name)] if name in self else ""

    def text(self, name: str) -> str:
        value = self.raw(name)
        return value.string() if value else ""

    def nested(self, name: str) -> "Properties | None":
        value = self.raw(name)
        return Properties(value, self._names) if value else None

    def refs(self, name: str) -> list[int]:
        value = self.raw(name)
        return [value.compact() for _ in range(value.count())] if value else []

    def structs(self, name: str) -> list["Properties"]:
        value = self.raw(name)
        return [Properties(value, self._names) for _ in range(value.count())] if value else []

    def words(self, name: str) -> NDArray[Any] | None:
        value = self.raw(name)
        return value.rows("<u4", 1)[:, 0] if value else None

    def raw(self, name: str, index: int = 0) -> Cursor | None:
        """Returns a cursor on the property's bytes, or None if it is not stored."""
        stored = self._stored.get((name.lower(), index))
        return Cursor(stored[1]) if stored else None


def _array_index(cursor: Cursor) -> int:
    first = cursor.byte()
    if first < 0x80:
        return first
    return int.from_bytes(bytes([first & 0x3F]) + cursor.take(1 if first < 0xC0 else 3), "big")
