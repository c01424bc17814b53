"""When a stock bot pulls its trigger, how long it holds it, and which weapon it draws."""

import math

from defilade.arena.pawn import Life
from defilade.arena.rules.combat import handling
from defilade.arena.rules.combat.weapons import MODES
from defilade.arena.stock import armory
from defilade.arena.stock.awareness import Awareness
from defilade.arena.stock.tactics import Activity
from defilade.ut2004.game import BODY_RADIUS, between, cosine, share_along

_FACING_COSINE = 0.93
_RETRY_SECONDS = 0.1
_SUSTAINED_FIRE = 0.99
"""A mode with a lower chance of firing again stops once its target's last place is hidden too."""
_ROUNDING = 1e-6


class Gun:
    def __init__(self, aware: Awareness) -> None:
        self._aware, self._life, self._view = aware, aware.life, aware.view
        self._next_beat = aware.view.clock.time + aware.skill.firing_period
        self._shots_counted = 0

    @property
    def is_facing_enemy(self) -> bool:
        life, enemy = self._life, self._aware.enemy
        if enemy is None:
            return False
        (x, y, _), (to_x, to_y, _) = life.body.position, enemy.body.position
        facing = (math.cos(life.yaw), math.sin(life.yaw), 0.0)
        return cosine(facing, (to_x - x, to_y - y, 0.0)) >= _FACING_COSINE

    def on_tick(self) -> None:
        if self._life.trigger:
            self._keep_firing()
        if self._view.clock.time >= self._next_beat - _ROUNDING:
            self.fire_on_the_beat()

    def fire_on_the_beat(self) -> None:
        """Fires if it can. The next beat of the timer is a period later, or else very soon."""
        aware = self._aware
        needs_no_retry = aware.enemy is None or self._life.trigger or self.fire()
        wait = aware.skill.firing_period if needs_no_retry else _RETRY_SECONDS
        self._next_beat = self._view.clock.time + wait

    def fire(self) -> bool:
        """Begins a burst at the enemy, and returns whether it could."""
        life, enemy, now = self._life, self._aware.enemy, self._view.clock.time
        is_changing = life.pending_weapon or now < life.changes_at + handling.BRING_UP_SECONDS
        if enemy is None or life.focus is None or is_changing or not self._can_attack(enemy):
            return False
        distance = math.dist(life.body.position, enemy.body.position)
        life.aim, self._shots_counted = enemy, 0
        is_alternate = armory.wants_alternate_fire(life.weapon, distance, self._view.rng)
        handling.pull_trigger(life, is_alternate, now)
        return bool(life.trigger)

    def stop(self) -> None:
        handling.release_trigger(self._life, self._view.clock.time)

    def choose_weapon(self) -> None:
        aware, life, rng = self._aware, self._life, self._view.rng
        facts = {
            "sees_enemy": aware.sees_enemy,
            "is_retreating": aware.activity is Activity.RETREAT,
        }
        fight = armory.engagement_of(life, aware.enemy, rng, **facts) if aware.enemy else None
        ratings = armory.rate_carried(life, fight, rng)
        best = max(ratings, key=ratings.__getitem__)
        aware.weapon_rating = armory.rating(best, fight)
        if best != (life.pending_weapon or life.weapon):
            handling.change_weapon(life, best, self._view.clock.time)

    def _keep_firing(self) -> None:
        """Goes on by chance after each shot. That needs neither sight nor facing."""
        aware, life, mode = self._aware, self._life, handling.mode_of(self._life)
        has_fired, self._shots_counted = life.burst > self._shots_counted, life.burst
        is_spent = has_fired and self._view.rng.random() >= mode.refire_chance
        is_sustained = mode.refire_chance >= _SUSTAINED_FIRE
        if is_spent or aware.enemy is None or life.focus is None:
            self.stop()
        elif aware.sees_enemy:
            life.aim = aware.enemy
        elif is_sustained or self._view.space.sees_spot(life, aware.last_seen):
            life.aim = aware.last_seen
        else:
            self.stop()

    def _can_attack(self, enemy: Life) -> bool:
        life, modes = self._life, MODES[self._life.weapon]
        here, there = life.center, enemy.center
        if not (modes[0].is_melee or self.is_facing_enemy):
            return False
        if math.dist(here, there) > max(mode.range for mode in modes):
            return False
        mates = (o.center for o in self._view.players.lives if o.pawn.is_teammate_of(life.pawn))
        return self._aware.check_sight() and not any(
            math.dist(mate, between(here, there, share_along(here, there, mate))) < BODY_RADIUS
            for mate in mates
        )
