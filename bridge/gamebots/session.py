"""A bot's side of a connection: messages in; commands and events out."""

from collections.abc import Sequence
from enum import Enum, auto
from string import ascii_lowercase

from msgspec import Struct
from msgspec.structs import replace

from defilade.base.errors import DefiladeError
from defilade.bridge.gamebots.commands import Command, Init, Password, Ready
from defilade.bridge.gamebots.level import LevelReader
from defilade.bridge.gamebots.messages import (
    Bare,
    Begin,
    End,
    GameInfo,
    HelloBot,
    Inited,
    ItemClass,
    Message,
    PasswordWanted,
    Player,
    Update,
)
from defilade.planner.maps.graph import Graph

_BATCH_BOUNDS = {End, Bare, Begin}


class Phase(Enum):
    GREETING = auto()
    HANDSHAKE = auto()
    JOINING = auto()
    PLAYING = auto()
    FINISHED = auto()


class Entered(Struct, frozen=True):
    """The bot is in the game."""

    bot_id: str
    info: GameInfo
    graph: Graph
    teams: dict[str, int]
    """The team of each player that was there already."""
    item_classes: Sequence[ItemClass] = ()
    """Empty if the server does not export them."""
    names: Sequence[tuple[str, str]] = ()
    """The id and the name of each player that was there already."""


class Batch(Struct, frozen=True):
    """All that the bot senses at one time."""

    time: float
    messages: list[Message]


class Finished(Struct, frozen=True):
    """The match is over, the map is changing or the bot was kicked."""


Event = Entered | Batch | Finished | Message
"""A message that arrives between batches is passed on as it is."""


class BotSession:
    def __init__(self, init: Init, password: str | None = None) -> None:
        self.phase = Phase.GREETING
        self.outbox: list[Command] = []
        self.known_graph: Graph | None = None
        """The graph from an earlier handshake, for a server that will leave its waypoints out."""
        self._init = init
        self._password = password
        self._level = LevelReader()
        self._teams: dict[str, int] = {}
        self._names: list[tuple[str, str]] = []
        self._item_classes: list[ItemClass] = []
        self._batch: list[Message] | None = None

    def receive(self, message: Message) -> Event | None:
        if self._batch is not None and type(message) not in _BATCH_BOUNDS:
            self._batch.append(message)
            return None
        if type(message) is Update and self.phase is Phase.PLAYING:
            return message
        if isinstance(message, Bare) and message.kind == "FIN" and self.phase is not Phase.FINISHED:
            self.phase = Phase.FINISHED
            return Finished()
        match self.phase:
            case Phase.PLAYING:
                return self._play(message)
            case Phase.GREETING:
                self._greet(message)
            case Phase.HANDSHAKE:
                self._shake_hands(message)
            case Phase.JOINING if isinstance(message, Inited):
                self.phase = Phase.PLAYING
                info, graph = self._level.info, self.known_graph or self._level.graph()
                return Entered(
                    message.bot_id, info, graph, self._teams, self._item_classes, self._names
                )
        return None

    def _greet(self, message: Message) -> None:
        if not isinstance(message, HelloBot):
            said = message.kind if isinstance(message, Bare) else type(message).__name__
            text = f"The server greeted with {said!r:.40}, not HELLO_BOT. Is this its bot port?"
            raise DefiladeError("wrong_port", text)
        if message.server_full:
            raise DefiladeError("server_full", "The server is full. Raise its MaxPlayers.")
        self.phase = Phase.HANDSHAKE
        self.outbox.append(Ready())

    def _shake_hands(self, message: Message) -> None:
        if answer := answer_password(message, self._password):
            self.outbox.append(answer)
        elif message == Bare("EHS"):
            self.phase = Phase.JOINING
            self.outbox.append(replace(self._init, name=self._free_name()))
        elif isinstance(message, Player):
            if not message.spectator:
                self._teams[message.id] = message.team
                self._names.append((message.id, message.name))
        elif isinstance(message, ItemClass):
            self._item_classes.append(message)
        else:
            self._level.take(message)

    def _free_name(self) -> str | None:
        """Returns the bot's name, with a letter added if a player has that name already."""
        name, taken = self._init.name, {name for _, name in self._names}
        choices = (f"{name}{letter}" for letter in ("", *ascii_lowercase[1:]))
        return name and next((choice for choice in choices if choice not in taken), name)

    def _play(self, message: Message) -> Event | None:
        if isinstance(message, Begin):
            self._batch = []
        elif self._batch is None:
            return message
        elif isinstance(message, End):
            batch, self._batch = Batch(message.time, self._batch), None
            return batch
        return None


def answer_password(message: Message, password: str | None) -> Password | None:
    """Returns the reply if the message demands a password, and None for any other message."""
    if message == Bare("PASSWDWRONG"):
        raise DefiladeError("wrong_password", "The server refused the password.")
    if not isinstance(message, PasswordWanted):
        return None
    if not password:
        raise DefiladeError("password_needed", "The server wants a password. Give --password.")
    return Password(password)
