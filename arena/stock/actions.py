"""What a stock bot does between two decisions. Each action is a generator that yields a tick."""

import math
from collections.abc import Callable, Iterator

from defilade.arena.pawn import Life
from defilade.arena.rules.combat.weapons import MODES
from defilade.arena.stock.awareness import Awareness
from defilade.arena.stock.gun import Gun
from defilade.arena.stock.legs import Legs
from defilade.arena.stock.tactics import (
    Activity,
    Fight,
    faces_enemy_on_the_move,
    strafe_directions,
)
from defilade.ut2004.game import (
    BODY_RADIUS,
    JUMP_SPEED,
    RUN_SPEED,
    Vector,
    cosine,
    flat_distance,
)
from defilade.ut2004.vectors import minus

Action = Iterator[None]

_LEAST_STRAFE = 200.0
_PAST_THE_SPOT = 4 * BODY_RADIUS
_STAKE_OUT_RANGE = (200.0, 2000.0)
_CHARGE_SECONDS = 1.0
_LONGEST_TURN_SECONDS = 1.5
_ARRIVED = 20.0


class Actions:
    def __init__(self, aware: Awareness, legs: Legs, gun: Gun) -> None:
        self._aware, self._legs, self._gun = aware, legs, gun
        self._life, self._skill, self._view = aware.life, aware.skill, aware.view
        self._r = aware.view.rng.random
        self._side = 1
        self.was_boxed_in = False
        """Whether its last strafe had a wall or a drop on both sides."""

    def wait(self, seconds: float) -> Action:
        self._legs.stop()
        self._life.focus = self._aware.enemy if self._aware.sees_enemy else None
        yield from self._sleep(seconds)

    def run_to_next_waypoint(self) -> Action:
        """Runs to the next waypoint of the path that the bot is on."""
        aware, life = self._aware, self._life
        faces_enemy = self._chooses_to_face_enemy()
        if not faces_enemy:
            self._legs.dodge_along_leg()
        ends_at = self._view.clock.time + _CHARGE_SECONDS
        while self._legs.run():
            life.focus = self._enemy_focus() if faces_enemy else None
            if aware.activity is Activity.HUNT and aware.enemy and aware.sees_enemy:
                aware.must_decide |= aware.faces(aware.enemy)
            elif aware.activity is Activity.CHARGE:  # The enemy has moved on since the bot set off.
                aware.must_decide |= not aware.sees_enemy or self._view.clock.time > ends_at
            yield

    def stand_and_shoot(self, enemy: Life) -> Action:
        life, gun, skill = self._life, self._gun, self._skill.level
        was_crouched = life.is_crouched
        self._legs.stop()
        life.focus, life.body.wants_to_crouch = enemy, was_crouched
        yield
        x, y, z = life.body.position
        can_still_hit = self._view.space.is_clear((x, y, z), enemy.center)
        has_splash = MODES[life.weapon][0].aims_at_feet
        life.body.wants_to_crouch = can_still_hit and not has_splash and skill >= 3 * self._r()
        yield from self._sleep(_LONGEST_TURN_SECONDS, until=lambda: gun.is_facing_enemy)
        gun.fire_on_the_beat()
        ends_at = self._view.clock.time + 0.3 + (0.2 + 0.2 * self._r()) * (7 - skill)
        was_firing = False
        while self._view.clock.time < ends_at and self._aware.sees_enemy:
            if was_firing and not life.trigger:
                return
            was_firing = bool(life.trigger)
            yield

    def strafe(self, fight: Fight, aggression: float) -> Action:
        aware, life, legs = self._aware, self._life, self._legs
        life.focus, self._side = fight.enemy, -self._side
        is_nimble = self._r() < 0.7 and self._r() * self._skill.level > 3
        if is_nimble and not MODES[life.weapon][0].aims_at_feet and legs.dodge(self._side):
            yield from self._sleep(math.inf, until=lambda: life.body.is_on_ground)
        ways = strafe_directions(fight, aggression, self._side, self._view.rng)
        way, end = next(((w, e) for w in ways if (e := legs.reach(w, _LEAST_STRAFE))), (None, None))
        self.was_boxed_in = way is None
        if way is None or end is None:
            yield from self.wait(0.1)
            return
        if self._r() < self._skill.strafe_jump_chance:
            life.body.jump(JUMP_SPEED)
        else:
            extra = min(fight.distance, _LEAST_STRAFE * (self._r() + self._r()))
            end = legs.reach(way, 1.5 * _LEAST_STRAFE + extra) or end
        yield from self._run_to(end, until=lambda: not aware.sees_enemy)
        while not aware.check_sight() and self._would_see_from(aware.last_seen_from, fight.enemy):
            hiding_spot = life.body.position
            yield from self._peek()
            if not aware.sees_enemy or self._r() + 0.3 <= aggression:
                return
            yield from self._run_to(self._past(hiding_spot))

    def stake_out(self, enemy: Life) -> Action:
        aware = self._aware
        self._legs.stop()
        self._gun.stop()
        self._life.focus = self._way_in(enemy) or aware.last_seen
        yield from self._sleep(1 + self._r(), lambda: aware.sees_enemy and aware.faces(enemy))
        if aware.sees_enemy and self._r() < 0.5:
            self._gun.fire()

    def _peek(self) -> Action:
        """Steps back out to where the bot last saw its enemy from, and fires for a moment."""
        life, gun = self._life, self._gun
        gun.stop()
        self._legs.stop()
        yield from self._sleep(0.1 + 0.2 * self._r())
        yield from self._run_to(self._past(self._aware.last_seen_from))
        if life.trigger or gun.fire():
            self._legs.stop()
            seconds = 0.1 + 0.3 * self._r() + 0.06 * (7 - self._skill.level)
            has_splash = MODES[life.weapon][0].splash
            yield from self._sleep(seconds, until=lambda: bool(has_splash and life.burst))
            gun.stop()

    def _past(self, spot: Vector) -> Vector:
        """Returns a point a little beyond the spot, or the spot if there is no room for that."""
        here = self._life.body.position
        length = max(flat_distance(here, spot), 1.0)
        return self._legs.reach(minus(spot, here), 1 + _PAST_THE_SPOT / length) or spot

    def _would_see_from(self, spot: Vector, enemy: Life) -> bool:
        space = self._view.space
        is_near = math.dist(spot, self._life.body.position) < 2 * _LEAST_STRAFE
        return bool(space.machinery) and is_near and space.is_clear(spot, enemy.center)

    def _way_in(self, enemy: Life) -> Vector | None:
        """Returns the waypoint in sight that lies most nearly toward the enemy's true position."""
        here, (least, most) = self._life.body.position, _STAKE_OUT_RANGE
        seen = self._view.space.seen_from(self._life.body.sight_point)
        waypoints = zip(self._view.world.graph.waypoints, seen, strict=False)
        spots = [w.position for w, is_seen in waypoints if is_seen]
        toward, noise = minus(enemy.body.position, here), self._view.mode.has_teams
        return max(
            (spot for spot in spots if least < math.dist(spot, here) < most),
            key=lambda spot: cosine(minus(spot, here), toward) + noise * self._r(),
            default=None,
        )

    def _chooses_to_face_enemy(self) -> bool:
        aware, here = self._aware, self._life.body.position
        if aware.enemy is None or aware.activity is Activity.HUNT:
            return False
        way, to_enemy = minus(self._legs.next_point, here), minus(aware.enemy.body.position, here)
        return aware.activity is Activity.CHARGE or faces_enemy_on_the_move(
            self._skill,
            aware.seconds_unseen,
            cosine((*way[:2], 0.0), (*to_enemy[:2], 0.0)),
            self._view.rng,
            is_retreating=aware.activity is Activity.RETREAT,
        )

    def _enemy_focus(self) -> Life | Vector | None:
        aware = self._aware
        return aware.enemy and (aware.enemy if aware.sees_enemy else aware.last_seen)

    def _run_to(self, end: Vector, until: Callable[[], bool] = lambda: False) -> Action:
        body, pace = self._life.body, self._skill.strafe_pace
        self._legs.run_straight(end, pace)
        seconds = 0.3 + flat_distance(body.position, end) / (RUN_SPEED * pace)
        yield from self._sleep(
            seconds, lambda: until() or flat_distance(body.position, end) < _ARRIVED
        )

    def _sleep(self, seconds: float, until: Callable[[], bool] = lambda: False) -> Action:
        ends_at = self._view.clock.time + seconds
        while self._view.clock.time < ends_at and not until():
            yield
