"""A TCP connection to a GameBots port."""

import io
import socket
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from defilade.base.errors import DefiladeError
from defilade.base.files import open_to_append
from defilade.bridge.gamebots.codec import decode_message, encode_command
from defilade.bridge.gamebots.commands import Command
from defilade.bridge.gamebots.lines import LineBuffer, frame
from defilade.bridge.gamebots.messages import Message

BOT_PORT = 3000
CONTROL_PORT = 3001


Transcript = Callable[[str], None]


@contextmanager
def recording(path: Path) -> Iterator[Transcript]:
    """Yields a function that appends a line to the file, so that no earlier recording is lost."""

    def write(text: str) -> None:
        try:
            file.write(f"{text}\n")
            file.flush()
        except OSError as error:
            raise DefiladeError(
                "unwritable_file", f"Cannot write {path}: {_cause(error)}."
            ) from error

    with io.TextIOWrapper(open_to_append(path), encoding="utf-8") as file:
        yield write


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str, default_port: int) -> "Address":
        host, colon, port = text.strip().rpartition(":")
        if not colon:
            host, port = port, str(default_port)
        if not (host and port.isascii() and port.isdigit() and 0 < int(port[:6]) < 65536):
            raise DefiladeError("bad_address", f"{text!r} is not of the form HOST or HOST:PORT.")
        return cls(host.strip("[]"), int(port))

    def control(self, port: int | None) -> "Address":
        """Returns the address of this server's control port: `port`, or else the next port."""
        return Address(self.host, port or self.port + 1)

    def match_key(self) -> str:
        """Returns the key that bots on this server send to the planner: its IP address and port.

        The host is resolved, so that team-mates who spell it differently still share memory.
        """
        try:
            return f"{socket.gethostbyname(self.host)}:{self.port}"
        except (OSError, UnicodeError):  # It is an IPv6 host, or connecting will report the fault.
            return str(self).lower()

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


class Connection:
    def __init__(
        self, address: Address, timeout: float = 10.0, transcript: Transcript | None = None
    ) -> None:
        self._transcript = transcript
        self.address = address
        self._lines = LineBuffer()
        try:
            self.socket = socket.create_connection(address, timeout)
        except (OSError, UnicodeError) as error:
            message = f"Cannot connect to {address}: {_cause(error)}. Is the server running?"
            raise DefiladeError("no_server", message) from error
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def receive(self) -> list[Message]:
        """Returns the messages that have arrived, waiting up to the timeout for any data."""
        try:
            data = self.socket.recv(1 << 16)
        except OSError as error:
            raise self._lost(_cause(error)) from error
        if not data:
            raise self._lost("it closed the connection")
        lines = [line for line in self._lines.feed(data) if line]
        if self._transcript and lines:
            self._transcript("\n".join(lines))
        return [decode_message(line) for line in lines]

    def send(self, commands: Iterable[Command]) -> None:
        lines = [encode_command(command) for command in commands]
        if self._transcript:
            for line in lines:
                # Lower case keeps a reader of recordings from taking it for a server's message.
                self._transcript(
                    "> password" if line.startswith("PASSWORD") else f"> {line.lower()}"
                )
        try:
            self.socket.sendall(frame(lines))
        except OSError as error:
            raise self._lost(_cause(error)) from error

    def close(self) -> None:
        with suppress(OSError):
            self.socket.close()

    def _lost(self, cause: str) -> DefiladeError:
        return DefiladeError("server_lost", f"Lost the server at {self.address}: {cause}.")


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
