"""The server's side of one bot's connection."""

import math
from collections import deque
from contextlib import suppress

from msgspec.structs import replace

from defilade.arena.game import Game
from defilade.arena.pawn import Pawn
from defilade.arena.ports.body_rays import BodyRays
from defilade.arena.ports.class_export import describe_class
from defilade.arena.ports.orders import obey
from defilade.arena.ports.port import Port, control_message, log_ignored, pass_on_chat
from defilade.arena.ports.senses import Senses
from defilade.arena.ports.timing import USUAL_TIMING, Timing
from defilade.base.errors import DefiladeError
from defilade.bridge.gamebots import commands, messages
from defilade.bridge.gamebots.commands import Command
from defilade.bridge.gamebots.messages import ORIGIN, Message
from defilade.bridge.gamebots.values import FULL_TURN
from defilade.ut2004.game import Vector
from defilade.ut2004.items import item_of

_SCORES_EVERY = 5
_WALL_SECONDS = 0.5
_NOT_OBEYED = (
    *(commands.Pause, commands.GetMaps, commands.ChangeMap, commands.ConfigureGame),
    *(commands.SetGameSpeed, commands.Kick, commands.KillPlayer),
    *(commands.StartPlayers, commands.EndPlayers, commands.AddBot),
)
"""Commands that are logged as ignored. `SETROUTE` only draws, so it is ignored silently."""


