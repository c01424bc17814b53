"""The server's side of one bot's connection."""

from arena import senses
from arena.game import Game, Pawn
from arena.port import Port
from bridge.gamebots import commands
from bridge.gamebots.commands import Command
from bridge.gamebots.messages import (
    ORIGIN,
    Configured,
    HelloBot,
    Inited,
    Message,
    Player,
    Pong,
    Update,
)

_VISION_SECONDS = 0.25


class BotPort(Port):
    def __init__(self, game: Game, password: str | None = None) -> None:
        super().__init__(game, HelloBot(), password)
        self._pawn: Pawn | None = None

    def _obey(self, command: Command) -> None:
        game, pawn = self._game, self._pawn
        match command:
            case commands.Init() if pawn is None:
                self._join(command)
            case commands.Ping():
                self.outbox.append(Pong(game.time))
            case commands.Disconnect():
                self.close()
            case commands.FastTrace() | commands.Trace() if pawn and pawn.body:
                self.outbox += game.tracer.answer(command, pawn.body.position)
            case commands.Trace():
                self.outbox += game.tracer.answer(command)
            case commands.Respawn() if pawn:
                game.spawn(
                    pawn, None if command.start_location == ORIGIN else command.start_location
                )
            case commands.Move(first_location=tuple() as first) if pawn and pawn.body:
                second = command.second_location
                pawn.body.run_to([first, second] if second else [first])
                pawn.focus = command.focus_location
            case commands.Stop() if pawn and pawn.body:
                pawn.body.run_to([])

    def after_tick(self) -> None:
        pawn = self._pawn
        if pawn and pawn.body:
            if self._game.time >= pawn.next_batch - 1e-6:
                pawn.next_batch = self._game.time + _VISION_SECONDS
                self.outbox += senses.batch(self._game, pawn)
            self.outbox.append(Update(pawn.body.position, pawn.rotation, pawn.body.velocity))

    def close(self) -> None:
        super().close()
        if self._pawn:
            self._game.leave(self._pawn)
            self._pawn = None

    def _shake_hands(self) -> None:
        if self._pawn is None:
            players: list[Message] = [
                Player(p.id, name=p.name, team=p.team) for p in self._game.pawns
            ]
            self._send_handshake(players, with_waypoints=True)

    def _join(self, init: commands.Init) -> None:
        pawn = self._pawn = self._game.join(init.name or "RemoteBot", init.team, self.outbox)
        self.outbox += (Configured(f"{pawn.id}_CONFCH", pawn.id, name=pawn.name), Inited(pawn.id))
        self._game.spawn(pawn, None if init.location == ORIGIN else init.location)
