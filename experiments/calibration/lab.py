"""Bots that a trial steers by raw commands, on a server over TCP or in an arena in memory."""

import select
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from defilade.arena.game import Game
from defilade.arena.ports.bot_port import BotPort
from defilade.base.errors import DefiladeError
from defilade.bridge.gamebots.commands import Command, Init, RespawnBot
from defilade.bridge.gamebots.messages import Bare, InventoryAdded, Message, Myself
from defilade.bridge.gamebots.session import Batch, BotSession, Entered, Finished
from defilade.bridge.network.connection import Address, Connection
from defilade.ut2004.game import Vector

Kind = TypeVar("Kind", bound=Message)

_SILENT_SECONDS = 30.0
_SETTLING_SECONDS = 0.6


class Subject:
    """One bot. It keeps all that it is told, until a trial clears `told`."""

    entered: Entered

    def __init__(self, session: BotSession) -> None:
        self.session = session
        self.time = 0.0
        self.told: list[Message] = []
        self.inventory: list[InventoryAdded] = []
        self.states: list[tuple[float, Myself]] = []
        """What each batch said of the bot itself, with the batch's time."""

    @property
    def id(self) -> str:
        return self.entered.bot_id

    @property
    def me(self) -> Myself:
        return self.states[-1][1]

    def send(self, *commands: Command) -> None:
        self.session.outbox += commands

    def forget(self) -> None:
        self.told, self.states = [], self.states[-1:]

    def all(self, kind: type[Kind]) -> list[Kind]:
        return [message for message in self.told if isinstance(message, kind)]

    def receive(self, messages: Iterable[Message]) -> None:
        for event in map(self.session.receive, messages):
            if isinstance(event, Entered):
                self.entered = event
            elif isinstance(event, Finished):
                raise DefiladeError("server_lost", "The server ended its match.")
            elif isinstance(event, Batch):
                self.time = event.time
                self.told += event.messages
                self.states += [(event.time, m) for m in event.messages if isinstance(m, Myself)]
            elif event is not None:
                self.told.append(event)
                if isinstance(event, InventoryAdded):
                    self.inventory.append(event)
                elif event == Bare("SPW"):
                    self.inventory.clear()


class Lab(ABC):
    """Its clock is the game's, as the latest batch gives it."""

    def __init__(self, password: str | None = None) -> None:
        self.time = 0.0
        self._password = password
        self._subjects: list[Subject] = []

    @contextmanager
    def subject(self, skill: float = 7.0) -> Iterator[Subject]:
        """Yields a bot that has spawned. All join one team, so that in team games none is hurt."""
        init = Init(f"Doctor-{len(self._subjects) + 1}", 0, skill)
        subject = Subject(BotSession(init, self._password))
        self._connect(subject)
        self._subjects.append(subject)
        try:
            self._run_while(lambda: not subject.states)
            yield subject
        finally:
            self._subjects.remove(subject)
            self._disconnect(subject)

    def wait(self, seconds: float, until: Callable[[], object] = lambda: False) -> None:
        ends_at = self.time + seconds - 1e-3
        self._run_while(lambda: self.time < ends_at and not until())

    def place(self, *placed: tuple[Subject, Vector]) -> None:
        """Respawns each bot at its spot, and waits until they are at rest."""
        for subject, spot in placed:
            subject.send(RespawnBot(spot))
        self.wait(_SETTLING_SECONDS)
        for subject, _ in placed:
            subject.forget()

    def _run_while(self, goes_on: Callable[[], bool]) -> None:
        heard_at = time.monotonic()
        while goes_on():
            self._exchange()
            if (latest := max(subject.time for subject in self._subjects)) > self.time:
                self.time, heard_at = latest, time.monotonic()
            elif time.monotonic() > heard_at + _SILENT_SECONDS:
                raise DefiladeError("timeout", "The server sends no batches. Is its game paused?")

    @abstractmethod
    def _connect(self, subject: Subject) -> None: ...

    @abstractmethod
    def _disconnect(self, subject: Subject) -> None: ...

    @abstractmethod
    def _exchange(self) -> None:
        """Sends the bots' commands, and gives them the next messages."""


class ServerLab(Lab):
    def __init__(self, address: Address, password: str | None) -> None:
        super().__init__(password)
        self._address = address
        self._connections: dict[Subject, Connection] = {}

    def _connect(self, subject: Subject) -> None:
        self._connections[subject] = Connection(self._address)

    def _disconnect(self, subject: Subject) -> None:
        self._connections.pop(subject).close()

    def _exchange(self) -> None:
        for subject, connection in self._connections.items():
            connection.send(subject.session.outbox)
            subject.session.outbox.clear()
        ready = select.select([each.socket for each in self._connections.values()], [], [], 0.1)[0]
        for subject, connection in self._connections.items():
            if connection.socket in ready:
                subject.receive(connection.receive())


class ArenaLab(Lab):
    def __init__(self, game: Game) -> None:
        super().__init__()
        self._game = game
        self._ports: dict[Subject, BotPort] = {}

    def _connect(self, subject: Subject) -> None:
        self._ports[subject] = BotPort(self._game)

    def _disconnect(self, subject: Subject) -> None:
        self._ports.pop(subject).close()

    def _exchange(self) -> None:
        for subject, port in self._ports.items():
            for command in subject.session.outbox:
                port.receive(command)
            subject.session.outbox.clear()
        self._game.tick()
        for subject, port in self._ports.items():
            port.after_tick()
            subject.receive(port.outbox)
            port.outbox.clear()
