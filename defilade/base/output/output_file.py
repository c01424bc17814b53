"""One file that a user names as a command's output. The cache records which command made it."""

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from defilade.base.errors import DefiladeError
from defilade.base.files import (
    HeldFileError,
    cache_folder,
    check_writable,
    open_to_append,
    unused_name_beside,
)
from defilade.base.output.digests import digest_of_facts, digest_of_file

_log = logging.getLogger("defilade")


class OutputFile:
    """An output path. Creating it checks the path, so do that before any long work."""

    def __init__(self, path: Path, command: str, *, force: bool) -> None:
        self.path, self._command = path, command
        check_writable(path)
        self._forced = digest_of_file(path) if force else None
        """The content that the user has agreed to lose."""
        if not (self._is_free or self._makers()):
            message = f"{path} exists, and is not as `defilade {command}` left it."
            raise DefiladeError("file_exists", f"{message} Choose another name, or give --force.")

    def write(self, write: Callable[[Path], object], arguments: object) -> None:
        """Replaces what the same `arguments` made. Anything else is first moved aside."""
        maker = f"{self._command}:{digest_of_facts(arguments)}"
        if not self._is_free and maker not in self._makers():
            self._move_aside()
        try:
            write(self.path)
        except HeldFileError as error:
            _note_maker(error.kept_at, maker)
            raise
        _note_maker(self.path, maker)

    @property
    def _is_free(self) -> bool:
        if not os.path.lexists(self.path) or (self.path.is_file() and not self.path.stat().st_size):
            return True
        return self._forced is not None and digest_of_file(self.path) == self._forced

    def _makers(self) -> list[str]:
        record = _record_of(self.path)
        makers = record.read_text("ascii", "replace").split() if record.is_file() else []
        return [maker for maker in makers if maker.startswith(f"{self._command}:")]

    def _move_aside(self) -> None:
        aside = unused_name_beside(self.path, "earlier")
        with suppress(PermissionError):  # A held file cannot be replaced either, as `write` says.
            self.path.replace(aside)
            _log.info("The earlier %s is now %s.", self.path.name, aside)


def _record_of(path: Path) -> Path:
    return cache_folder() / "outputs" / digest_of_file(path)


def _note_maker(path: Path, maker: str) -> None:
    # With no record the file counts as the user's, which is safe.
    with suppress(DefiladeError, OSError), open_to_append(_record_of(path)) as record:
        record.write(f"{maker}\n".encode())
