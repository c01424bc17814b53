"""The arena on TCP ports, in real time or faster."""

import logging
import math
import os
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from defilade.arena.game import TICK_SECONDS, Game
from defilade.arena.network.peer import Sockets
from defilade.arena.ports.bot_port import BotPort
from defilade.arena.ports.control_port import ControlPort
from defilade.arena.ports.port import Port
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
    """Whether to take the next port when a port is busy, as the real server silently does."""
    timing: Timing = USUAL_TIMING


class ArenaServer(Sockets):
    """Runs a game in real time or faster, and serves its bot port and its control port.

    When a match ends, the next is played on the following map of `rotation`.
    """

    def __init__(
        self,
        game: Game,
        listening: Listening,
        speed: float = 1.0,
        rotation: Sequence[TacticalMap] = (),
        spectator: Callable[[Game], None] | None = None,
        stock_bots: int = 0,
    ) -> None:
        super().__init__(lambda: (listening.throttle or math.inf) * self._real_tick)
        self.game = game
        self._spectator, self._stock_bots = spectator, stock_bots
        self._add_stock_bots()
        self._listening, self._speed = listening, speed
        self._worlds = {world.name: world for world in (game.world, *rotation)}
        game.maps = list(self._worlds)
        self._stopping = threading.Event()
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
            self.receive(max(next_tick - time.perf_counter(), 0))
            if (now := time.perf_counter()) >= next_tick:
                # After a stall the game runs late. It never rushes to catch up.
                next_tick = max(next_tick + self._real_tick, now)
                self._tick(now)
            self.send()

    def stop(self) -> None:
        """Makes `run` return. Any thread may call it."""
        self._stopping.set()

    @property
    def _real_tick(self) -> float:
        return TICK_SECONDS / GAME_SECONDS_PER_REAL_SECOND / self._speed / self.game.speed

    def _tick(self, now: float) -> None:
        game = self.game
        game.tick()
        if self._spectator:
            self._spectator(game)
        self.after_tick()
        if game.is_over or game.has_reached_a_limit:
            self.stop_listening()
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
        self.drop_clients()
        name = old.next_map or names[(names.index(old.world.name) + 1) % len(names)]
        self.game = Game(self._worlds[name], old.mode, old.rng.getrandbits(32), old.limits)
        self.game.maps, self.game.difficulty, self._next_match = names, old.difficulty, math.inf
        self._add_stock_bots()
        self._listen(self.port, is_control=False)
        self._listen(self.control_port, is_control=True)

    def _add_stock_bots(self) -> None:
        for index in range(self._stock_bots):
            self.game.add_stock_bot(team=index % 2)

    def _listen(self, number: int, *, is_control: bool) -> int:
        host = self._listening.host
        try:
            return self.listen(host, number, partial(self._new_port, is_control))
        except OSError as error:
            if self._listening.next_free_port and 0 < number < self._listening.port + 100:
                return self._listen(number + 1, is_control=is_control)
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else str(error)
            raise DefiladeError(
                "cannot_listen", f"Cannot listen on {host}:{number}: {cause}."
            ) from error

    def _new_port(self, is_control: bool) -> Port:
        settings = self._listening
        if is_control:
            return ControlPort(self.game, settings.password)
        # The new socket already counts, so the real limit is one less than the setting.
        is_full = 1 + sum(isinstance(p.port, BotPort) for p in self.peers) >= settings.max_players
        return BotPort(self.game, settings.password, settings.timing, is_full=is_full)
