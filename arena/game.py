"""The simulated game: its clock, its players and its score. It does no I/O."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from arena.missing_floors import as_played
from arena.pawn import Life, Pawn
from arena.ports.tracing import Tracer
from arena.rules.combat import Combat
from arena.rules.damage_types import armor_stops, is_caused_by_world
from arena.rules.flags import new_flags, play_flags
from arena.rules.hazards import HazardRules
from arena.rules.knock_back import knock_back
from arena.rules.modes import Mode
from arena.rules.pickups import Pickups
from arena.rules.sounds import Sounds
from arena.rules.spawning import Spawning
from arena.rules.weapons import STARTING_WEAPONS
from arena.space import Space
from bridge.gamebots import messages
from bridge.gamebots.messages import NO_TEAM, Bare, Message
from planner.errors import DefiladeError
from planner.game import GAME_SECONDS_PER_REAL_SECOND, Vector
from planner.maps.tactical_map import TacticalMap

TICK_SECONDS = 0.05
_SAFE_LANDING_SPEED = 1320.0
_SPAWN_RETRY_SECONDS = 1.0
_NO_IMPULSE = (0.0, 0.0, 0.0)


class Limits(NamedTuple):
    """0 is none. Minutes are real ones, as on the match clock."""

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
        self.dice = random.Random(seed)
        self.time = self._real_seconds_played = 0.0
        self.speed = 1.0
        self.is_paused = self.bots_are_paused = self.is_over = False
        self.maps: Sequence[str] = (world.name,)
        self.next_map: str | None = None
        self.pawns: list[Pawn] = []
        self.lives: list[Life] = []
        self.onlookers: list[list[Message]] = []
        """The control connections' outboxes."""
        self.team_scores = [0, 0]
        self.tally: Counter[str] = Counter()
        self.space, self.pickups, self.combat = Space(world), Pickups(self), Combat(self)
        self.flags = new_flags(world) if mode is Mode.CTF else []
        self.sounds = Sounds(self)
        self.hazards = HazardRules(self)
        self._spawning = Spawning(self)
        self._serial = self._ticks = 0

    @cached_property
    def tracer(self) -> Tracer:
        return Tracer(self.world)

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

    def new_id(self, stem: str) -> str:
        self._serial += 1
        return self.world.graph.full_id(f"{stem}{self._serial}")

    def announce(self, *news: Message) -> None:
        """Tell each bot that has joined, dead or alive, and each ready control connection."""
        for outbox in (*(pawn.outbox for pawn in self.pawns), *self.onlookers):
            outbox += news

    def join(self, name: str, team: int | None, outbox: list[Message]) -> Pawn:
        """A missing or bad team gives the first, with no balancing."""
        team = int(team == 1) if self.mode.has_teams else NO_TEAM
        pawn = Pawn(self.new_id("ObservedRemoteBot"), name, team, outbox)
        self.announce(messages.Joined(pawn.id, name))
        self.pawns.append(pawn)
        return pawn

    def leave(self, pawn: Pawn) -> None:
        self.pawns.remove(pawn)
        self._end_life(pawn)
        self.announce(messages.Left(pawn.id, pawn.name))

    def spawn(self, pawn: Pawn, position: Vector | None = None) -> Life:
        """Its new life. Raises DefiladeError if it needs a player start and all are taken."""
        self._end_life(pawn)
        position = position or self._spawning.claim_start(pawn)
        if position is None:
            raise DefiladeError("no_room", "Somebody stands on every player start.")
        body = self.space.new_body(position)
        life = pawn.life = Life(pawn, body, STARTING_WEAPONS[-1], {})
        self.lives.append(life)
        pawn.outbox.append(Bare("SPW"))
        for weapon in STARTING_WEAPONS:
            self.pickups.grant_starting_weapon(life, weapon)
        life.is_switching = True
        self.combat.handle_weapon(life)
        return life

    def restart(self) -> None:
        self.announce(messages.Restarted(started=True))
        for pawn in self.pawns:
            if pawn.life:
                self.kill(pawn.life, None, "Engine.DamageType")
            self._try_to_spawn(pawn)
            pawn.score = pawn.deaths = 0
        self._real_seconds_played, self.team_scores = 0.0, [0, 0]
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
        self.time = self._ticks * TICK_SECONDS
        for lift in self.space.machinery.lifts if self.space.machinery else ():
            lift.advance(TICK_SECONDS, [life.body.position for life in self.lives])
        for pawn in () if self.bots_are_paused else self.pawns:
            if pawn.life:
                self._live(pawn.life)
            elif pawn.spawns_itself and self.time >= pawn.next_spawn_try:
                self._try_to_spawn(pawn)
        self.hazards.apply()
        self.pickups.expire()
        if self.combat.missiles:
            self.combat.advance_missiles(TICK_SECONDS)
        if self.flags:
            play_flags(self)
        # A tie at the time limit goes to sudden death, if anyone is there to break it.
        if (
            any(self.limits)
            and self.has_reached_a_limit
            and (self._scores().count(max(self._scores())) == 1 or not self.pawns)
        ):
            self.finish()

    def hurt(
        self,
        victim: Life,
        damage: float,
        attacker: Life | None,
        cause: str,
        impulse: Vector = _NO_IMPULSE,
    ) -> None:
        """A team-mate's hit does no damage, but it still pushes and is still reported.

        `cause` is the attacker's weapon, or with no attacker a damage type's class.
        """
        pawn = victim.pawn
        if pawn.life is not victim:
            return
        if (attacker and attacker.pawn.is_teammate_of(pawn)) or self.hazards.protects(victim):
            damage = 0
        if attacker and attacker.double_damage_until > self.time:
            damage *= 2
        kind = f"XWeapons.DamType{cause}" if attacker else cause
        lost = victim.vitals.absorb(damage) if armor_stops(kind) else victim.vitals.lose(damage)
        told = messages.Damaged(lost, kind, caused_by_world=is_caused_by_world(kind))
        if attacker:
            victim.last_attacker = attacker.pawn if attacker is not victim else victim.last_attacker
            told.instigator = (
                attacker.pawn.id if victim.has_in_cone(attacker.body.position, math.inf) else None
            )
            attacker.pawn.outbox.append(messages.Hit(pawn.id, lost, kind, cause))
        pawn.outbox.append(told)
        if victim.vitals.health <= 0:
            pusher = victim.last_attacker if told.caused_by_world else None
            self.kill(victim, attacker.pawn if attacker else pusher, kind)
            return
        if any(impulse):
            victim.body.push(knock_back(victim, attacker, impulse))
        if lost:
            victim.hurt_at = self.time
            self.sounds.play_pain(victim)

    def kill(self, victim: Life, killer: Pawn | None, kind: str = "Engine.Suicided") -> None:
        pawn, killer_id = victim.pawn, killer.id if killer else None
        self._score_kill(victim, killer)
        pawn.deaths += 1
        self.tally["deaths"] += 1
        self.pickups.drop_weapon(victim)
        self._end_life(pawn)
        pawn.outbox.append(messages.Died(killer_id, kind))
        for other in self.pawns:
            if other is not pawn:
                other.outbox.append(messages.Killed(pawn.id, pawn.id, killer_id))

    def _score_kill(self, victim: Life, killer: Pawn | None) -> None:
        pawn = victim.pawn
        if killer and killer.is_teammate_of(pawn):  # It was pushed to its death.
            killer.score -= self.mode is Mode.CTF
            return
        credited, points = (killer, 1) if killer and killer is not pawn else (pawn, -1)
        carries_flag = any(flag.holder is victim for flag in self.flags)
        credited.score += points + 2 * (carries_flag and points > 0)
        if self.mode is Mode.TEAM:
            self.team_scores[credited.team] += points

    def _try_to_spawn(self, pawn: Pawn) -> None:
        try:
            self.spawn(pawn)
        except DefiladeError:
            pawn.next_spawn_try = self.time + _SPAWN_RETRY_SECONDS

    def _live(self, life: Life) -> None:
        body = life.body
        if life.runs_on:
            x, y, z = body.position
            body.run_to([(x + 200 * math.cos(life.yaw), y + 200 * math.sin(life.yaw), z)])
        life.last_velocity = body.velocity
        body.advance(TICK_SECONDS)
        life.turn(TICK_SECONDS)
        self.pickups.collect(life)
        if life.trigger or life.is_switching:
            self.combat.handle_weapon(life)
        if speed := body.landing_speed:
            body.landing_speed = 0.0
            life.pawn.outbox.append(messages.Landed())
            if speed > _SAFE_LANDING_SPEED:
                self.hurt(
                    life, min(100 * (speed / _SAFE_LANDING_SPEED - 1), 1000), None, "Engine.Fell"
                )
            life.last_attacker = None
            if life.pawn.life is life:
                self.sounds.play_landing(life)

    def _scores(self) -> list[int]:
        return self.team_scores if self.mode.has_teams else [p.score for p in self.pawns] or [0]

    def _end_life(self, pawn: Pawn) -> None:
        if pawn.life:
            self.lives.remove(pawn.life)
            pawn.life = None
