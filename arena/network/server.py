"""The arena on TCP ports, in real time or faster."""

import logging
import math
import os
import selectors
import socket
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, Self

from defilade.arena.game import TICK_SECONDS, Game
from defilade.arena.network.peer import Peer
from defilade.arena.ports.bot_port import BotPort
from defilade.arena.ports.control_port import ControlPort
from defilade.arena.ports.timing import USUAL_TIMING, Timing
from defilade.base.errors import DefiladeError
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import GAME_SECONDS_PER_REAL_SECOND

_log = logging.getLogger("defilade")
_INTERMISSION_SECONDS, _MAP_LOAD_SECONDS = 34.0, 2.0


class Listening(NamedTuple):
    host: str = "127.0.0.1"
    port: int = 3000
    control_port: int = 3001
    password: str | None = None
    throttle: float | None = None
    """Commands obeyed in a real second, on each socket."""
    max_players: int = 32
    next_free_port: bool = False
    """Take the next port when one is busy, as the real server does in silence."""
    timing: Timing = USUAL_TIMING


class ArenaServer:
    """Runs a game in real time or faster, and serves its bot port and its control port.

    When a match ends, the next begins on the next of `rotation`, which starts with its map.
    """

    def __init__(
        self,
        game: Game,
        listening: Listening,
        speed: float = 1.0,
        rotation: Sequence[TacticalMap] = (),
        spectator: Callable[[Game], None] | None = None,
    ) -> None:
        self.game = game
        self._spectator = spectator
        self._listening, self._speed = listening, speed
        self._worlds = {world.name: world for world in (game.world, *rotation)}
        game.maps = list(self._worlds)
        self._peers: list[Peer] = []
        self._listeners: list[socket.socket] = []
        self._stopping = threading.Event()
        self._selector = selectors.DefaultSelector()
        self._next_match = math.inf
        try:
            self.port = self._listen(listening.port, is_control=False)
            self.control_port = self._listen(listening.control_port, is_control=True)
        except DefiladeError:
            self.__exit__()
            raise

    def run(self) -> None:
        next_tick = time.perf_counter()
        while not self._stopping.is_set():
            wait = max(next_tick - time.perf_counter(), 0)
            if not self._selector.get_map():
                time.sleep(wait)  # Windows refuses to select on nothing.
            else:
                for key, _ in self._selector.select(wait):
                    key.data()
            if (now := time.perf_counter()) >= next_tick:
                # After a stall the game runs late. It never rushes to catch up.
                next_tick = max(next_tick + self._real_tick, now)
                self._tick(now)
            for peer in list(self._peers):
                peer.write()
                if peer.port.is_closed:
                    self._drop(peer)

    def stop(self) -> None:
        """Makes `run` return. Any thread may call it."""
        self._stopping.set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close_listeners()
        for peer in list(self._peers):
            self._drop(peer)
        self._selector.close()

    @property
    def _real_tick(self) -> float:
        return TICK_SECONDS / GAME_SECONDS_PER_REAL_SECOND / self._speed / self.game.speed

    def _tick(self, now: float) -> None:
        game = self.game
        game.tick()
        if self._spectator:
            self._spectator(game)
        for peer in self._peers:
            peer.after_tick()
        if game.is_over or game.has_reached_a_limit:
            self._close_listeners()
        if game.is_over and self._next_match == math.inf:
            pause = _MAP_LOAD_SECONDS if game.next_map else _INTERMISSION_SECONDS
            self._next_match = now + pause / self._speed
            scores = game.team_scores if game.mode.has_teams else [p.score for p in game.pawns]
            counts = f"{game.tally['deaths']} deaths, {game.tally['pickups']} pickups"
            _log.info("The match on %s is over: scores %s, %s.", game.world.name, scores, counts)
        if now >= self._next_match:
            self._begin_next_match()

    def _begin_next_match(self) -> None:
        old, names = self.game, list(self._worlds)
        for peer in list(self._peers):
            self._drop(peer)
        name = old.next_map or names[(names.index(old.world.name) + 1) % len(names)]
        self.game = Game(self._worlds[name], old.mode, old.rng.getrandbits(32), old.limits)
        self.game.maps, self._next_match = names, math.inf
        self._listen(self.port, is_control=False)
        self._listen(self.control_port, is_control=True)

    def _listen(self, number: int, *, is_control: bool) -> int:
        host = self._listening.host
        try:
            listener = socket.create_server((host, number))
        except OSError as error:
            if self._listening.next_free_port and 0 < number < self._listening.port + 100:
                return self._listen(number + 1, is_control=is_control)
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else str(error)
            raise DefiladeError(
                "cannot_listen", f"Cannot listen on {host}:{number}: {cause}."
            ) from error
        self._listeners.append(listener)
        self._selector.register(
            listener, selectors.EVENT_READ, partial(self._accept, listener, is_control)
        )
        return int(listener.getsockname()[1])

    def _close_listeners(self) -> None:
        while self._listeners:
            self._selector.unregister(self._listeners[-1])
            self._listeners.pop().close()

    def _accept(self, listener: socket.socket, is_control: bool) -> None:
        settings = self._listening
        # The new socket already counts, so the real limit is one less than the setting.
        is_full = 1 + sum(isinstance(p.port, BotPort) for p in self._peers) >= settings.max_players
        with suppress(OSError):  # The client may be gone already.
            connection = listener.accept()[0]
            port = (
                ControlPort(self.game, settings.password)
                if is_control
                else BotPort(self.game, settings.password, settings.timing, is_full=is_full)
            )
            peer = Peer(connection, port, (settings.throttle or math.inf) * self._real_tick)
            self._peers.append(peer)
            self._selector.register(connection, selectors.EVENT_READ, peer.read)

    def _drop(self, peer: Peer) -> None:
        self._peers.remove(peer)
        self._selector.unregister(peer.socket)
        peer.socket.close()
