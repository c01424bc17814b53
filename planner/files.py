"""Reading the files that people save, and writing files that survive a crash."""

import codecs
import os
import secrets
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import platformdirs

from planner import limits
from planner.errors import DefiladeError


def cache_folder() -> Path:
    chosen = os.environ.get("DEFILADE_CACHE")
    return Path(chosen) if chosen else platformdirs.user_cache_path("defilade", appauthor=False)


def read_bytes(path: Path) -> bytes:
    try:
        limits.check_count(path.stat().st_size, limits.FILE_BYTES, f"bytes in {path}")
        if not (path.is_file() or path.is_dir()):  # A device or a pipe may never end.
            raise DefiladeError("unreadable_file", f"Cannot read {path}: it is not a plain file.")
        return path.read_bytes()
    except OSError as error:
        raise DefiladeError("unreadable_file", f"Cannot read {path}: {error.strerror}.") from error


def decode_text(data: bytes) -> str:
    """Text in UTF-8, UTF-16 or Windows' code page, with every line end made a line feed."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    elif data[:4].count(0) == 2 and data[0:1] != data[1:2]:
        text = data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def read_text(path: Path) -> str:
    return decode_text(read_bytes(path))


def parse_toml(text: str, error_code: str) -> dict[str, Any]:
    limits.check_count(len(text), limits.TOML_BYTES, "characters of TOML")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise DefiladeError(error_code, f"This is not valid TOML: {error}.") from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole and on the disk."""
    draft = path.parent / f".{path.name}.{secrets.token_hex(4)}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise DefiladeError("unwritable_file", f"Cannot write {path}: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def check_writable(path: Path) -> None:
    """Finds out now what `replacing` would find out after a long job."""
    if path.is_dir():
        raise DefiladeError("unwritable_file", f"Cannot write {path}: it is a folder.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise DefiladeError("unwritable_file", f"Cannot write {path}: {error.strerror}.") from error
