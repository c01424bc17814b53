"""Makes the operating system's calls fail as they do on Windows."""

import errno
import io
import os
from pathlib import Path


def hold_open(monkeypatch, *names):
    """As a spreadsheet holds a file: others may read it, but not write, move or replace it."""
    real_replace, real_open = os.replace, io.open

    def is_held(file):
        return not isinstance(file, int) and Path(file).name in names and Path(file).exists()

    def replace(source, target):
        if is_held(source) or is_held(target):
            raise PermissionError(errno.EACCES, "Access is denied", str(source))
        real_replace(source, target)

    def open_file(file, mode="r", *arguments, **options):
        if is_held(file) and set(mode) & set("wa+"):
            raise PermissionError(errno.EACCES, "Permission denied", str(file))
        return real_open(file, mode, *arguments, **options)

    monkeypatch.setattr(os, "replace", replace)
    monkeypatch.setattr(io, "open", open_file)


def forbid_new_files(monkeypatch, folder):
    """As in Program Files, where `os.access` still says yes. Returns the list of attempts."""
    attempts = []

    def guarded(real_open):
        def open_file(file, *arguments, **options):
            if not isinstance(file, int) and Path(file).is_relative_to(folder):
                attempts.append(file)
                raise PermissionError(errno.EACCES, "Permission denied", str(file))
            return real_open(file, *arguments, **options)

        return open_file

    def retry_for_ever(*arguments, **options):
        raise AssertionError("On Windows, `tempfile` would try 2**31 names in this folder.")

    monkeypatch.setattr(os, "open", guarded(os.open))
    monkeypatch.setattr(io, "open", guarded(io.open))
    for name in ("TemporaryFile", "NamedTemporaryFile", "mkstemp", "mkdtemp"):
        monkeypatch.setattr(f"tempfile.{name}", retry_for_ever)
    return attempts
