"""The server's side of a control connection. It hears of no damage, kill or end of the match."""

import math

from defilade.arena.game import Game, Limits
from defilade.arena.ports import senses
from defilade.arena.ports.port import Port, control_message, log_ignored, pass_on_chat
from defilade.arena.stock.skill import HIGHEST_SKILL
from defilade.bridge.gamebots import commands, messages
from defilade.bridge.gamebots.commands import Command
from defilade.bridge.gamebots.messages import ORIGIN, Bare, Message

_BATCH_SECONDS, _ALIVE_SECONDS = 0.1, 1.0
MOST_PLAYERS = 32


class ControlPort(Port):
    def __init__(self, game: Game, password: str | None = None) -> None:
        super().__init__(game, Bare("HELLO_CONTROL_SERVER"), password)
        self._next_batch = math.inf
        self._sends_players = self._lists_gb_bots = self._lists_stock_bots = True

    def after_tick(self) -> None:
        game = self._game
        if game.time >= self._next_batch - 1e-6:
            self._next_batch = game.time + (
                _BATCH_SECONDS if self._sends_players else _ALIVE_SECONDS
            )
            self.outbox.append(messages.Alive(game.time))
            if self._sends_players:
                flags = [
                    messages.FlagInfo(f.id, f.team, f.state, location=f.position)
                    for f in game.flags
                ]
                self.outbox += (messages.Begin(game.time), *senses.scores(game), *flags)
                self.outbox += (*self._players(), messages.End(game.time))

    def close(self) -> None:
        super().close()
        self._game.onlookers = [box for box in self._game.onlookers if box is not self.outbox]

    def _shake_hands(self) -> None:
        self._send_handshake(with_waypoints=False)
        if self._next_batch == math.inf:
            self._game.onlookers.append(self.outbox)
        self._next_batch = self._game.time

    def _players(self) -> list[Message]:
        return [
            senses.player(pawn.life)
            if pawn.life
            else messages.Player(pawn.id, name=pawn.name, team=pawn.team)
            for pawn in self._game.pawns
            if (self._lists_stock_bots if pawn.controller else self._lists_gb_bots)
        ]

    def _obey(self, command: Command) -> None:
        game = self._game
        match command:
            case commands.FastTrace() | commands.Trace():
                self.outbox += game.tracer.answer(command, None, game.lives)
            case commands.Say():
                pass_on_chat(game, None, command)
            case commands.SendControlMessage():
                for pawn in game.pawns:
                    if command.send_all or pawn.id == command.bot_id:
                        pawn.outbox.append(control_message(command))
            case commands.StartPlayers(gb_bots, stock_bots):
                self._sends_players = True
                self._lists_gb_bots = self._lists_gb_bots if gb_bots is None else gb_bots
                self._lists_stock_bots = (
                    self._lists_stock_bots if stock_bots is None else stock_bots
                )
            case commands.EndPlayers():
                self._sends_players = False
            case commands.AddBot(name, skill, team, start) if len(game.pawns) < MOST_PLAYERS:
                skill = skill if skill and 0 < skill <= HIGHEST_SKILL else None
                game.add_stock_bot(name, team, skill, None if start == ORIGIN else start)
            case commands.RespawnBot(start_location=start):
                for pawn in [pawn for pawn in game.pawns if pawn.id == command.id]:
                    if pawn.life:
                        game.damage.kill(pawn.life, None)
                    game.try_to_spawn(pawn, None if pawn.controller or start == ORIGIN else start)
            case commands.Ping():
                self.outbox.append(messages.Pong())
            case commands.GetMaps():
                self.outbox += (Bare("SMAP"), *map(messages.MapName, game.maps), Bare("EMAP"))
            case commands.ChangeMap(map_name=str() as name) if name in game.maps:
                game.announce(messages.MapChange(name))
                game.next_map = name
                game.finish()
            case commands.ConfigureGame():
                game.tally["ini saves"] += 1  # The real server saves it even for a bare restart.
                if command.restart:  # The real server restarts before it reads the other keys.
                    game.restart()
                goal, minutes = max(command.goal_score or 0, 0), max(command.time_limit or 0, 0)
                game.limits = Limits(goal or game.limits.goal_score, minutes or game.limits.minutes)
            case commands.Pause():
                game.is_paused = bool(command.pause_all)
                game.bots_are_paused = bool(command.pause_bots)
                is_paused = game.is_paused or game.bots_are_paused
                game.announce(Bare("PAUSED" if is_paused else "RESUMED"), senses.game_info(game))
            case commands.SetGameSpeed(speed=float() as speed) if 0.01 <= speed <= 50:
                game.tally["ini saves"] += game.speed != max(speed, 0.1)
                game.speed = max(speed, 0.1)
            case commands.Kick() | commands.KillPlayer():
                for pawn in [pawn for pawn in game.pawns if pawn.id == command.id]:
                    if isinstance(command, commands.Kick):
                        pawn.outbox.append(Bare("FIN"))
                        game.leave(pawn)
                    elif pawn.life:
                        game.damage.kill(pawn.life, None)
            case _:
                log_ignored(f"{command.__struct_config__.tag} on the control port")
