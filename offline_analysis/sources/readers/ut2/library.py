"""Finds the objects that a map imports from other packages."""

import struct
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from defilade.base.errors import DefiladeError
from defilade.offline_analysis.sources.readers.ut2.package import Export, Package

PARSE_ERRORS = (IndexError, KeyError, ValueError, OverflowError, struct.error)

_FOLDERS = ("staticmeshes", "system", "textures")
_SUFFIXES = (".usx", ".u", ".utx")


class UnavailableError(Exception):
    """An imported object cannot be loaded. The message names its package and says why."""


class Library:
    """Looks in the game folder, beside the map, and in the folder above the map's."""

    def __init__(self, level: Package, game_folder: Path | None) -> None:
        if game_folder and not game_folder.is_dir():
            raise DefiladeError("unreadable_file", f"The game folder {game_folder} is not there.")
        self._level = level
        self._game_folder = game_folder
        self._lacks_a_file = False
        here = level.path.resolve().parent
        self._roots = [*([game_folder] if game_folder else []), here, here.parent]
        self._packages: dict[str, Package | None] = {}

    def resolve(self, ref: int, class_name: str) -> Export:
        if ref > 0:
            return self._level.export(ref)
        package_name, *inner = self._level.path_of(ref)
        package, wanted = self._open(package_name), ".".join(inner).lower()
        for candidate in package.of_class(class_name):
            if ".".join(package.path_of(candidate)).lower() == wanted:
                return package.export(candidate)
        raise UnavailableError(f"{package_name} (it lacks some objects)")

    def advice(self) -> str:
        """Returns advice on supplying the missing packages, or nothing if all were found."""
        if not self._lacks_a_file:
            return ""
        if any(file.parent.name.lower() == "staticmeshes" for file in self._files.values()):
            return "Copy those not found into the game's folder."
        if self._game_folder:
            return "The game folder that was given has no StaticMeshes. Is it UT2004's?"
        return "Give --game-dir."

    def _open(self, name: str) -> Package:
        files = [self._files[key] for s in _SUFFIXES if (key := name.lower() + s) in self._files]
        if not files:
            self._lacks_a_file = True
            raise UnavailableError(f"{name} (not found)")
        if name not in self._packages:
            try:
                self._packages[name] = Package(files[0])
            except (*PARSE_ERRORS, DefiladeError):
                self._packages[name] = None
        if (package := self._packages[name]) is None:
            raise UnavailableError(f"{name} (unreadable)")
        return package

    @cached_property
    def _files(self) -> dict[str, Path]:
        """Returns the files by lower-case name, since the game ignores case and Linux does not."""
        found: dict[str, Path] = {}
        for root in self._roots:
            folders = [child for child in _children(root) if child.name.lower() in _FOLDERS]
            for folder in (*folders, root):
                for file in _children(folder):
                    found.setdefault(file.name.lower(), file)
        return found


def _children(folder: Path) -> Iterator[Path]:
    try:
        yield from sorted(folder.iterdir())
    except OSError:
        return
