"""Results on disk, a line each as they finish, so that an interrupted run loses none."""

import logging
import os
from pathlib import Path
from typing import Self

import msgspec

from experiments.match_spec import MatchSpec
from experiments.results import Result
from planner.errors import DefiladeError
from planner.files import open_to_append, unwritable

FORMAT_VERSION = 1
JOURNAL = "journal.jsonl"
"""Its name in an experiment's folder."""


class _Heading(msgspec.Struct):
    defilade_journal: int


class Results:
    """Keeps each result under its match's key, in memory alone."""

    def __init__(self) -> None:
        self.results: dict[str, Result] = {}

    def add(self, result: Result) -> None:
        self.results[result.key] = result

    def find(self, spec: MatchSpec) -> Result | None:
        """The match's result, unless it lacks events that are now wanted."""
        result = self.results.get(spec.key)
        lacks_events = result and result.sides and result.events is None
        return None if spec.rules.records_events and lacks_events else result

    def __enter__(self) -> Self:
        return self

    def __exit__(self, fault: type[BaseException] | None, *_: object) -> None:
        """Has nothing to close."""


class Journal(Results):
    """Also appends them to a file, which may serve many experiments and never loses a line."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        if path.parent.is_file():
            raise DefiladeError("unwritable_file", f"{path.parent} is a file, not a folder.")
        if path.exists() and not path.is_file():
            raise DefiladeError("unwritable_file", f"Cannot write {path}: it is not a plain file.")
        self.path = path
        self._file = open_to_append(path)
        try:
            self._resume(path.read_bytes())  # With no limit, since it is we who made it so long.
        except (DefiladeError, OSError):
            self._file.close()
            raise

    def add(self, result: Result) -> None:
        self._write(msgspec.json.encode(result) + b"\n")
        super().add(result)

    def __exit__(self, fault: type[BaseException] | None, *_: object) -> None:
        self._file.close()
        if fault and any(result.sides for result in self.results.values()):
            logging.getLogger("defilade").info(
                "Finished matches are kept. To go on, run the same command again."
            )

    def _resume(self, data: bytes) -> None:
        heading = msgspec.json.encode(_Heading(FORMAT_VERSION))
        if heading.startswith(data):
            self._write(heading[len(data) :] + b"\n")
            return
        self.results = read_results(data, self.path)
        if not data.endswith(b"\n"):
            self._write(b"\n")

    def _write(self, data: bytes) -> None:
        try:
            while data:
                data = data[self._file.write(data) :]
            os.fsync(self._file.fileno())
        except OSError as error:
            raise unwritable(self.path, error) from error


def open_journal(folder: Path | None) -> Results:
    """The folder's journal. With no folder, nothing is read or written."""
    return Journal(folder / JOURNAL) if folder else Results()


def read_results(data: bytes, path: Path) -> dict[str, Result]:
    """Returns the finished matches by their keys. `data` is what the journal at `path` holds."""
    heading, *lines = data.removeprefix(b"\xef\xbb\xbf").splitlines() or [b""]
    try:
        version = msgspec.json.decode(heading, type=_Heading).defilade_journal
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        message = f"{path} is not a journal of matches. Choose another folder."
        raise DefiladeError("bad_journal", message) from None
    if version != FORMAT_VERSION:
        message = f"{path} has format {version}, and this Defilade reads {FORMAT_VERSION}."
        raise DefiladeError("unsupported_version", message)
    results = {}
    for line in lines:
        try:
            result = msgspec.json.decode(line, type=Result)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            continue  # Cut short by a crash or a full disk. That match is played again.
        if result.sides:  # The cause of a crash may have been mended since.
            results[result.key] = result
    return results
