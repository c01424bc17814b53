"""What its team wants of a stock bot, after SquadAI and CTFSquadAI.CheckSquadObjectives."""

import math
from collections.abc import Iterator
from enum import Enum, auto

from defilade.arena.pawn import Life
from defilade.arena.rules.flags import TeamFlag
from defilade.arena.stock.awareness import Awareness
from defilade.arena.stock.legs import Goal
from defilade.arena.stock.server_view import ServerView
from defilade.arena.stock.squad import Role
from defilade.base.errors import DefiladeError
from defilade.planner.maps.graph import WaypointKind
from defilade.ut2004.game import Vector

_BASE_RADIUS, _BASE_EXIT_SECONDS = 2000.0, 8.0
_POST_RADIUS = 1200.0
_RETURN_RANGE = 1500.0
_HIDING_RANGE, _HIDING_SHARE = 2400.0, 0.7
_LAST_LINK = 600.0  # A carrier looks for a hiding place once its base is its next waypoint.
_RECENT_SECONDS = 3.0
_ESCORT_GAP, _ESCORT_LEAD_SECONDS = 300.0, 1.0
_STANDING_KINDS = (WaypointKind.PATH, WaypointKind.ITEM, WaypointKind.START)


class Duty(Enum):
    FIGHT = auto()
    HOLD = auto()  # It fights without charging, or else waits where it is.
    EQUIP = auto()  # It fetches a good weapon if it has none, or a super pickup that is near.
    FREE = auto()  # It does as it would in a deathmatch.


Order = Goal | Duty


class Defence:
    """Orders a bot to stay at a place: it fights from where it is, or else takes a post there."""

    is_urgent = False

    def __init__(self, aware: Awareness, place: Vector) -> None:
        self._aware, self._view, self._place = aware, aware.view, place
        self._post: int | None = None

    def __iter__(self) -> Iterator[Order]:
        aware, rng = self._aware, self._view.rng
        if not (aware.enemy and aware.seconds_unseen < _RECENT_SECONDS):
            if self._post is None or rng.random() < 0.3 * (aware.life.stopped_at is not None):
                self._post = rng.choice(_posts_round(self._view, self._place))
            yield self._post
        yield Duty.HOLD


def _posts_round(view: ServerView, place: Vector) -> list[int]:
    """Returns the waypoints near a place that see it."""
    world, center = view.world, view.world.locate(place)[1]
    return [
        index
        for index, waypoint in enumerate(world.graph.waypoints)
        if waypoint.kind in _STANDING_KINDS
        and view.paths.is_connected[index]
        and math.dist(waypoint.position, place) < _POST_RADIUS
        and world.sight.sees(center, index)
    ] or [center]


class FlagOrders:
    """Gives one bot its orders in a flag game, for one life."""

    def __init__(self, aware: Awareness) -> None:
        self._aware, self._life, self._view = aware, aware.life, aware.view
        team = aware.life.pawn.team
        self._own, self._other = aware.view.flags[team], aware.view.flags[1 - team]
        self._spawned_at = aware.view.clock.time
        self._is_pursuing = self._is_hiding = False
        self._defence = Defence(aware, self._own.home)

    @property
    def is_urgent(self) -> bool:
        return self._own.state != "Home" or self._other.holder is self._life

    @property
    def _is_alone(self) -> bool:
        return not any(map(self._life.pawn.is_teammate_of, self._view.players.pawns))

    def __iter__(self) -> Iterator[Order]:
        """Yields the orders, the most pressing first. The bot obeys the first that it can."""
        aware, other, role = self._aware, self._other, self._aware.squad.role
        if other.holder is self._life:
            yield from self._carry()
            return
        if self._own.state != "Home" and self._is_alone:
            yield Duty.EQUIP
            is_other_nearer = self._is_near(other.position, self._gap_to(self._own.position))
            if self._own.holder or is_other_nearer:
                yield other.position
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
            yield from self._defence

    def _carry(self) -> Iterator[Order]:
        own = self._own
        if own.state != "Home" and self._is_alone:  # Nobody else can bring its own flag back.
            yield Duty.EQUIP
            yield from self._pursue(own)
        self._is_hiding = own.state != "Home" and (
            self._is_hiding or self._is_near(own.home, _LAST_LINK)
        )
        if (
            own.state == "Dropped"
            and self._is_near(own.position, _RETURN_RANGE)
            and self._sees(own)
        ):
            yield own.position
        if self._is_hiding and self._aware.skill.level > 1:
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

    def _sees(self, flag: TeamFlag) -> bool:
        return self._view.space.sees_spot(self._life, flag.position)

    def _is_near(self, place: Vector, reach: float = _BASE_RADIUS) -> bool:
        return self._gap_to(place) < reach

    def _gap_to(self, place: Vector) -> float:
        return math.dist(self._life.body.position, place)
