"""One client's socket."""

import logging
import math
import socket
from collections import deque

from defilade.arena.ports.ignored import log_ignored
from defilade.arena.ports.port import Port
from defilade.base.errors import DefiladeError
from defilade.bridge.gamebots.codec import decode_command, encode_message
from defilade.bridge.gamebots.lines import LineBuffer, frame, split_command

_MOST_UNSENT_BYTES = 32 * 2**20
_MOST_QUEUED_LINES = 100_000


class Peer:
    """Carries lines between one client's socket and its port.

    With `commands_a_tick`, later commands queue behind a flood, as on a real server.
    """

    def __init__(self, connection: socket.socket, port: Port, commands_a_tick: float) -> None:
        connection.setblocking(False)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket = connection
        self.port = port
        self._commands_a_tick = commands_a_tick
        self._allowance = commands_a_tick
        self._lines = LineBuffer()
        self._queued: deque[str] = deque()
        self._unsent = bytearray()

    def read(self) -> None:
        try:
            data = self.socket.recv(1 << 16)
            self._queued += self._lines.feed(data)
            if hasattr(socket, "TCP_QUICKACK"):  # A client may hold its next line for the ACK.
                self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        except BlockingIOError:
            return
        except (OSError, DefiladeError) as error:
            logging.getLogger("defilade").debug("Dropped a client: %s", error)
            data = b""
        self._obey()
        if not data or len(self._queued) > _MOST_QUEUED_LINES:
            self.port.close()

    def after_tick(self) -> None:
        if math.isfinite(self._allowance):
            self._allowance = self._allowance % 1 + self._commands_a_tick
        self._obey()
        self.port.after_tick()

    def write(self) -> None:
        self.port.before_sending()
        self._unsent += frame(map(encode_message, self.port.outbox))
        self.port.outbox.clear()
        try:
            if self._unsent:
                del self._unsent[: self.socket.send(self._unsent)]
        except BlockingIOError:
            if len(self._unsent) > _MOST_UNSENT_BYTES:
                logging.getLogger("defilade").warning("Dropped a client that does not read.")
                self.port.close()
        except OSError:
            self.port.close()

    def _obey(self) -> None:
        while self._queued and self._allowance >= 1 and not self.port.is_closed:
            self._allowance -= 1
            line = self._queued.popleft()
            if command := decode_command(line):
                self.port.receive(command)
            elif line.strip():
                log_ignored(ascii(split_command(line)[0][:40]))
