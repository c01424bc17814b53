"""A package's tables of names, imports and exports."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from defilade.base.errors import DefiladeError
from defilade.base.files import read_bytes
from defilade.offline_analysis.sources.readers.ut2.cursor import Cursor
from defilade.offline_analysis.sources.readers.ut2.properties import Properties

MAGIC = b"\xc1\x83\x2a\x9e"
_VERSIONS = range(115, 130)  # Unreal Engine 2, from the oldest package that the game ships.
_HAS_SCRIPT_STATE = 0x02000000
_DEEPEST_OUTER = 32


class _Entry(NamedTuple):
    name: str
    outer: int
    class_ref: int = 0
    flags: int = 0
    offset: int = 0
    size: int = 0


class Package:
    """One package. A reference is 0 for none, `n` for export `n - 1`, `-n` for import `n - 1`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._data = read_bytes(path)
        magic, self.version, _, _, *tables = Cursor(self._data).unpack("<4sHHI6I")
        if magic != MAGIC:
            raise ValueError("it is not an Unreal package")
        if self.version not in _VERSIONS:
            message = f"{path} is of another Unreal game: its version is {self.version}, not 128."
            raise DefiladeError("bad_ut2", message)
        name_count, names_at, export_count, exports_at, import_count, imports_at = tables
        cursor = Cursor(self._data, names_at)
        self.names = [(cursor.string(), cursor.take(4))[0] for _ in range(name_count)]
        cursor = Cursor(self._data, imports_at)
        self.imports = [self._read_import(cursor) for _ in range(import_count)]
        cursor = Cursor(self._data, exports_at)
        self.exports = [self._read_export(cursor) for _ in range(export_count)]
        self._objects: dict[int, Export] = {}

    def name_of(self, ref: int) -> str:
        return self._entry(ref).name if ref else ""

    def path_of(self, ref: int) -> list[str]:
        """Returns the object's name after those of its outers, such as `XPickups`, `HealthPack`."""
        parts: list[str] = []
        while ref:
            if len(parts) > _DEEPEST_OUTER:
                raise ValueError("an object contains itself")
            parts.insert(0, self._entry(ref).name)
            ref = self._entry(ref).outer
        return parts

    def export(self, ref: int) -> "Export":
        if ref <= 0:
            raise ValueError("an object is missing")
        if ref not in self._objects:
            entry = self._entry(ref)
            data = Cursor(self._data, entry.offset).take(entry.size)
            self._objects[ref] = Export(self, ref, entry, data)
        return self._objects[ref]

    def of_class(self, class_name: str) -> list[int]:
        return self._by_class.get(class_name.lower(), [])

    @cached_property
    def _by_class(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for ref, entry in enumerate(self.exports, start=1):
            found.setdefault(self.name_of(entry.class_ref).lower(), []).append(ref)
        return found

    def _entry(self, ref: int) -> _Entry:
        return self.exports[ref - 1] if ref > 0 else self.imports[-ref - 1]

    def _read_import(self, cursor: Cursor) -> _Entry:
        _, _, (outer,) = cursor.compact(), cursor.compact(), cursor.unpack("<i")
        return _Entry(self.names[cursor.compact()], outer)

    def _read_export(self, cursor: Cursor) -> _Entry:
        class_ref, _, (outer,) = cursor.compact(), cursor.compact(), cursor.unpack("<i")
        name, (flags,), size = self.names[cursor.compact()], cursor.unpack("<I"), cursor.compact()
        offset = cursor.compact() if size > 0 else 0
        if offset < 0 or offset + size > len(self._data):
            raise ValueError("an object lies beyond the end of the file")
        return _Entry(name, outer, class_ref, flags, offset, size)


class Export:
    """An object stored in a package."""

    def __init__(self, package: Package, ref: int, entry: _Entry, data: bytes) -> None:
        self.package = package
        self.ref = ref
        self.name = entry.name
        self.class_ref = entry.class_ref
        self.class_name = package.name_of(entry.class_ref).lower()
        self._flags = entry.flags
        self._data = data

    @cached_property
    def _parsed(self) -> tuple[Properties, int]:
        cursor = Cursor(self._data)
        if self._flags & _HAS_SCRIPT_STATE:
            state, _, _ = cursor.compact(), cursor.compact(), cursor.take(12)
            if state:
                cursor.compact()
        return Properties(cursor, self.package.names), cursor.at

    @property
    def properties(self) -> Properties:
        return self._parsed[0]

    def body(self) -> Cursor:
        """Returns the object's data after its properties."""
        return Cursor(self._data, self._parsed[1])

    def follow(self, name: str) -> "Export | None":
        """Returns the object that a property refers to, if it is in this package."""
        ref = self.properties.ref(name)
        return self.package.export(ref) if ref > 0 else None
