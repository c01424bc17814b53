"""The server's side of a control connection."""

import math

from arena.game import Game
from arena.port import Port
from bridge.gamebots import commands
from bridge.gamebots.commands import Command
from bridge.gamebots.messages import Alive, Bare, Begin, End, Message, Player, Pong

_BATCH_SECONDS, _ALIVE_SECONDS = 0.1, 1.0


class ControlPort(Port):
    def __init__(self, game: Game, password: str | None = None) -> None:
        super().__init__(game, Bare("HELLO_CONTROL_SERVER"), password)
        self._next_batch = math.inf
        self._sends_players = True

    def after_tick(self) -> None:
        time = self._game.time
        if time >= self._next_batch - 1e-6:
            self._next_batch = time + (_BATCH_SECONDS if self._sends_players else _ALIVE_SECONDS)
            self.outbox.append(Alive(time))
            if self._sends_players:
                self.outbox += (Begin(time), *self._players(), End(time))

    def _shake_hands(self) -> None:
        self._send_handshake(self._players(), with_waypoints=False)
        self._next_batch = self._game.time

    def _obey(self, command: Command) -> None:
        match command:
            case commands.FastTrace() | commands.Trace():
                self.outbox += self._game.tracer.answer(command)
            case commands.StartPlayers() | commands.EndPlayers():
                self._sends_players = isinstance(command, commands.StartPlayers)
            case commands.Ping():
                self.outbox.append(Pong())

    def _players(self) -> list[Message]:
        return [
            Player(p.id, False, p.rotation, p.body.position, p.body.velocity, p.name, p.team)
            for p in self._game.pawns
            if p.body
        ]
