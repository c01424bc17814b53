"""A blocking client of a server's control port."""

import select
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from typing import Self

from defilade.base.errors import DefiladeError
from defilade.bridge.gamebots.commands import (
    AddBot,
    Command,
    ConfigureGame,
    EndPlayers,
    GetItems,
    GetMaps,
    GetNavs,
    GetPlayers,
    Kick,
    Ping,
    Ready,
)
from defilade.bridge.gamebots.level import LevelReader
from defilade.bridge.gamebots.messages import (
    Bare,
    GameInfo,
    HelloBot,
    Joined,
    MapChange,
    MapName,
    Message,
    Player,
    Pong,
    Restarted,
)
from defilade.bridge.gamebots.session import answer_password
from defilade.bridge.network.connection import Address, Connection, Transcript
from defilade.planner.maps.graph import Graph

_PATIENCE_SECONDS, _LEAVING_SECONDS = 20.0, 2.0


class ControlClient:
    def __init__(
        self, address: Address, password: str | None = None, transcript: Transcript | None = None
    ) -> None:
        self.address = address
        self._connection = Connection(address, _PATIENCE_SECONDS, transcript)
        self._unread: deque[Message] = deque()
        self._level = LevelReader()
        self._heard_at = time.monotonic()
        try:
            self._shake_hands(password)
        except BaseException:
            self._connection.close()
            raise

    def graph(self) -> Graph:
        """Asks for the level's waypoints and pickups, and returns its graph.

        The control handshake has no waypoints unless the server's ini says so.
        """
        self.send([GetNavs(), GetItems()])
        for message in self.messages("the waypoints"):
            self._level.take(message)
            if message == Bare("EINV"):
                break
        return self._level.graph()

    @property
    def info(self) -> GameInfo:
        return self._level.info

    def maps(self) -> list[str]:
        """Returns the names of the maps that the server has for its game type."""
        self.send([GetMaps()])
        listed = takewhile(lambda message: message != Bare("EMAP"), self.messages("its maps"))
        return [message.name for message in listed if isinstance(message, MapName)]

    def players(self) -> list[str]:
        """Returns the names of the players in the game, without the spectators."""
        self.sync()  # Skips any batch that is on its way, since it lists players too.
        self.send([GetPlayers()])
        listed = takewhile(lambda message: message != Bare("EPLR"), self.messages("its players"))
        return [m.name for m in listed if isinstance(m, Player) and not m.spectator]

    def check_empty(self) -> None:
        """Refuses a server with other players, who would change the result and lose their game."""
        deadline = time.monotonic() + _LEAVING_SECONDS  # Our last bots may still be listed.
        while names := self.players():
            if time.monotonic() > deadline:
                listed = ", ".join(f"{name!r:.40}" for name in names[:8])
                message = f"{self.address} has other players on it: {listed}. It must be empty."
                message += " Stop their programs, or restart the server."
                raise DefiladeError("server_in_use", message)
            time.sleep(0.1)

    def restart(self) -> None:
        self.send([ConfigureGame(restart=True)])
        next(m for m in self.messages("word of a restart") if m == Restarted(finished=True))

    @contextmanager
    def stock_bots(self, orders: Iterable[AddBot]) -> Iterator[list[str]]:
        """Adds the game's own bots, yields their ids, and removes them afterwards."""
        ids: list[str] = []
        try:
            for order in orders:
                self.sync()  # Skips word of the players who joined earlier.
                self.send([order])
                joined = (m for m in self.messages("word of a stock bot") if isinstance(m, Joined))
                ids.append(next(joined).id)
            yield ids
        finally:
            with suppress(DefiladeError):  # The server has gone, and its bots with it.
                self.send(map(Kick, ids))
                self.sync()

    def poll(self) -> list[Message]:
        """Returns the messages that have come, without waiting for more."""
        arrived, self._unread = list(self._unread), deque()
        while select.select([self._connection.socket], [], [], 0)[0]:
            arrived += self._connection.receive()
            self._heard_at = time.monotonic()
        if time.monotonic() > self._heard_at + _PATIENCE_SECONDS:
            raise DefiladeError("timeout", f"{self.address} has stopped answering.")
        return arrived

    def sync(self) -> None:
        """Waits until the server has obeyed every command sent so far."""
        self.send([Ping()])
        next(m for m in self.messages("an answer to PING") if isinstance(m, Pong))

    def send(self, commands: Iterable[Command]) -> None:
        self._connection.send(commands)

    @property
    def has_unread(self) -> bool:
        return bool(self._unread)

    def messages(self, awaited: str) -> Iterator[Message]:
        """Yields the server's messages, and raises if the caller still waits after a deadline.

        The socket's own timeout is not enough, since the server keeps sending `ALIVE` lines.
        """
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while self._unread or time.monotonic() < deadline:
            if not self._unread:
                self._unread += self._connection.receive()
                self._heard_at = time.monotonic()
            elif isinstance(message := self._unread.popleft(), MapChange):
                raise DefiladeError("server_lost", f"The server changed to {message.map_name}.")
            else:
                yield message
        raise DefiladeError("timeout", f"{self.address} did not send {awaited}.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def _shake_hands(self, password: str | None) -> None:
        greeting = next(self.messages("a greeting"))
        if greeting != Bare("HELLO_CONTROL_SERVER"):
            what = "a bot port" if isinstance(greeting, HelloBot) else "not a GameBots control port"
            raise DefiladeError(
                "wrong_port", f"{self.address} is {what}. By default the control port is 3001."
            )
        self.send([Ready()])
        for message in self.messages("its handshake"):
            if answer := answer_password(message, password):
                self.send([answer])
            self._level.take(message)
            if message == Bare("EHS"):
                break
        self.send([EndPlayers()])
