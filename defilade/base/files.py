"""Reading the files that people save, and writing files that survive a crash."""

import itertools
import logging
import os
import secrets
import time
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import platformdirs

from defilade.base.errors import DefiladeError, wrong_type
from defilade.base.limits import FILE_BYTES, TOML_BYTES, check_count

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_HELD = "another program, such as a spreadsheet, has it open, or it is read-only"
_RETRY_SECONDS = (0.05, 0.1, 0.2)


class HeldFileError(DefiladeError):
    """Windows cannot replace a file that is open. The new content is whole, at `kept_at`."""

    def __init__(self, path: Path, kept_at: Path) -> None:
        message = f"Cannot replace {path}: {_HELD}. It is unchanged. The new content is in"
        super().__init__("unwritable_file", f"{message} {kept_at}.")
        self.kept_at = kept_at


def cache_folder() -> Path:
    chosen = os.environ.get("DEFILADE_CACHE")
    return Path(chosen) if chosen else platformdirs.user_cache_path("defilade", appauthor=False)


def checked_path(path: object, what: str) -> Path:
    """Returns a caller's argument as a `Path`. `what` names the argument in the error."""
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(text, str) or "\0" in text:
        raise wrong_type(what, "a path", path)
    return Path(text)


def read_bytes(path: Path) -> bytes:
    try:
        check_count(path.stat().st_size, FILE_BYTES, f"bytes in {path}")
        if not (path.is_file() or path.is_dir()):  # A device or a pipe may never end.
            raise DefiladeError("unreadable_file", f"Cannot read {path}: it is not a plain file.")
        return path.read_bytes()
    except OSError as error:
        raise DefiladeError("unreadable_file", f"Cannot read {path}: {error.strerror}.") from error


def decode_text(data: bytes) -> str:
    """Returns text in UTF-8, UTF-16 or Windows' code page, with every line end made a line feed."""
    import chardet  # Here, so that a program that reads no text starts sooner.

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=FILE_BYTES + 1)
    # chardet names no encoding for control characters, which the game's colour codes are.
    text = data.decode(found["encoding"] or "cp1252", errors="replace")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def read_text(path: Path) -> str:
    return decode_text(read_bytes(path))


def parse_toml(text: str, error_code: str) -> dict[str, Any]:
    check_count(len(text), TOML_BYTES, "characters of TOML")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise DefiladeError(error_code, f"This is not valid TOML: {error}.") from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yields a file that takes the place of `path` only once it is whole and on the disk.

    If another program holds `path`, the file is kept beside it, and `HeldFileError` says where.
    """
    check_writable(path)
    temporary = _temporary_beside(path)
    kept_at = None
    try:
        with temporary.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if not _try_to_move(temporary, path):
            spare = unused_name_beside(path, "new")
            kept_at = spare if _try_to_move(temporary, spare) else temporary
            raise HeldFileError(path, kept_at)
    except OSError as error:
        raise unwritable(path, error) from error
    finally:
        if kept_at is None:
            with suppress(OSError):
                temporary.unlink()


def write_text(text: str, path: Path) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def write_or_keep_beside(write: Callable[[Path], object], path: Path) -> Path:
    """Returns where `write(path)` left its content. A held file is a warning, so a job goes on."""
    try:
        write(path)
    except HeldFileError as error:
        logging.getLogger("defilade").warning("%s", error)
        return error.kept_at
    return path


def check_writable(path: Path) -> None:
    """Finds out before a long job that a file can be made at `path`, and makes its folder."""
    # On Windows, `tempfile` mistakes a refusal for a name in use, and tries billions of names.
    probe = _temporary_beside(path)
    try:
        if path.is_dir():
            raise DefiladeError("unwritable_file", f"Cannot write {path}: it is a folder.")
        path.parent.mkdir(parents=True, exist_ok=True)
        probe.open("xb").close()
    except OSError as error:
        raise unwritable(path, error) from error
    with suppress(OSError):
        probe.unlink()


def open_to_append(path: Path) -> BinaryIO:
    """Returns the file without a buffer, so that a crash loses nothing that was written."""
    check_writable(path)
    try:
        return path.open("ab", buffering=0)
    except PermissionError as error:  # The folder can be written, so the file is at fault.
        raise DefiladeError("unwritable_file", f"Cannot write {path}: {_HELD}.") from error
    except OSError as error:
        raise unwritable(path, error) from error


def unwritable(path: Path, error: OSError) -> DefiladeError:
    return DefiladeError("unwritable_file", f"Cannot write {path}: {error.strerror}.")


def _temporary_beside(path: Path) -> Path:
    return path.parent / f".{path.name}.{secrets.token_hex(4)}.part"


def _try_to_move(source: Path, target: Path) -> bool:
    """Returns False if either file stays held. A virus scanner holds one only for a moment."""
    for seconds in (0.0, *_RETRY_SECONDS):
        time.sleep(seconds)
        with suppress(PermissionError):
            source.replace(target)
            return True
    return False


def unused_name_beside(path: Path, word: str) -> Path:
    """Returns such as `matches.new-1.csv`, which opens in the same program as `matches.csv`."""
    names = (path.with_stem(f"{path.stem}.{word}-{number}") for number in itertools.count(1))
    return next(name for name in names if not os.path.lexists(name))