class BotPort(Port):
    def __init__(
        self,
        game: Game,
        password: str | None = None,
        timing: Timing = USUAL_TIMING,
        *,
        is_full: bool = False,
        first_batch_at: float = 0.0,
        sends_waypoints: bool = True,
    ) -> None:
        super().__init__(game, messages.HelloBot(is_full or None), password)
        self.is_closed = is_full
        self._pawn: Pawn | None = None
        self._senses = Senses(game)
        self._settings = messages.Configured()
        self._rays = BodyRays(game)
        self._next_batch, self._next_wall = first_batch_at, 0.0
        self._batches = 0
        self._timing, self._sends_waypoints = timing, sends_waypoints
        self._ticks = 0
        self._on_their_way: deque[tuple[int, Command]] = deque()
        """Commands, each with the tick after which it takes effect."""

    def receive(self, command: Command) -> None:
        if self._pawn and self._timing.delay_ticks:
            self._on_their_way.append((self._ticks + self._timing.delay_ticks, command))
        else:
            super().receive(command)

    def after_tick(self) -> None:
        self._ticks += 1
        pawn = self._pawn
        if pawn and not pawn.life and pawn not in self._game.pawns:  # It was kicked.
            self._pawn, self.is_closed = None, True
        if self._ticks % self._timing.update_ticks == 0:
            self._report()
        # Obey after the report, which describes a tick that ran without these commands.
        waiting = self._on_their_way
        while waiting and waiting[0][0] <= self._ticks and not self.is_closed:
            super().receive(waiting.popleft()[1])

    def _report(self) -> None:
        """Sends the bot its periodic messages, unless it is dead or the game is paused or over."""
        game, settings = self._game, self._settings
        if self._pawn is None or game.is_paused or game.is_over or settings.synchronous_off:
            return
        # The beat goes on while the bot is dead. Longer passes of the server's loop slow it.
        if is_batch_due := game.time >= self._next_batch - 1e-6:
            self._next_batch = game.time + settings.vision_time * self._timing.update_ticks
        if (life := self._pawn.life) is None:
            return
        body = life.body
        if body.wall and game.time >= self._next_wall:
            self._next_wall = game.time + _WALL_SECONDS
            self.outbox.append(
                messages.WallHit(game.world.graph.full_id("LevelInfo0"), body.wall, body.position)
            )
        if is_batch_due:
            with_scores = self._batches % _SCORES_EVERY == 0 and self._batches > 0
            self._batches += 1
            self.outbox += self._senses.batch(
                life, with_scores=with_scores, with_waypoints=settings.sync_navpoints
            )
            if settings.auto_trace:  # The rays come last in the batch, before its `END`.
                self.outbox[-1:-1] = self._rays.cast(life)
        if self._timing.sends_updates:
            self.outbox.append(messages.Update(life.center, life.rotation, body.velocity))

    def close(self) -> None:
        super().close()
        if self._pawn in self._game.pawns:
            self._game.leave(self._pawn)
        self._pawn = None

    def _shake_hands(self) -> None:
        if self._pawn is None:
            self._send_handshake(with_waypoints=self._sends_waypoints)

    def _players(self) -> list[Message]:
        return [messages.Player(p.id, name=p.name, team=p.team) for p in self._game.pawns]

    def _obey(self, command: Command) -> None:
        game, pawn = self._game, self._pawn
        if life := pawn and pawn.life:
            life.body.run_pace = self._settings.speed_multiplier
        match command:
            case commands.Move() if life:  # First, as it is most of the traffic.
                obey(game, life, command)
            case commands.Init() if pawn is None:
                self._join(command)
            case commands.Configure() if pawn:
                self._configure(pawn, command)
            case commands.Ping():
                self.outbox.append(messages.Pong(game.time))
            case commands.Disconnect():
                self.close()
            case commands.FastTrace() | commands.Trace() if life:
                self.outbox += game.tracer.answer(command, life.body.position, game.lives)
            case commands.Trace():
                self.outbox += game.tracer.answer(command, None, game.lives)
            case commands.AddRay():
                self._rays.add(command)
            case commands.RemoveRay() if pawn:
                self._rays.remove(command.id)
            case commands.Say() if pawn:
                pass_on_chat(game, pawn, command)
            case commands.SendControlMessage():
                for outbox in game.onlookers:
                    outbox.append(control_message(command))
            case commands.SetName(name=str() as name) if pawn:
                pawn.name = self._settings.name = name
            case commands.GetItemClass(type=str() as pickup_class) if pawn:
                self.outbox += [describe_class(pickup_class)] if item_of(pickup_class) else []
            case commands.RespawnBot() if pawn:
                if life:
                    game.damage.kill(life, None)
                if not pawn.has_one_life:
                    self._spawn(pawn, command.start_location)
            case commands.ChangeTeam(team=0 | 1 as team) if pawn and game.mode.has_teams:
                if life and team != pawn.team:
                    game.damage.kill(life, None)
                pawn.team = team
                self.outbox.append(messages.TeamChanged(True, team))
            case _ if isinstance(command, _NOT_OBEYED):
                log_ignored(f"{command.__struct_config__.tag} on the bot port")
            case _ if life:
                obey(game, life, command)

    def _join(self, init: commands.Init) -> None:
        pawn = self._pawn = self._game.join(init.name or "RemoteBot", init.team, self.outbox)
        skill, accuracy = init.desired_skill or 0, init.desired_accuracy or 0
        pawn.skill = skill if 0 < skill <= 7 else 7
        pawn.accuracy = accuracy if 0 < accuracy <= 1 else 1
        pawn.leads_targets = bool(init.should_lead_target)
        self._settings = messages.Configured(f"{pawn.id}_CONFCH", pawn.id, name=pawn.name)
        wanted = commands.Configure(manual_spawn=init.manual_spawn)
        wanted.auto_trace, wanted.auto_pickup_off = init.auto_trace, init.auto_pickup_off
        self._configure(pawn, wanted)
        if init.auto_trace:
            self._rays.add_defaults_if_empty()
        self.outbox.append(messages.Inited(pawn.id))
        if pawn.spawns_itself or init.location or init.rotation:
            self._spawn(pawn, init.location)

    def _spawn(self, pawn: Pawn, position: Vector | None) -> None:
        """Spawns the pawn at `position`, or at a start for 0,0,0. With no room it does nothing."""
        with suppress(DefiladeError):
            if position and position != ORIGIN:
                self._game.space.check_spot(position)
            self._game.spawn(pawn, None if position == ORIGIN else position)

    def _configure(self, pawn: Pawn, wanted: commands.Configure) -> None:
        """Applies the bot's settings. A value out of range is ignored, not clamped."""
        settings = self._settings
        pawn.name = settings.name = wanted.name or settings.name
        if wanted.manual_spawn is not None:
            settings.manual_spawn, pawn.spawns_itself = wanted.manual_spawn, not wanted.manual_spawn
        if wanted.speed_multiplier and 0.1 <= wanted.speed_multiplier <= 2:
            settings.speed_multiplier = wanted.speed_multiplier
        if wanted.vision_time and 0.05 <= wanted.vision_time <= 2:
            settings.vision_time = wanted.vision_time
        if wanted.synchronous_off is not None:
            settings.synchronous_off = wanted.synchronous_off
        if wanted.sync_nav_points_off is not None:
            settings.sync_navpoints = not wanted.sync_nav_points_off
        if wanted.auto_trace is not None:
            settings.auto_trace = wanted.auto_trace
        if wanted.auto_pickup_off is not None:
            settings.auto_pickup_off = pawn.passes_pickups_by = wanted.auto_pickup_off
        if wanted.rotation_rate and any(wanted.rotation_rate):
            settings.rotation_rate = wanted.rotation_rate
            pawn.turn_rate = abs(wanted.rotation_rate.yaw) * math.tau / FULL_TURN
        self.outbox.append(replace(settings))
