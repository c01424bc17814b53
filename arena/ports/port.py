"""What bot and control connections have in common: commands come in, and messages go out."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from defilade.arena.game import Game
from defilade.arena.pawn import Pawn
from defilade.arena.ports import level_export
from defilade.arena.ports.class_export import class_block
from defilade.arena.ports.senses import game_info
from defilade.bridge.gamebots import commands, messages
from defilade.bridge.gamebots.commands import Command
from defilade.bridge.gamebots.messages import Bare, Message, PasswordWanted
from defilade.bridge.gamebots.values import CONTROL_VALUES

_MOST_IGNORED_LOGGED = 64
_ignored_so_far: set[str] = set()
_NO_BRACES = str.maketrans("{}", "__")


class Port(ABC):
    def __init__(self, game: Game, greeting: Message, password: str | None) -> None:
        self.outbox: list[Message] = [greeting]
        self.is_closed = False
        self._game = game
        self._password = password

    def receive(self, command: Command) -> None:
        """Obeys a command. As on the real server, a command that fails gets no reply."""
        if self._password:
            self._guard(command)
            return
        match command:
            case commands.Move():
                self._obey(command)
            case commands.Ready():
                self._shake_hands()
            case commands.GetNavs():
                self.outbox += self._waypoints()
            case commands.GetItems():
                self.outbox += level_export.item_block(self._game.world.graph.as_in_game)
            case commands.GetPlayers():
                self.outbox += (Bare("SPLR"), *self._players(), Bare("EPLR"))
            case commands.Quit():
                self.close()
            case _:
                self._obey(command)

    def close(self) -> None:
        self.is_closed = True

    def before_sending(self) -> None:  # noqa: B027
        """Lets a subclass read the outbox just before it is emptied onto a socket."""

    @abstractmethod
    def after_tick(self) -> None: ...

    @abstractmethod
    def _shake_hands(self) -> None: ...

    @abstractmethod
    def _obey(self, command: Command) -> None: ...

    @abstractmethod
    def _players(self) -> list[Message]: ...

    def _send_handshake(self, *, with_waypoints: bool) -> None:
        graph = self._game.world.graph.as_in_game
        self.outbox += (
            *(Bare("SHS"), game_info(self._game)),
            *(Bare("SMUT"), Bare("EMUT")),
            *class_block(graph),
            *(self._waypoints() if with_waypoints else ()),
            *level_export.mover_block(graph),
            *level_export.item_block(graph),
            *(Bare("SPLR"), *self._players(), Bare("EPLR"), Bare("EHS")),
        )

    def _waypoints(self) -> Iterator[Message]:
        game = self._game
        bare = {pickup.spot for pickup in game.pickups.placed if game.time < pickup.back_at}
        return level_export.waypoint_block(game.world.graph.as_in_game, bare)

    def _guard(self, command: Command) -> None:
        if isinstance(command, commands.Ready):
            self.outbox.append(PasswordWanted("127.0.0.1"))
        elif isinstance(command, commands.Password) and command.password == self._password:
            self._password = None
            self.outbox.append(Bare("PASSWDOK"))
            self._shake_hands()
        elif isinstance(command, commands.Password):
            self.outbox.append(Bare("PASSWDWRONG"))
            self.close()


def log_ignored(command: str) -> None:
    if command and command not in _ignored_so_far and len(_ignored_so_far) < _MOST_IGNORED_LOGGED:
        _ignored_so_far.add(command)
        logging.getLogger("defilade").warning(
            "The arena ignores %s. See docs/arena.md for what it obeys.", command
        )


def pass_on_chat(game: Game, speaker: Pawn | None, said: commands.Say) -> None:
    """Tells one player, everyone or one team. `speaker` is None for a control connection."""
    if not said.text:
        return
    text = said.text.translate(_NO_BRACES)
    others = [pawn for pawn in game.pawns if pawn is not speaker]
    kind: type[messages.Chat | messages.TeamChat] = messages.TeamChat
    if said.id:
        text, hearers = f"Private:{text}", [pawn for pawn in game.pawns if pawn.id == said.id]
    elif said.is_global:
        kind, hearers = messages.Chat, others
    else:  # With no index, team 0 hears it, whatever the speaker's team.
        hearers = [pawn for pawn in others if pawn.team == (said.team_index or 0)]
    source = speaker.id if speaker else game.world.graph.full_id("ControlConnection")
    for pawn in hearers:
        pawn.outbox.append(kind(source, speaker.name if speaker else source, not speaker, text))


def control_message(command: Any) -> messages.Message:
    """Returns the `CTRLMSG` that carries the values of a `SENDCTRLMSG`."""
    values = {name: getattr(command, name) for name, *_ in CONTROL_VALUES}
    message: messages.Message = messages.ControlMessage(**values)
    return message
