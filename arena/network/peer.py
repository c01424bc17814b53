"""The sockets of the arena's clients, for both the real-time server and lock-step matches."""

import logging
import math
import selectors
import socket
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from ipaddress import ip_address
from typing import Self

from defilade.arena.ports.port import Port, log_ignored
from defilade.base.errors import DefiladeError
from defilade.bridge.gamebots.codec import decode_command, encode_message
from defilade.bridge.gamebots.lines import LineBuffer, frame, split_command

_MOST_UNSENT_BYTES = 32 * 2**20
_MOST_QUEUED_LINES = 100_000


class Peer:
    """Carries lines between one client's socket and its port.

    Commands beyond `commands_a_tick` wait for later ticks, as on a real server.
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
            if hasattr(socket, "TCP_QUICKACK"):  # Some clients send no more until they get the ACK.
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


class Sockets:
    """Accepts clients, and carries their lines, all in the calling thread."""

    def __init__(self, commands_a_tick: Callable[[], float] = lambda: math.inf) -> None:
        self.peers: list[Peer] = []
        self._commands_a_tick = commands_a_tick
        self._listeners: list[socket.socket] = []
        self._selector = selectors.DefaultSelector()

    def listen(self, host: str, number: int, new_port: Callable[[], Port | None]) -> int:
        """Returns the TCP port's number. `new_port` serves each client, or refuses it with None."""
        listener = socket.create_server((host, number))
        self._listeners.append(listener)
        accept = partial(self._accept, listener, new_port)
        self._selector.register(listener, selectors.EVENT_READ, accept)
        return int(listener.getsockname()[1])

    @property
    def is_loopback(self) -> bool:
        """Whether only this machine can connect."""
        return all(ip_address(each.getsockname()[0]).is_loopback for each in self._listeners)

    def receive(self, seconds: float) -> bool:
        """Waits up to `seconds` for clients and commands, and returns whether any came."""
        if not self._selector.get_map():
            time.sleep(seconds)  # Windows refuses to select on nothing.
            return False
        ready = self._selector.select(seconds)
        for key, _ in ready:
            key.data()
        return bool(ready)

    def after_tick(self) -> None:
        for peer in self.peers:
            peer.after_tick()

    def send(self) -> None:
        for peer in list(self.peers):
            peer.write()
            if peer.port.is_closed:
                self.peers.remove(peer)
                self._close(peer.socket)

    def stop_listening(self) -> None:
        while self._listeners:
            self._close(self._listeners.pop())

    def drop_clients(self) -> None:
        while self.peers:
            self._close(self.peers.pop().socket)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop_listening()
        self.drop_clients()
        self._selector.close()

    def _accept(self, listener: socket.socket, new_port: Callable[[], Port | None]) -> None:
        with suppress(OSError):  # The client may be gone already.
            connection = listener.accept()[0]
            if (port := new_port()) is None:
                connection.close()
                return
            self.peers.append(Peer(connection, port, self._commands_a_tick()))
            self._selector.register(connection, selectors.EVENT_READ, self.peers[-1].read)

    def _close(self, connection: socket.socket) -> None:
        self._selector.unregister(connection)
        connection.close()
