"""Framing and syntax: bytes to lines, and a line to its type and its `{Key value}` pairs."""

import re
from collections.abc import Iterable

from defilade.base.errors import DefiladeError
from defilade.base.limits import LINE_BYTES

MOST_ARGUMENTS = 32

_PAIR = re.compile(r"\{(\w+) (.*?)\}(?= *(?:\{\w+ |$))")
_ARGUMENT = re.compile(r"\{(?=([^}]*)\})")


class LineBuffer:
    """Splits on CR and discards an LF after it, as the server does. An LF alone ends no line."""

    def __init__(self) -> None:
        self._unfinished = ""

    def feed(self, data: bytes) -> list[str]:
        *lines, self._unfinished = (self._unfinished + data.decode("latin-1")).split("\r")
        if len(self._unfinished) > LINE_BYTES:
            message = f"The peer sent a line of over {LINE_BYTES:,} bytes."
            raise DefiladeError("protocol_error", message)
        return [line.removeprefix("\n") for line in lines]


def frame(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\r\n" for line in lines).encode("latin-1", errors="replace")


def split_message(line: str) -> tuple[str, dict[str, str]]:
    """Returns the type and the pairs of a line from a server.

    Names come unescaped, so a value runs on until a new pair starts.
    """
    kind, _, rest = line.strip().partition(" ")
    # Cut at the last brace, or a run of opening braces would each be scanned to the line's end.
    pairs = _PAIR.findall(rest[: rest.rfind("}") + 1])
    return kind, dict(reversed(pairs))


def split_command(line: str) -> tuple[str, dict[str, str]]:
    """Returns the type and the pairs of a client's line, read as the real server reads it."""
    kind, _, rest = line.partition(" ")
    arguments: dict[str, str] = {}
    for _, match in zip(range(MOST_ARGUMENTS), _ARGUMENT.finditer(rest), strict=False):
        key, space, value = match[1].partition(" ")
        if not (key and space):
            break  # An empty key hides every later argument.
        arguments.setdefault(key, value)
    return kind.upper(), arguments
