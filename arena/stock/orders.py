"""What its team wants of a stock bot, after SquadAI and CTFSquadAI.CheckSquadObjectives."""

import math
from collections.abc import Iterator
from enum import Enum, auto

from defilade.arena.pawn import Life
from defilade.arena.rules.flags import TeamFlag
from defilade.arena.stock.awareness import Awareness
from defilade.arena.stock.legs import Goal
from defilade.arena.stock.squad import Role
from defilade.base.errors import DefiladeError
from defilade.planner.maps.graph import WaypointKind
from defilade.ut2004.game import Vector

_BASE_RADIUS, _BASE_EXIT_SECONDS = 2000.0, 8.0
_POST_RADIUS = 1200.0
_RETURN_RANGE = 1500.0
_HIDING_RANGE, _HIDING_SHARE = 2400.0, 0.7
_RECENT_SECONDS = 3.0
_ESCORT_GAP, _ESCORT_LEAD_SECONDS = 300.0, 1.0
_STANDING_KINDS = (WaypointKind.PATH, WaypointKind.ITEM, WaypointKind.START)


class Duty(Enum):
    FIGHT = auto()
    HOLD = auto()  # It fights without charging, or else waits where it is.
    EQUIP = auto()  # It fetches a good weapon if it has none, or a super pickup that is near.
    FREE = auto()  # It does as it would in a deathmatch.


Order = Goal | Duty


class FlagOrders:
    """Gives one bot its orders in a flag game, for one life."""

    def __init__(self, aware: Awareness) -> None:
        self._aware, self._life, self._view = aware, aware.life, aware.view
        team = aware.life.pawn.team
        self._own, self._other = aware.view.flags[team], aware.view.flags[1 - team]
        self._spawned_at = aware.view.clock.time
        self._is_pursuing = False
        self._post: int | None = None

    @property
    def is_urgent(self) -> bool:
        return self._own.state != "Home" or self._other.holder is self._life

    def __iter__(self) -> Iterator[Order]:
        """Yields the orders, the most pressing first. The bot obeys the first that it can."""
        aware, other, role = self._aware, self._other, self._aware.squad.role
        if other.holder is self._life:
            yield from self._carry()
            return
        self._is_pursuing = self._own.state != "Home" and self._should_pursue()
        if self._is_pursuing:
            yield from self._pursue(self._own)
        has_recent_enemy = aware.enemy and aware.seconds_unseen < _RECENT_SECONDS
        if role is Role.ATTACK and has_recent_enemy and self._is_near(self._own.home):
            yield Duty.FREE
        if other.holder and role is not Role.DEFEND:
            yield from self._escort(other.holder)
        elif not other.holder and (other.state == "Dropped" or self._is_near(other.home)):
            yield other.position
        yield Duty.EQUIP
        if role is Role.ATTACK and not other.holder:
            yield other.position
        elif role is Role.DEFEND:
            yield from [Duty.HOLD] if has_recent_enemy else self._defend()

    def _carry(self) -> Iterator[Order]:
        own = self._own
        if (
            own.state == "Dropped"
            and self._is_near(own.position, _RETURN_RANGE)
            and self._sees(own)
        ):
            yield own.position
        if own.state != "Home" and self._aware.skill.level > 1 and self._is_near(own.home):
            spot = self._hiding_spot()
            yield own.home if spot is None else spot
        else:
            yield own.home
        yield Duty.HOLD

    def _hiding_spot(self) -> int | None:
        """Returns the nearest pickup's waypoint near home that the bot's enemy cannot see."""
        view, home, enemy = self._view, self._own.home, self._aware.enemy
        reach = min(_HIDING_RANGE, _HIDING_SHARE * math.dist(home, self._other.home))
        spots = [
            pickup
            for pickup in view.pickups.placed
            if pickup.spot
            and view.paths.is_connected[pickup.point]
            and math.dist(pickup.position, home) < reach
            and not (enemy and view.space.is_seen_from(pickup.point, enemy))
        ]
        here = self._life.body.position
        nearest = min(spots, key=lambda pickup: math.dist(pickup.position, here), default=None)
        return nearest.point if nearest else None

    def _should_pursue(self) -> bool:
        own, role = self._own, self._aware.squad.role
        if self._is_pursuing or role is Role.FREELANCE or self._sees(own):
            return True
        is_fresh = self._view.clock.time - own.taken_at < _BASE_EXIT_SECONDS
        if role is Role.DEFEND:
            return is_fresh or math.dist(own.position, own.home) < _BASE_RADIUS
        if self._spawned_at > own.taken_at or self._is_near(own.home):
            return True
        return not (is_fresh or self._is_near(self._other.home))

    def _pursue(self, flag: TeamFlag) -> Iterator[Order]:
        """Pursuers know where the thief truly is, and a skilled one tries to cut it off."""
        if thief := flag.holder:
            if not self._sees(flag):
                yield from self._meeting_points(thief) if self._aware.skill.level >= 4 else ()
            elif self._aware.enemy is not thief:
                self._aware.squad.add_enemy(thief)
                self._aware.choose_enemy()
        yield flag.position
        if thief:
            yield Duty.FIGHT

    def _meeting_points(self, thief: Life) -> list[int]:
        """Returns the first waypoint on the thief's way home that the bot can reach first."""
        world = self._view.world
        try:
            places = (thief.body.position, self._life.body.position, self._other.home)
            theirs, ours, home = (world.locate(place)[1] for place in places)
        except DefiladeError:  # One of the two is falling out of the level.
            return []
        way_home = self._view.paths.tree_from(theirs, True, {}, []).path_to(home)
        seconds = world.without_shortcuts.travel_table
        return [w for w in way_home if seconds[ours, w] < seconds[theirs, w]][:1]

    def _escort(self, carrier: Life) -> Iterator[Order]:
        enemy, (x, y, z), (vx, vy, _) = self._aware.enemy, carrier.center, carrier.body.velocity
        if enemy and self._view.space.sees(enemy, carrier):
            yield Duty.FIGHT
        if vx or vy or not self._is_near(carrier.body.position, _ESCORT_GAP):
            yield x + vx * _ESCORT_LEAD_SECONDS, y + vy * _ESCORT_LEAD_SECONDS, z
        yield Duty.HOLD

    def _defend(self) -> Iterator[Order]:
        """Takes a post in sight of the base, and after a while another."""
        if self._post is None or self._view.rng.random() < 0.3 * (
            self._life.stopped_at is not None
        ):
            self._post = self._view.rng.choice(self._posts())
        yield self._post
        yield Duty.HOLD

    def _posts(self) -> list[int]:
        world, home = self._view.world, self._own.home
        base = world.locate(home)[1]
        return [
            index
            for index, waypoint in enumerate(world.graph.waypoints)
            if waypoint.kind in _STANDING_KINDS
            and self._view.paths.is_connected[index]
            and math.dist(waypoint.position, home) < _POST_RADIUS
            and world.sight.sees(base, index)
        ] or [base]

    def _sees(self, flag: TeamFlag) -> bool:
        return self._view.space.sees_spot(self._life, flag.position)

    def _is_near(self, place: Vector, reach: float = _BASE_RADIUS) -> bool:
        return math.dist(self._life.body.position, place) < reach
