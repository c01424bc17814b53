"""Results on disk, a line each as they finish, so that an interrupted run loses none."""

import os
from pathlib import Path
from typing import Self

import msgspec

from defilade.base.errors import DefiladeError
from defilade.base.files import open_to_append, unwritable, write_text
from defilade.experiments.schedule.match_spec import MatchSpec
from defilade.experiments.schedule.results import Result

FORMAT_VERSION = 1


class Heading(msgspec.Struct, frozen=True):
    """A journal's first line. Those of Defilade 0.1.0 have only the format."""

    defilade_journal: int
    version: str = ""
    seed: int | None = None
    command: str = ""
    started: str = ""
    run: str = ""
    """A digest of the settings that make it this run, and no other."""


_BLANK = Heading(FORMAT_VERSION)


class Results:
    """Keeps each result under its match's key, in memory alone."""

    def __init__(self, heading: Heading = _BLANK) -> None:
        self.heading = heading
        self.results: dict[str, Result] = {}
        self.spare: dict[str, Result] = {}
        """An earlier run's results. `find` copies a result into this run when it is needed."""

    def add(self, result: Result) -> None:
        self.results[result.key] = _without_files(result)

    def find(self, spec: MatchSpec) -> Result | None:
        """Returns the match's result, unless it lacks wanted events, or had a lower limit."""
        key = spec.key
        result = self.results.get(key) or self.spare.get(key)
        if result is None or (spec.rules.events and result.sides and result.events is None):
            return None
        if result.think_seconds and result.think_seconds < spec.rules.think_seconds:
            return None
        if key not in self.results:
            self.add(result)
        return result

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Has nothing to close."""


class Journal(Results):
    """Also appends results to a file, which never loses a line. `heading` is for a new file."""

    def __init__(self, path: Path, heading: Heading = _BLANK) -> None:
        super().__init__(heading)
        self.path = path
        if data := journal_bytes(path):
            self.heading, self.results = read_heading(data, path), read_results(data, path)
        else:
            write_text(f"{msgspec.json.encode(heading).decode()}\n", path)
        self._file = open_to_append(path)
        if data and not data.endswith(b"\n"):
            self._write(b"\n")

    def add(self, result: Result) -> None:
        self._write(msgspec.json.encode(_without_files(result)) + b"\n")
        super().add(result)

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def _write(self, data: bytes) -> None:
        try:
            while data:
                data = data[self._file.write(data) :]
            os.fsync(self._file.fileno())
        except OSError as error:
            raise unwritable(self.path, error) from error


def _without_files(result: Result) -> Result:
    return msgspec.structs.replace(result, recording=b"", output={})


def journal_bytes(path: Path) -> bytes:
    """Returns nothing if there is no journal. It has no limit, since we made it so long."""
    if path.exists() and not path.is_file():
        raise DefiladeError("unwritable_file", f"Cannot write {path}: it is not a plain file.")
    return path.read_bytes() if path.exists() else b""


def read_heading(data: bytes, path: Path) -> Heading:
    """`data` is what the journal at `path` holds."""
    line = data.removeprefix(b"\xef\xbb\xbf").partition(b"\n")[0]
    try:
        heading = msgspec.json.decode(line, type=Heading)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        message = f"{path} is not a journal of matches. Choose another folder."
        raise DefiladeError("bad_journal", message) from None
    if (version := heading.defilade_journal) != FORMAT_VERSION:
        message = f"{path} has format {version}, and this Defilade reads {FORMAT_VERSION}."
        raise DefiladeError("unsupported_version", message)
    return heading


def read_results(data: bytes, path: Path) -> dict[str, Result]:
    """Returns the decided matches by their keys. The others are to be played again."""
    read_heading(data, path)
    results = {}
    for line in data.splitlines()[1:]:
        try:
            result = msgspec.json.decode(line, type=Result)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            continue  # Cut short by a crash or a full disk.
        if result.is_decided:
            results[result.key] = result
    return results
