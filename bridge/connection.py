"""A TCP connection to a GameBots port."""

import socket
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple, Self

from bridge.gamebots.codec import decode_message, encode_command
from bridge.gamebots.commands import Command
from bridge.gamebots.lines import LineBuffer, frame
from bridge.gamebots.messages import Message
from planner.errors import DefiladeError

BOT_PORT = 3000
CONTROL_PORT = 3001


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

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


class Connection:
    def __init__(self, address: Address, timeout: float = 10.0) -> None:
        self.address = address
        self._lines = LineBuffer()
        try:
            self.socket = socket.create_connection(address, timeout)
        except (OSError, UnicodeError) as error:
            message = f"Cannot connect to {address}: {_cause(error)}. Is the server running?"
            raise DefiladeError("no_server", message) from error
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def receive(self) -> list[Message]:
        """The whole lines of one read. Blocks, up to the timeout, if nothing has arrived."""
        try:
            data = self.socket.recv(1 << 16)
        except OSError as error:
            raise self._lost(_cause(error)) from error
        if not data:
            raise self._lost("it closed the connection")
        return [decode_message(line) for line in self._lines.feed(data) if line]

    def send(self, commands: Iterable[Command]) -> None:
        try:
            self.socket.sendall(frame(map(encode_command, commands)))
        except OSError as error:
            raise self._lost(_cause(error)) from error

    def close(self) -> None:
        with suppress(OSError):
            self.socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _lost(self, cause: str) -> DefiladeError:
        return DefiladeError("server_lost", f"Lost the server at {self.address}: {cause}.")


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
