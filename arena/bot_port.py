"""The server's side of one bot's connection: commands in, messages out."""

from arena import level_export, senses
from arena.game import Game, Pawn
from bridge.gamebots import commands
from bridge.gamebots.commands import Command
from bridge.gamebots.messages import (
    ORIGIN,
    Bare,
    Configured,
    HelloBot,
    Inited,
    Message,
    Player,
    Pong,
    Update,
)

_VISION_SECONDS = 0.25


class BotPort:
    def __init__(self, game: Game) -> None:
        self.outbox: list[Message] = [HelloBot()]
        self.is_closed = False
        self._game = game
        self._pawn: Pawn | None = None

    def receive(self, command: Command) -> None:
        """As on the real server, a command that cannot be obeyed gets no reply."""
        game, pawn, graph = self._game, self._pawn, self._game.world.graph
        match command:
            case commands.Ready() if pawn is None:
                self._shake_hands()
            case commands.Init() if pawn is None:
                self._join(command)
            case commands.GetNavs():
                self.outbox += level_export.waypoint_block(graph)
            case commands.GetItems():
                self.outbox += level_export.item_block(graph)
            case commands.Ping():
                self.outbox.append(Pong(game.time))
            case commands.Quit() | commands.Disconnect():
                self.close()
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
        self.is_closed = True
        if self._pawn:
            self._game.leave(self._pawn)
            self._pawn = None

    def _shake_hands(self) -> None:
        game, graph = self._game, self._game.world.graph
        self.outbox += (
            *(Bare("SHS"), game.info(), Bare("SMUT"), Bare("EMUT"), Bare("SITC"), Bare("EITC")),
            *level_export.waypoint_block(graph),
            *level_export.mover_block(graph),
            *level_export.item_block(graph),
            Bare("SPLR"),
            *(Player(pawn.id, name=pawn.name, team=pawn.team) for pawn in game.pawns),
            *(Bare("EPLR"), Bare("EHS")),
        )

    def _join(self, init: commands.Init) -> None:
        pawn = self._pawn = self._game.join(init.name or "RemoteBot", init.team, self.outbox)
        self.outbox += (Configured(f"{pawn.id}_CONFCH", pawn.id, name=pawn.name), Inited(pawn.id))
        self._game.spawn(pawn, None if init.location == ORIGIN else init.location)
