"""When a stock bot dodges a shot, after Bot.ReceiveProjectileWarning and Bot.ReceiveWarning."""

import math

from defilade.arena.pawn import Life, Missile
from defilade.arena.stock.awareness import Awareness
from defilade.arena.stock.legs import Legs
from defilade.ut2004.game import Vector, cosine
from defilade.ut2004.vectors import dot, minus, moved

_IN_FRONT_COSINE = 0.7
_WIDE_MISS, _WIDE_MISS_IF_WEAK, _WEAK_DAMAGE = 255.0, 53.0, 40.0
_HITSCAN_WARNING_RANGE = 2000.0


class Evasion:
    def __init__(self, aware: Awareness, legs: Legs) -> None:
        self._aware, self._legs, self._life = aware, legs, aware.life
        self._clock, self._rng = aware.view.clock, aware.view.rng
        self._missile: Missile | None = None
        self.reacts_at = math.inf

    def on_projectile(self, missile: Missile) -> None:
        """Plans a dodge, if the bot has the time and the skill to see the shot coming."""
        skill, r = self._aware.skill.level, self._rng.random
        if self._aware.enemy is None or skill < 2 or not self._is_in_front(missile.position):
            return
        flight = math.dist(missile.position, self._life.body.position) / missile.speed
        if flight < 0.35 - 0.03 * skill or flight < 2 - (0.265 + 0.2 * r()) * skill:
            return
        delay = 0.35 - (0.025 if skill >= 7 else 0.02) * skill * (1 + r())
        reacts_at = self._clock.time + max(delay, flight - 0.65, 0.08)
        if reacts_at < self.reacts_at:
            self._missile, self.reacts_at = missile, reacts_at

    def on_near_miss(self, shooter: Life) -> None:
        aware, life, skill = self._aware, self._life, self._aware.skill.level
        if aware.enemy is None:
            aware.notice(shooter)
            return
        start = shooter.body.position
        is_near = math.dist(start, life.body.position) <= _HITSCAN_WARNING_RANGE
        can_react = skill >= 4 and (is_near or life.stopped_at is not None)
        chance = (0.2 * skill - 0.33) * skill / (skill + 4)
        if can_react and self._is_in_front(start) and self._rng.random() < chance:
            self._dodge_from(minus(life.body.position, start))

    def on_tick(self) -> None:
        if self._missile and self._clock.time >= self.reacts_at:
            missile, self._missile, self.reacts_at = self._missile, None, math.inf
            if self._is_a_danger(missile) and self._is_in_front(missile.position):
                self._dodge_from(missile.direction)

    def _is_a_danger(self, missile: Missile) -> bool:
        body = self._life.body
        flight = math.dist(missile.position, body.position) / missile.speed
        way = minus(moved(body.position, body.velocity, flight), missile.position)
        miss = math.hypot(*moved(way, missile.direction, -dot(way, missile.direction)))
        is_weak = missile.mode.damage <= _WEAK_DAMAGE
        return missile.range_left > 0 and miss <= (_WIDE_MISS_IF_WEAK if is_weak else _WIDE_MISS)

    def _is_in_front(self, point: Vector) -> bool:
        (x, y, _), yaw = minus(point, self._life.body.position), self._life.yaw
        return cosine((x, y, 0.0), (math.cos(yaw), math.sin(yaw), 0.0)) >= _IN_FRONT_COSINE

    def _dodge_from(self, shot: Vector) -> None:
        yaw = self._life.yaw
        drifts_right = shot[1] * math.cos(yaw) - shot[0] * math.sin(yaw) > 0
        self._aware.must_decide |= self._legs.dodge(-1 if drifts_right else 1)
