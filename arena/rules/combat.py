"""Aiming, shots and projectiles."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from arena.pawn import Life
from arena.rules.weapons import MODES, MOST_SPEED, MOST_SPREAD, SWITCH_SECONDS, FireMode, class_of
from bridge.gamebots.messages import Noise, WeaponChanged, WeaponPutAway
from bridge.gamebots.values import FULL_TURN
from planner.game import BODY_HALF_HEIGHT, BODY_RADIUS, EYE_ABOVE_CENTER, Vector
from planner.items import weapon_of

if TYPE_CHECKING:
    from arena.game import Game

_WIDEST_SHOT = math.radians(45)
_HEARD_WITHIN = 2000.0
_CROUCHED_TOP = 14.0
_HEAD_ABOVE = 32.0
_PAST_THE_AIM = 300.0  # With no geometry, where a missed projectile is taken to meet a wall.


@dataclass(eq=False, slots=True)
class Missile:
    id: str
    shooter: Life
    weapon: str
    mode: FireMode
    position: Vector
    direction: Vector
    speed: float
    range_left: float
    point: int
    """The sight point that it was fired from."""


class Combat:
    def __init__(self, game: "Game") -> None:
        self._game = game
        self.missiles: list[Missile] = []

    def switch(self, life: Life, weapon: str) -> None:
        life.trigger = 0
        if weapon != life.weapon:
            old = life.weapon
            life.pawn.outbox.append(WeaponPutAway(life.weapons[old], life.ammo[old], class_of(old)))
            life.weapon, life.is_switching = weapon, True
            life.ready_at = self._game.time + SWITCH_SECONDS

    def switch_to_best(self, life: Life) -> None:
        loaded = (w for w in life.weapons if life.ammo[w] >= MODES[w][0].ammo)
        self.switch(life, max(loaded, key=lambda weapon: weapon_of(weapon).strength))

    def pull_trigger(self, life: Life, is_alternate: bool) -> None:
        if life.trigger != 1 + is_alternate:
            life.trigger, life.burst = 1 + is_alternate, 0
            life.ready_at = max(life.ready_at, self._game.time + _mode(life).warm_up)

    def handle_weapon(self, life: Life) -> None:
        now = self._game.time
        if life.is_switching and now >= life.ready_at:
            life.is_switching, weapon = False, life.weapon
            life.pawn.outbox.append(
                WeaponChanged(life.weapons[weapon], life.ammo[weapon], 0, class_of(weapon))
            )
        while life.trigger and now >= life.ready_at and life.pawn.life is life:
            mode = _mode(life)
            if life.ammo[life.weapon] < mode.ammo:
                self.switch_to_best(life)
                return
            life.ammo[life.weapon] -= mode.ammo
            life.ready_at = max(life.ready_at, now - 0.05) + mode.interval
            self._fire(life, mode)
            life.burst += 1

    def advance_missiles(self, seconds: float) -> None:
        flying, self.missiles = self.missiles, []
        for missile in flying:
            mode, (x, y, z), (dx, dy, dz) = missile.mode, missile.position, missile.direction
            missile.speed = min(missile.speed + mode.acceleration * seconds, MOST_SPEED)
            way = min(missile.speed * seconds, missile.range_left)
            victim, way, _ = self._first_in_line(
                missile.shooter, missile.position, missile.direction, way, missile.point
            )
            missile.position = (x + dx * way, y + dy * way, z + dz * way)
            missile.range_left -= way
            if victim:
                self._game.hurt(victim, mode.damage, missile.shooter, missile.weapon)
            if not victim and missile.range_left > 0:
                self.missiles.append(missile)
            elif mode.splash:
                self._splash(missile, victim)

    def _fire(self, life: Life, mode: FireMode) -> None:
        game, (x, y, z) = self._game, life.body.position
        eye = (x, y, z + (_CROUCHED_TOP if life.is_crouched else EYE_ABOVE_CENTER))
        yaw, pitch, gap = self._aim(life, mode, eye)
        spread = min(mode.spread + mode.bloom * life.burst, MOST_SPREAD)
        point = 0 if game.world.geometry else life.body.sight_point
        game.sound(
            Noise, life.pawn.id, class_of(life.weapon), life.body.position, _HEARD_WITHIN, life
        )
        for _ in range(mode.shots):
            direction = self._scatter(yaw, pitch, spread)
            reach = game.space.clear_distance(eye, direction, mode.range)
            if mode.speed:
                if not game.world.geometry:
                    reach = min(reach, gap + (0 if mode.splash else _PAST_THE_AIM))
                name = game.new_id(f"{life.weapon}ProID")
                self.missiles.append(
                    Missile(name, life, life.weapon, mode, eye, direction, mode.speed, reach, point)
                )
                continue
            victim, _, height = self._first_in_line(life, eye, direction, reach, point)
            if victim:
                is_head = mode.head_bonus and height > _HEAD_ABOVE
                game.hurt(victim, mode.damage * (1 + is_head), life, life.weapon)

    def _aim(self, life: Life, mode: FireMode, eye: Vector) -> tuple[float, float, float]:
        """The shot's yaw and pitch, and how far off it was aimed."""
        target, motion = life.aim, 1.0
        if isinstance(target, Life):
            if target.pawn.life is target and self._game.space.sees(life, target):
                x, y, z = target.body.position
                flight = (
                    math.dist(eye, (x, y, z)) / mode.speed
                    if mode.speed and life.pawn.leads_targets
                    else 0
                )
                vx, vy, _ = target.body.velocity
                life.last_aim = (x + vx * flight, y + vy * flight, z - (30 if mode.splash else 0))
                motion = _motion_factor(life, target)
            target = life.last_aim
        if target is None:
            return life.yaw, life.pitch, mode.range
        x, y, z = target[0] - eye[0], target[1] - eye[1], target[2] - eye[2]
        dice = self._game.dice
        error = (
            mode.aim_error * motion * (3.3 - 0.38 * (min(8, life.pawn.skill) + dice.random() / 2))
        )
        yaw = math.atan2(y, x) + dice.uniform(-error, error) * math.tau / FULL_TURN
        aside = (yaw - life.yaw + math.pi) % math.tau - math.pi
        yaw = life.yaw + min(max(aside, -_WIDEST_SHOT), _WIDEST_SHOT)
        return yaw, math.atan2(z, math.hypot(x, y)), math.hypot(x, y, z)

    def _scatter(self, yaw: float, pitch: float, spread: float) -> Vector:
        if spread:
            dice = self._game.dice
            size, up, around = spread * dice.random(), dice.uniform(-1, 1), dice.random() * math.tau
            yaw, pitch = yaw + size * math.sqrt(1 - up * up) * math.cos(around), pitch + size * up
        return math.cos(pitch) * math.cos(yaw), math.cos(pitch) * math.sin(yaw), math.sin(pitch)

    def _first_in_line(
        self, shooter: Life, start: Vector, direction: Vector, reach: float, point: int
    ) -> tuple[Life | None, float, float]:
        """Whom a line meets first, how far along, and how high above that pawn's centre."""
        game, found, height = self._game, None, 0.0
        (dx, dy, dz), (from_x, from_y, _) = direction, start
        flat = dx * dx + dy * dy or 1e-9
        for life in game.lives:
            x, y, z = life.body.position
            x, y = x - from_x, y - from_y
            along = (x * dx + y * dy) / flat
            if not 0 <= along <= reach + BODY_RADIUS or life is shooter:
                continue
            above = start[2] + dz * along - z
            top = _CROUCHED_TOP if life.is_crouched else BODY_HALF_HEIGHT
            if (
                (x - dx * along) ** 2 + (y - dy * along) ** 2 <= BODY_RADIUS**2
                and -BODY_HALF_HEIGHT <= above <= top
                and (game.world.geometry or game.world.sight.sees(point, life.body.sight_point))
            ):
                found, reach, height = life, max(min(along - BODY_RADIUS, reach), 0.0), above
        return found, reach, height

    def _splash(self, missile: Missile, struck: Life | None) -> None:
        mode = missile.mode
        for life in list(self._game.lives):
            share = (
                1
                - max(math.dist(missile.position, life.body.position) - BODY_RADIUS, 0)
                / mode.splash
            )
            if (
                share > 0
                and life is not struck
                and self._game.space.sees_spot(life, missile.position)
            ):
                self._game.hurt(life, mode.damage * share, missile.shooter, missile.weapon)


def _mode(life: Life) -> FireMode:
    return MODES[life.weapon][-1 if life.trigger == 2 else 0]


def _motion_factor(life: Life, target: Life) -> float:
    """From 1 to 5 as the target crosses the shooter's view, and less for one that stands still."""
    own, other = life.body, target.body
    x, y = other.position[0] - own.position[0], other.position[1] - own.position[1]
    later_x = x + 1.2 * other.velocity[0] - own.velocity[0]
    later_y = y + 1.2 * other.velocity[1] - own.velocity[1]
    factor = min(12 - 11 * math.cos(math.atan2(y, x) - math.atan2(later_y, later_x)), 5.0)
    return factor if any(other.velocity) else factor * (0.2 + 0.1 * (8 - min(life.pawn.skill, 8)))
