"""The arena on TCP ports, in real time or faster."""

import math
import os
import selectors
import socket
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import NamedTuple, Self

from arena.bot_port import BotPort
from arena.control_port import ControlPort
from arena.game import TICK_SECONDS, Game
from arena.peer import Peer
from arena.port import Port
from planner.errors import DefiladeError
from planner.game import GAME_SECONDS_PER_REAL_SECOND

_PortKind = Callable[[Game, str | None], Port]


class Listening(NamedTuple):
    host: str = "127.0.0.1"
    port: int = 3000
    control_port: int = 3001
    password: str | None = None
    throttle: float | None = None
    """Commands obeyed in a real second, on each socket."""


class ArenaServer:
    def __init__(self, game: Game, listening: Listening, speed: float = 1.0) -> None:
        self._game = game
        self._listening = listening
        self._real_tick = TICK_SECONDS / GAME_SECONDS_PER_REAL_SECOND / speed
        self._peers: list[Peer] = []
        self._stopping = threading.Event()
        with ExitStack() as self._resources:
            self._selector = self._resources.enter_context(selectors.DefaultSelector())
            self.port = self._listen(listening.port, BotPort)
            self.control_port = self._listen(listening.control_port, ControlPort)
            self._resources = self._resources.pop_all()

    def run(self) -> None:
        next_tick = time.perf_counter()
        while not self._stopping.is_set():
            for key, _ in self._selector.select(max(next_tick - time.perf_counter(), 0)):
                key.data()
            if (now := time.perf_counter()) >= next_tick:
                # After a stall the game runs late. It never rushes to catch up.
                next_tick = max(next_tick + self._real_tick, now)
                self._game.tick()
                for peer in self._peers:
                    peer.after_tick()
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
        self._resources.close()

    def _listen(self, number: int, kind: _PortKind) -> int:
        host = self._listening.host
        try:
            listener = self._resources.enter_context(socket.create_server((host, number)))
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else str(error)
            message = f"Cannot listen on {host}:{number}: {cause}."
            raise DefiladeError("cannot_listen", message) from error
        self._selector.register(
            listener, selectors.EVENT_READ, lambda: self._accept(listener, kind)
        )
        return int(listener.getsockname()[1])

    def _accept(self, listener: socket.socket, kind: _PortKind) -> None:
        with suppress(OSError):  # The client may be gone already.
            rate = (self._listening.throttle or math.inf) * self._real_tick
            peer = Peer(listener.accept()[0], kind(self._game, self._listening.password), rate)
            self._peers.append(peer)
            self._selector.register(peer.socket, selectors.EVENT_READ, peer.read)

    def _drop(self, peer: Peer) -> None:
        self._peers.remove(peer)
        self._selector.unregister(peer.socket)
        peer.socket.close()
