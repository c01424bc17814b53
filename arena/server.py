"""The arena on a TCP port, in real time or faster."""

import logging
import os
import selectors
import socket
import threading
import time
from typing import Self

from arena.bot_port import BotPort
from arena.game import TICK_SECONDS, Game
from bridge.gamebots.codec import decode_command, encode_message
from bridge.gamebots.lines import LineBuffer, frame
from planner.errors import DefiladeError
from planner.game import GAME_SECONDS_PER_REAL_SECOND

_log = logging.getLogger("defilade")
_MOST_UNSENT_BYTES = 32 * 2**20


class _Peer:
    def __init__(self, connection: socket.socket, port: BotPort) -> None:
        connection.setblocking(False)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket = connection
        self.port = port
        self._lines = LineBuffer()
        self._unsent = bytearray()

    def read(self) -> None:
        try:
            data = self.socket.recv(1 << 16)
            for line in self._lines.feed(data):
                if not self.port.is_closed and (command := decode_command(line)):
                    self.port.receive(command)
        except BlockingIOError:
            return
        except (OSError, DefiladeError):
            data = b""
        if not data:
            self.port.close()

    def write(self) -> None:
        self._unsent += frame(map(encode_message, self.port.outbox))
        self.port.outbox.clear()
        try:
            if self._unsent:
                del self._unsent[: self.socket.send(self._unsent)]
        except BlockingIOError:
            if len(self._unsent) > _MOST_UNSENT_BYTES:
                _log.warning("Dropped a client that does not read.")
                self.port.close()
        except OSError:
            self.port.close()


class ArenaServer:
    def __init__(self, game: Game, host: str, port: int, speed: float = 1.0) -> None:
        self._game = game
        self._real_tick = TICK_SECONDS / GAME_SECONDS_PER_REAL_SECOND / speed
        self._peers: list[_Peer] = []
        self._stopping = threading.Event()
        try:
            self._listener = socket.create_server((host, port))
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else str(error)
            raise DefiladeError(
                "cannot_listen", f"Cannot listen on {host}:{port}: {cause}."
            ) from error
        self.port: int = self._listener.getsockname()[1]
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._listener, selectors.EVENT_READ)

    def run(self) -> None:
        next_tick = time.perf_counter()
        while not self._stopping.is_set():
            for key, _ in self._selector.select(max(next_tick - time.perf_counter(), 0)):
                if key.data:
                    key.data.read()
                else:
                    self._accept()
            if (now := time.perf_counter()) >= next_tick:
                # After a stall the game runs late. It never rushes to catch up.
                next_tick = max(next_tick + self._real_tick, now)
                self._game.tick()
                for peer in self._peers:
                    peer.port.after_tick()
            for peer in list(self._peers):
                peer.write()
                if peer.port.is_closed:
                    self._drop(peer)

    def stop(self) -> None:
        """Safe to call from any thread."""
        self._stopping.set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for peer in list(self._peers):
            self._drop(peer)
        self._selector.close()
        self._listener.close()

    def _accept(self) -> None:
        peer = _Peer(self._listener.accept()[0], BotPort(self._game))
        self._peers.append(peer)
        self._selector.register(peer.socket, selectors.EVENT_READ, peer)

    def _drop(self, peer: _Peer) -> None:
        self._peers.remove(peer)
        self._selector.unregister(peer.socket)
        peer.socket.close()
