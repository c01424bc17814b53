"""Says which Defilade and which command made a result, for its journal and its report."""

import os
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

from defilade import __version__

_HIDDEN = "***"

typed_arguments = ContextVar[Sequence[str] | None]("typed_arguments", default=None)
"""The words of the command line, while a command runs."""


def origin(function: str, arguments: Mapping[str, Any]) -> dict[str, str]:
    """Returns the version, the command and the time, with the server's password hidden."""
    from defilade.experiments.user_code.versions import SOURCE_DIGEST

    if (words := typed_arguments.get()) is None:
        given = {n: _HIDDEN if n == "password" else value for n, value in arguments.items()}
        given.pop("out", None)  # A folder may be moved, and the result is in it.
        command = f"defilade.{function}({', '.join(f'{n}={_shown(v)}' for n, v in given.items())})"
    else:
        join = subprocess.list2cmdline if os.name == "nt" else shlex.join
        command = join(["defilade", *map(_without_password, ["", *words], words)])
    return {
        "version": f"{__version__}+{SOURCE_DIGEST[:8]}",
        "command": command.encode(errors="replace").decode(),
        "started": datetime.now(UTC).isoformat(),
    }


def _without_password(before: str, word: str) -> str:
    if word.startswith("--password="):
        return f"--password={_HIDDEN}"
    return _HIDDEN if before == "--password" else word


def _shown(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_shown, value))}]"
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{key!r}: {_shown(each)}' for key, each in value.items())}}}"
    if isinstance(value, os.PathLike):
        return repr(os.fspath(value))
    return str(getattr(value, "__name__", None) or repr(value))
