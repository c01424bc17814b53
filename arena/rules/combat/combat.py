"""Shots and projectiles."""

import math
from dataclasses import dataclass, field
from random import Random

from defilade.arena.pawn import Life, Missile
from defilade.arena.rules.combat.aim import Aim, Shooter, Target, scatter, take_aim
from defilade.arena.rules.combat.combat_log import Beam, Burst, CombatLog
from defilade.arena.rules.combat.damage import Damage
from defilade.arena.rules.combat.handling import due_shots, take_pending_weapon
from defilade.arena.rules.combat.weapons import MODES, MOST_SPEED, FireMode
from defilade.arena.rules.sounds import Sounds
from defilade.arena.rules.state import ActorIds, Clock
from defilade.arena.space import PlayingSpace
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import BODY_HALF_HEIGHT, BODY_RADIUS, Vector
from defilade.ut2004.vectors import moved

_PAIN_SECONDS = 0.2
_MELEE_UPTHRUST = 0.5
_HEAD_ABOVE = 32.0
_PAST_THE_AIM = 300.0  # With no geometry, where a missed projectile is taken to meet a wall.


@dataclass(eq=False)
class Combat:
    _world: TacticalMap
    _space: PlayingSpace
    _clock: Clock
    _rng: Random
    _ids: ActorIds
    _lives: list[Life]
    _sounds: Sounds
    _damage: Damage
    _combat_log: CombatLog
    missiles: list[Missile] = field(default_factory=list)

    def handle_weapon(self, life: Life) -> None:
        now = self._clock.time
        if life.pending_weapon and now >= life.changes_at:
            take_pending_weapon(life)
        for mode in due_shots(life, now):
            self._fire(life, mode)

    def advance_missiles(self, seconds: float) -> None:
        flying, self.missiles = self.missiles, []
        for missile in flying:
            mode = missile.mode
            missile.speed = min(missile.speed + mode.acceleration * seconds, MOST_SPEED)
            way = min(missile.speed * seconds, missile.range_left)
            victim, way, _ = self._first_in_line(
                missile.shooter, missile.position, missile.direction, way, missile.point
            )
            missile.position = moved(missile.position, missile.direction, way)
            missile.range_left -= way
            missile.flight_seconds += way / missile.speed
            if not victim and missile.range_left > 0:
                self.missiles.append(missile)
                continue
            missile.range_left = 0.0
            if mode.splash:
                self._splash(missile, victim)
            elif victim:
                damage = mode.damage_after(missile.flight_seconds)
                impulse = _impulse(mode, missile.direction)
                self._damage.hurt(victim, damage, missile.shooter, missile.weapon, impulse)

    def _fire(self, life: Life, mode: FireMode) -> None:
        eye = life.eye
        aim = self._aim(life, mode)
        point = 0 if self._world.geometry else life.body.sight_point
        life.protected_until = -math.inf
        if mode.shots:
            self._sounds.play_shot(life, mode)
        for _ in range(mode.shots):
            direction = scatter(aim, mode, life.burst, self._rng)
            reach = self._space.clear_distance(eye, direction, mode.range)
            if mode.speed:
                if not self._world.geometry:
                    reach = min(reach, aim.distance + (0 if mode.splash else _PAST_THE_AIM))
                name = self._ids.new(f"{mode.projectile.partition('.')[2]}ProID")
                self.missiles.append(
                    Missile(name, life, life.weapon, mode, eye, direction, mode.speed, reach, point)
                )
                continue
            victim, reach, height = self._first_in_line(life, eye, direction, reach, point)
            if self._combat_log.is_kept:
                reach = reach if self._world.geometry else min(reach, aim.distance + _PAST_THE_AIM)
                self._combat_log.entries.append(Beam(life.pawn, eye, moved(eye, direction, reach)))
            if victim:
                is_head = mode.is_sniping and height > _HEAD_ABOVE
                damage = mode.damage * (1 + is_head)
                self._damage.hurt(victim, damage, life, life.weapon, _impulse(mode, direction))
        self._warn_target(life, mode)

    def _warn_target(self, life: Life, mode: FireMode) -> None:
        """Gives a stock bot its chance to dodge a shot that was aimed at it."""
        target = life.aim
        if not (isinstance(target, Life) and target.is_alive and target.pawn.controller):
            return
        if mode.speed:
            target.pawn.controller.on_projectile(self.missiles[-1])
        elif mode.warning_chance and self._rng.random() < mode.warning_chance:
            target.pawn.controller.on_near_miss(life)

    def _aim(self, life: Life, mode: FireMode) -> Aim:
        body, pawn, now = life.body, life.pawn, self._clock.time
        shooter = Shooter(
            position=life.center,
            eye=life.eye,
            velocity=body.velocity,
            yaw=life.yaw,
            skill=pawn.skill,
            accuracy=pawn.accuracy,
            leads_targets=pawn.leads_targets,
            is_airborne=not body.is_on_ground,
            is_in_pain=now - life.hurt_at < _PAIN_SECONDS,
            seconds_on_target=now - life.acquired_at,
            seconds_stopped=None if life.stopped_at is None else now - life.stopped_at,
        )
        return take_aim(shooter, _target_of(life, mode), mode, self._space, self._rng)

    def _first_in_line(
        self, shooter: Life, start: Vector, direction: Vector, reach: float, point: int
    ) -> tuple[Life | None, float, float]:
        """Returns the first pawn on a line, its distance, and the line's height above it."""
        found, height = None, 0.0
        (dx, dy, dz), (from_x, from_y, _) = direction, start
        flat = dx * dx + dy * dy or 1e-9
        for life in self._lives:
            x, y, z = life.body.position
            x, y = x - from_x, y - from_y
            along = (x * dx + y * dy) / flat
            if not 0 <= along <= reach + BODY_RADIUS or life is shooter:
                continue
            above = start[2] + dz * along - z
            top = 2 * life.half_height - BODY_HALF_HEIGHT
            if (
                (x - dx * along) ** 2 + (y - dy * along) ** 2 <= BODY_RADIUS**2
                and -BODY_HALF_HEIGHT <= above <= top
                and (self._world.geometry or self._world.sight.sees(point, life.body.sight_point))
            ):
                found, reach, height = life, max(min(along - BODY_RADIUS, reach), 0.0), above
        return found, reach, height

    def _splash(self, missile: Missile, struck: Life | None) -> None:
        """Hurts and pushes each pawn in range, by distance. So does HurtRadius, even on a hit."""
        mode = missile.mode
        burst = missile.position
        if self._combat_log.is_kept:
            self._combat_log.entries.append(Burst(burst, mode.splash))
        self._sounds.make_noise(missile.shooter, burst, 1.0)
        for life in list(self._lives):
            center = life.center
            distance = max(math.dist(burst, center), 1.0)
            share = 1 - max(distance - BODY_RADIUS, 0) / mode.splash
            if share > 0 and (life is struck or self._space.sees_spot(life, burst)):
                push = mode.knock_back * share / distance
                x, y, z = (push * (to - at) for to, at in zip(center, burst, strict=True))
                self._damage.hurt(
                    life, mode.damage * share, missile.shooter, missile.weapon, (x, y, z)
                )


def _target_of(life: Life, mode: FireMode) -> Target:
    """Returns what the pawn aims at. The server keeps aiming at a target that is out of sight."""
    aim = life.aim
    if aim is None:
        return Target(moved(life.eye, life.facing, mode.range))
    if not isinstance(aim, Life):
        return Target(aim)
    if not aim.is_alive:
        return Target(aim.center)
    return Target(
        position=aim.center,
        half_height=aim.half_height,
        radius=BODY_RADIUS,
        velocity=aim.body.velocity,
        yaw=aim.yaw,
        is_airborne=not aim.body.is_on_ground,
        is_swerving=aim.is_swerving,
        has_melee_weapon=MODES[aim.weapon][0].is_melee,
    )


def _impulse(mode: FireMode, direction: Vector) -> Vector:
    x, y, z = direction
    if mode.is_melee:
        z += _MELEE_UPTHRUST
    return x * mode.knock_back, y * mode.knock_back, z * mode.knock_back
