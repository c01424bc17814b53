"""A folder that shows one run. A list in it says which of its files the run made."""

import itertools
import logging
import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Self

import filelock

from defilade.base.errors import DefiladeError
from defilade.base.files import (
    check_writable,
    open_to_append,
    unused_name_beside,
    unwritable,
    write_or_keep_beside,
)
from defilade.base.output.digests import digest_of_file

JOURNAL = "journal.jsonl"
_LIST, _LOCK = ".defilade-files", ".defilade-lock"
_BEING_WRITTEN = "-"


class RunFolder:
    """Names are relative, with forward slashes. Only one process at a time can enter it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = filelock.FileLock(path / _LOCK, timeout=0)
        self._digests: dict[str, str] = {}

    def __enter__(self) -> Self:
        if self.path.is_file():
            raise DefiladeError("unwritable_file", f"{self.path} is a file, not a folder.")
        check_writable(self.path / _LIST)
        try:
            self._lock.acquire()
        except filelock.Timeout:
            message = f"Another run is using {self.path}. Wait for it, or choose another folder."
            raise DefiladeError("folder_in_use", message) from None
        listed = self.path / _LIST
        lines = listed.read_text("utf-8", "replace").splitlines() if listed.exists() else []
        entries = (line.partition(" ") for line in lines)
        self._digests = {name: made for made, _, name in entries if _stays_inside(name)}
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    @property
    def names(self) -> list[str]:
        """The names of the run's files that still exist, edited or not."""
        return [name for name in self._digests if (self.path / name).exists()]

    def check(self, names: Iterable[str]) -> None:
        """Refuses a folder in which one of these files is somebody else's."""
        for name in filter(self._is_foreign, names):
            message = f"{self.path / name} was not made by a run in that folder, or was edited."
            raise DefiladeError("file_exists", f"{message} Move it, or choose another folder.")

    def write(self, name: str, write: Callable[[Path], object]) -> Path:
        """Returns where the file is. It has another name if the usual one is held, or is taken."""
        path = self.path / name
        if self._is_foreign(name):
            taken, path = path, unused_name_beside(path, "new")
            logging.getLogger("defilade").warning("%s is not this run's. See %s.", taken, path)
        self._note(path, _BEING_WRITTEN)  # A run that is killed now must still know its file.
        try:
            written = write_or_keep_beside(write, path)
        finally:
            self.adopt(path)
        if written != path:
            self.adopt(written)
        return written

    def adopt(self, path: Path) -> None:
        self._note(path, digest_of_file(path))

    def rename(self, name: str, new_name: str) -> None:
        path, new_path = self.path / name, self.path / new_name
        if not (os.path.lexists(new_path) or self._is_foreign(name)):
            self._note(new_path, digest_of_file(path))
            with suppress(PermissionError):
                path.replace(new_path)

    def move_aside(self) -> Path:
        """Moves the run into a subfolder, and returns that. A move that is cut short is resumed."""
        names = [*(name for name in self.names if not self._is_foreign(name)), JOURNAL]
        for name in names:  # On Windows a held file cannot move, and a run must stay whole.
            open_to_append(self.path / name).close()
        open_to_append(self.path / _LIST).close()
        folders = (self.path / f"earlier-run-{number}" for number in itertools.count(1))
        aside = next(filter(self._can_take_the_run, folders))
        aside.mkdir(exist_ok=True)
        shutil.copyfile(self.path / _LIST, aside / _LIST)
        for name in names:
            (aside / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).replace(aside / name)
        (self.path / _LIST).unlink()
        self._digests = {}
        return aside

    def _can_take_the_run(self, folder: Path) -> bool:
        is_begun = digest_of_file(folder / _LIST) == digest_of_file(self.path / _LIST)
        return not os.path.lexists(folder) or (is_begun and not (folder / JOURNAL).exists())

    def _is_foreign(self, name: str) -> bool:
        path, made = self.path / name, self._digests.get(name)
        if not os.path.lexists(path) or made == _BEING_WRITTEN:
            return False
        return not made or made != digest_of_file(path)

    def _note(self, path: Path, made: str) -> None:
        name = path.relative_to(self.path).as_posix()
        self._digests[name] = made
        try:
            with open_to_append(self.path / _LIST) as file:
                file.write(f"{made} {name}\n".encode())
        except OSError as error:
            raise unwritable(self.path / _LIST, error) from error


def _stays_inside(name: str) -> bool:
    """Returns False for a path that leaves the folder, which a stranger's list could hold."""
    forms = PurePosixPath(name), PureWindowsPath(name)
    return name.isprintable() and all(
        p.parts and not p.anchor and ".." not in p.parts for p in forms
    )
