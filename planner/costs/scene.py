"""The moment as the cost terms see it: the map's fixed arrays, and who and what is where."""

from typing import NamedTuple

import numpy as np

from planner import limits
from planner.arrays import Bytes, Floats, Indices
from planner.maps.graph import WaypointKind
from planner.maps.locator import Locator
from planner.maps.network import Network
from planner.maps.tactical_map import TacticalMap
from planner.records import Layout, Records

PLACES_A_BELIEF = 6
TICKS_A_SECOND = 64

THREAT = Layout(
    x=float,
    y=float,
    z=float,
    point=int,
    waypoint=int,
    enemy=int,  # Its slot in memory. Negative for a second point of an enemy in sight.
    presence=float,  # How likely that enemy is here.
    falloff=float,  # One over the square of its weapon's reach.
    strength=float,
    prey=float,  # Its share of `contact`: 0 unless the bot would beat it.
)
BALL = Layout(x=float, y=float, z=float, radius=float)
TALLY = Layout(threats=int, teammates=int, zones=int, has_danger=int, prey=float)


class Terrain(NamedTuple):
    network: Network
    locator: Locator
    points: Floats
    bits: Bytes
    link_views: Bytes
    travel: Floats
    travel_ticks: Bytes
    """The same in `TICKS_A_SECOND`, up to 255. At a quarter of the size, it stays in the cache."""
    starts: Indices
    shuffled: Indices
    """All waypoints in a fixed random order, so that a sample of a belief changes little."""


class Scene(NamedTuple):
    tally: Records
    threats: Records
    teammates: Indices
    zones: Records
    danger: Floats


def terrain_of(world: TacticalMap) -> Terrain:
    order = np.random.default_rng(0).permutation(len(world.graph.waypoints))
    return Terrain(
        network=world.network,
        locator=world.locator,
        points=world.sight.points,
        bits=np.ascontiguousarray(world.sight.bits),
        link_views=world.link_views,
        travel=np.ascontiguousarray(world.travel_table),
        travel_ticks=np.minimum(world.travel_table * TICKS_A_SECOND, 255).round().astype(np.uint8),
        starts=np.array(world.graph.of_kind(WaypointKind.START), np.int32),
        shuffled=order.astype(np.int32),
    )


def empty_scene(world: TacticalMap) -> Scene:
    return Scene(
        tally=TALLY.table(),
        threats=THREAT.table(limits.ENEMIES * PLACES_A_BELIEF),
        teammates=np.zeros(limits.REPORTS, np.int32),
        zones=BALL.table(limits.REPORTS),
        danger=np.zeros(len(world.graph.waypoints), np.float32),
    )
