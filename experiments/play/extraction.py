"""Extraction: one runner must reach any exit alive and in time, past guards."""

import math
import random
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from defilade.base.errors import DefiladeError
from defilade.bridge.bots.bot import Bot
from defilade.bridge.gamebots.commands import AddInventory
from defilade.bridge.pilot import Pilot
from defilade.experiments.limits import GUARDS
from defilade.planner.maps.graph import WaypointKind
from defilade.planner.maps.network import regions
from defilade.planner.maps.places import Place
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import BODY_HALF_HEIGHT, BODY_RADIUS, Vector, flat_distance

_EXITS = 3
GUARD_WEAPONS = ("ShockRifle", "LinkGun", "Minigun", "FlakCannon", "RocketLauncher", "SniperRifle")
_FOOTING = (WaypointKind.PATH, WaypointKind.START, WaypointKind.ITEM)
_CLEAR_SECONDS = 3.0
_BEAT_SECONDS = 1.0
_TIME_FACTOR, _SPARE_SECONDS = 3.0, 5.0
_BODY_ROOM = math.hypot(2 * BODY_RADIUS, 2 * BODY_HALF_HEIGHT)
"""Two bodies that are farther apart than this cannot overlap."""
_TRIES = 50
_EXIT_RADIUS, _EXIT_HEIGHT = 100.0, 100.0  # A runner covers 110 uu between two batches.


class Post(NamedTuple):
    position: Vector
    weapon: str
    beat: list[str]


class Scenario(NamedTuple):
    start: Vector
    exits: list[Place]
    posts: list[Post]
    seconds: float

    def is_at_an_exit(self, world: TacticalMap, position: Vector) -> bool:
        return any(
            flat_distance(position, spot) < _EXIT_RADIUS
            and abs(position[2] - spot[2]) < _EXIT_HEIGHT
            for spot in map(world.position_of, self.exits)
        )


def usable_waypoints(world: TacticalMap) -> list[int]:
    """Returns the waypoints where a player can be put, and which all reach each other."""
    has_footing = [waypoint.kind in _FOOTING for waypoint in world.graph.waypoints]
    return [int(index) for index in np.flatnonzero((regions(world.network) == 0) & has_footing)]


def spaced(
    world: TacticalMap, spots: Iterable[int], count: int, gap: float = _BODY_ROOM
) -> list[int]:
    """Returns the first `count` of the waypoints that lie over `gap` from each other."""
    chosen: list[int] = []
    for spot in spots:
        gaps = np.linalg.norm(world.positions[chosen] - world.positions[spot], axis=1)
        if len(chosen) < count and gaps.min(initial=np.inf) > gap:
            chosen.append(spot)
    return chosen


def draw_scenario(world: TacticalMap, seed: int, roaming: int = 0) -> Scenario:
    """Returns a random start, exits and guard posts. The same seed gives the same scenario.

    Exits are in the far half of the map. No guard sees the start, or stands at it or an exit.
    The first `roaming` guards have the whole map as their beat.
    """
    rng = random.Random(seed)
    ids, waypoints = world.waypoint_ids, world.graph.waypoints
    usable, travel = usable_waypoints(world), world.travel_table
    for start in rng.sample(usable, min(_TRIES, len(usable))):
        far = sorted(usable, key=lambda spot: travel[start, spot])[len(usable) // 2 :]
        exits = rng.sample(far, min(_EXITS, len(far)))
        is_clear = travel[:, [start, *exits]].min(axis=1) > _CLEAR_SECONDS
        spots = [spot for spot in usable if is_clear[spot] and not world.sight.sees(start, spot)]
        drawn = rng.sample(spots, GUARDS) if len(spots) >= GUARDS else []
        if len(chosen := spaced(world, [*drawn, *spots], GUARDS)) == GUARDS:
            posts: list[Post] = []
            for spot in chosen:
                near = np.maximum(travel[spot], travel[:, spot]) < _BEAT_SECONDS
                beat = [ids[index] for index in usable if near[index] or len(posts) < roaming]
                posts.append(Post(waypoints[spot].position, rng.choice(GUARD_WEAPONS), beat))
            seconds = _TIME_FACTOR * float(travel[start, exits].min()) + _SPARE_SECONDS
            return Scenario(waypoints[start].position, [ids[e] for e in exits], posts, seconds)
    raise DefiladeError("bad_value", f"{world.name} is too small or too open for extraction.")


class _Sentry(Bot):
    def _return_fire(self) -> None:
        gaps = {e.id: math.dist(e.location or self.position, self.position) for e in self.enemies}
        enemy = min(self.enemies, key=lambda enemy: gaps[enemy.id], default=None)
        self.choose_weapon(*([gaps[enemy.id]] if enemy else []))
        self.shoot(enemy)


class Guard(_Sentry):
    """Patrols its beat, and shoots on sight."""

    pilot: Pilot
    """A guard arms itself by a cheat, which `Bot` does not offer."""

    def __init__(self, post: Post) -> None:
        self.post = post
        self.is_armed = False

    def think(self) -> None:
        if not self.is_armed:
            self.is_armed = True
            self.pilot.session.outbox.append(AddInventory(f"XWeapons.{self.post.weapon}Pickup"))
        self._return_fire()
        if not self.is_travelling:
            self.go_to(self.random.choice(self.post.beat))


class Runner(_Sentry):
    """Makes for the exits, and shoots back on the way."""

    exits: list[Place]

    def think(self) -> None:
        self._return_fire()
        self.go_to(self.exits)
