"""Results on disk, a line each as they finish, so that an interrupted run loses none."""

import logging
import os
from pathlib import Path
from typing import Self

import msgspec

from experiments.results import Result
from planner.errors import DefiladeError
from planner.files import open_to_append, read_bytes, unwritable

FORMAT_VERSION = 1
JOURNAL = "journal.jsonl"
"""Its name in an experiment's folder."""


class _Heading(msgspec.Struct):
    defilade_journal: int


class Journal:
    """Stores each result under its match's key, so one journal may serve many experiments."""

    def __init__(self, path: Path) -> None:
        if path.parent.is_file():
            raise DefiladeError("unwritable_file", f"{path.parent} is a file, not a folder.")
        self.path = path
        self.results: dict[str, Result] = {}
        self._file = open_to_append(path)
        try:
            self._resume(read_bytes(path))
        except DefiladeError:
            self._file.close()
            raise

    def add(self, result: Result) -> None:
        self._write(msgspec.json.encode(result) + b"\n")
        self.results[result.key] = result

    def __enter__(self) -> Self:
        return self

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
