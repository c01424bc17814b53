"""The simulated game: its clock, its players and its score. It does no I/O."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from defilade.arena.missing_floors import as_played
from defilade.arena.pawn import Life, Pawn
from defilade.arena.ports.tracing import Tracer
from defilade.arena.rules.combat.combat import Combat
from defilade.arena.rules.combat.combat_log import CombatLog
from defilade.arena.rules.combat.damage import Damage
from defilade.arena.rules.combat.handling import pull_trigger, take_pending_weapon
from defilade.arena.rules.combat.weapons import STARTING_WEAPONS, TRANSLOCATOR
from defilade.arena.rules.contact import bump, land
from defilade.arena.rules.flags import new_flags, play_flags
from defilade.arena.rules.hazards import HazardRules
from defilade.arena.rules.modes import Mode
from defilade.arena.rules.pickups import Pickups
from defilade.arena.rules.sounds import Sounds
from defilade.arena.rules.spawning import Spawning
from defilade.arena.rules.state import ActorIds, Clock, Players
from defilade.arena.space import PlayingSpace
from defilade.arena.stock.paths import Paths
from defilade.arena.stock.roster import Roster
from defilade.arena.stock.server_view import ServerView
from defilade.base.errors import DefiladeError
from defilade.bridge.gamebots import messages
from defilade.bridge.gamebots.messages import NO_TEAM, Bare, Message
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import GAME_SECONDS_PER_REAL_SECOND, Vector

TICK_SECONDS = 0.05
USUAL_SKILL = 4.0
_SPAWN_RETRY_SECONDS = 1.0


class Limits(NamedTuple):
    """The score and the real minutes at which a match ends. 0 is no limit."""

    goal_score: int = 0
    minutes: float = 0.0


class Game:
    def __init__(
        self,
        world: TacticalMap,
        mode: Mode = Mode.TEAM,
        seed: int = 0,
        limits: Limits | None = None,
    ) -> None:
        world = as_played(world)
        self.world, self.mode, self.limits = world, mode, limits or Limits()
        self.rng = random.Random(seed)
        self.speed = 1.0
        self.difficulty = USUAL_SKILL
        """The skill of a stock bot that is added with none."""
        self.is_paused = self.bots_are_paused = self.is_over = False
        self.maps: Sequence[str] = (world.name,)
        self.next_map: str | None = None
        self.onlookers: list[list[Message]] = []
        """The outboxes of the control connections."""
        self._ticks = 0
        self._real_seconds_played = 0.0

        self._clock = clock = Clock()
        self._ids = ActorIds(world.graph)
        self._players = players = Players()
        self.pawns = players.pawns
        self.lives = players.lives
        self.team_scores = players.team_scores
        self.tally: Counter[str] = Counter()
        self.combat_log = CombatLog()
        self.space = PlayingSpace(world)
        self.flags = new_flags(world) if mode is Mode.CTF else []

        # A rule knows only what it is given here, and never the game itself.
        self.sounds = Sounds(clock, self.lives)
        self.pickups = Pickups(
            world, mode, clock, self._ids, self.sounds, self.tally, self.combat_log
        )
        self.damage = Damage(
            mode,
            world.hazards,
            clock,
            players,
            self.flags,
            self.pickups,
            self.sounds,
            self.tally,
            self.combat_log,
        )
        self.combat = Combat(
            world,
            self.space,
            clock,
            self.rng,
            self._ids,
            self.lives,
            self.sounds,
            self.damage,
            self.combat_log,
        )
        self._hazards = HazardRules(world, clock, self.lives, self.damage)
        self._spawning = Spawning(world.graph, self.space, self.rng, players, self.flags)

    @property
    def time(self) -> float:
        return self._clock.time

    @cached_property
    def tracer(self) -> Tracer:
        return Tracer(self.world)

    @cached_property
    def roster(self) -> Roster:
        """The stock bots. It is made only when the first joins, since most games have none."""
        parts = (self.world, self.mode, self.space, self._clock, self.rng, self._players)
        paths = Paths(self.world, self._clock)
        return Roster(ServerView(*parts, self.pickups, self.flags, self.damage, paths))

    @property
    def real_seconds_left(self) -> float:
        return (
            self.limits.minutes * 60 - self._real_seconds_played
            if self.limits.minutes
            else math.inf
        )

    @property
    def has_reached_a_limit(self) -> bool:
        return self.real_seconds_left <= 0 or 0 < self.limits.goal_score <= max(self._scores())

    def announce(self, *told: Message) -> None:
        """Sends messages to each bot that has joined, and to each ready control connection."""
        for outbox in (*(pawn.outbox for pawn in self.pawns), *self.onlookers):
            outbox += told

    def join(
        self, name: str, team: int | None, outbox: list[Message], kind: str = "ObservedRemoteBot"
    ) -> Pawn:
        """Adds a player and returns its pawn. A missing or bad team means team 0."""
        team = int(team == 1) if self.mode.has_teams else NO_TEAM
        pawn = Pawn(self._ids.new(kind), name, team, outbox)
        self.announce(messages.Joined(pawn.id, name))
        self.pawns.append(pawn)
        return pawn

    def add_stock_bot(
        self,
        name: str | None = None,
        team: int | None = None,
        skill: float | None = None,
        position: Vector | None = None,
        post: Vector | None = None,
    ) -> Pawn:
        """Adds one of the game's own bots, and spawns it. `position` is for its first life.

        With a `post` it defends that place, as it would its flag. No server can be told that.
        """
        pawn = self.join(name or f"Stock-{len(self.roster.bots) + 1}", team, [], "GBxBot")
        self.roster.enlist(pawn, self.difficulty if skill is None else skill, post)
        self.try_to_spawn(pawn, position)
        return pawn

    def leave(self, pawn: Pawn) -> None:
        self.pawns.remove(pawn)
        self._players.end_life(pawn)
        self.announce(messages.Left(pawn.id, pawn.name))

    def spawn(self, pawn: Pawn, position: Vector | None = None) -> Life:
        """Gives the pawn a new life. Raises DefiladeError if every player start is taken."""
        self._players.end_life(pawn)
        position = position or self._spawning.claim_start(pawn)
        if position is None:
            raise DefiladeError("no_room", "Somebody stands on every player start.")
        body = self.space.new_body(position)
        life = pawn.life = Life(pawn, body, STARTING_WEAPONS[-1], {})
        pawn.outbox.append(Bare("SPW"))
        for weapon in (*STARTING_WEAPONS, *([TRANSLOCATOR] if self.flags else [])):
            self.pickups.grant_starting_weapon(life, weapon)
        take_pending_weapon(life)
        if pawn.controller:
            pawn.controller.on_spawn(life)
        self.lives.append(life)
        self.sounds.make_noise(life, body.position, 1.0)
        return life

    def restart(self) -> None:
        self.announce(messages.Restarted(started=True))
        for pawn in self.pawns:
            if pawn.life:
                self.damage.kill(pawn.life, None, "Engine.DamageType")
            self.try_to_spawn(pawn)
            pawn.score = pawn.deaths = 0
        self._real_seconds_played = 0.0
        self.team_scores[:] = [0, 0]
        self.pickups.restart()
        self.combat.missiles.clear()
        for flag in self.flags:
            flag.go_home()
        self.announce(messages.Restarted(finished=True))

    def finish(self) -> None:
        self.is_over = True
        for pawn in self.pawns:
            pawn.outbox.append(Bare("FIN"))

    def tick(self) -> None:
        if self.is_paused or self.is_over:
            return
        self._ticks += 1
        self._real_seconds_played += TICK_SECONDS / GAME_SECONDS_PER_REAL_SECOND / self.speed
        self._clock.time = self._ticks * TICK_SECONDS
        for lift in self.space.machinery.lifts if self.space.machinery else ():
            lift.advance(TICK_SECONDS, [life.body.position for life in self.lives])
        for pawn in () if self.bots_are_paused else self.pawns:
            if pawn.life:
                self._live(pawn.life)
            elif pawn.spawns_itself and self.time >= pawn.next_spawn_try:
                self.try_to_spawn(pawn)
        self._hazards.apply()
        self.pickups.expire()
        if self.combat.missiles:
            self.combat.advance_missiles(TICK_SECONDS)
        if self.flags:
            moves = play_flags(
                self.flags, self._players, self.world.hazards, self.sounds, self.time
            )
            if self.combat_log.is_kept:
                self.combat_log.entries += moves
            if any(pawn.controller for pawn in self.pawns):
                self.roster.review_roles(self.real_seconds_left)
        # A tie at the time limit goes to sudden death, if anyone is there to break it.
        if (
            any(self.limits)
            and self.has_reached_a_limit
            and (self._scores().count(max(self._scores())) == 1 or not self.pawns)
        ):
            self.finish()

    def try_to_spawn(self, pawn: Pawn, position: Vector | None = None) -> None:
        """Spawns the pawn, or else has it try again soon."""
        try:
            if position:
                self.space.check_spot(position)
            self.spawn(pawn, position)
        except DefiladeError:
            pawn.next_spawn_try = self.time + _SPAWN_RETRY_SECONDS

    def _live(self, life: Life) -> None:
        body = life.body
        if life.pawn.controller:
            life.pawn.controller.on_tick()
            if not life.is_alive:
                return
        if life.runs_on:
            x, y, z = body.position
            body.run_to([(x + 200 * math.cos(life.yaw), y + 200 * math.sin(life.yaw), z)])
        life.last_velocity = body.velocity
        body.advance(TICK_SECONDS, [other.body for other in self.lives])
        if body.bumped:
            bump(life, next(other for other in self.lives if other.body is body.bumped), self.time)
        life.turn(TICK_SECONDS)
        if not life.pawn.passes_pickups_by:
            self.pickups.collect(life)
        if life.trigger or life.pending_weapon:
            self.combat.handle_weapon(life)
        if speed := body.landing_speed:
            body.landing_speed = 0.0
            land(life, speed, self.damage, self.sounds)

    def _scores(self) -> list[int]:
        return self.team_scores if self.mode.has_teams else [p.score for p in self.pawns] or [0]


def warm_up(world: TacticalMap) -> None:
    game = Game(world)
    life = game.spawn(game.join("", 0, []))
    pull_trigger(life, False, game.time)
    life.body.is_crouched = True
    game.tick()
    game.space.sees_spot(life, life.body.position)
    game.space.sees(life, life)
    world.locate(life.body.position)
