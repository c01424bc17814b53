"""Gives a waypoint to each pickup that lies beside the graph, so that routes can stop for it.

A spur leaves the nearest walk at a junction, from which a pawn can run to the pickup and back:

    A-------junction-------B
               |
             pickup
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import msgspec
import numpy as np

from defilade.base.limits import check_count
from defilade.planner import limits
from defilade.planner.maps.collision.runs import Runs
from defilade.planner.maps.graph import Graph, Link, LinkKind, Pickup, Waypoint, WaypointKind
from defilade.planner.maps.links.triggers import trigger_waypoints
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import (
    BODY_HALF_HEIGHT,
    RUN_SPEED,
    Vector,
    between,
    flat_distance,
    share_along,
)

_LONGEST_SPUR = 1000.0
_LONGEST_UNCHECKED_SPUR = 300.0
"""With no geometry a wall may be in the way, so only a pickup close to a walk gets a spur."""
_TOUCH_HEIGHT = BODY_HALF_HEIGHT + 30.0
"""A pawn takes a pickup that is at most this far above or below its centre."""
_AT_AN_END = 50.0
_MOST_TRIED = 12


class _Branch(NamedTuple):
    """A point of the graph at which a spur may begin."""

    position: Vector
    waypoint: int | None
    """None if the point is partway along `walk`."""
    walk: Link | None = None


def with_spurs(level: TacticalMap) -> Graph:
    """Returns the level's graph with a spur to each pickup that needs one, and can have one."""
    graph, runs = level.graph, Runs(level)
    waypoints, links, pickups = list(graph.waypoints), list(graph.all_links), list(graph.pickups)

    def add_waypoint(name: str, position: Vector, kind: WaypointKind) -> int:
        x, y, z = (round(value, 2) for value in position)
        waypoints.append(Waypoint(name, (x, y, z), kind, is_added=True))
        return len(waypoints) - 1

    def add_walk(start: int, end: int, like: Link | None = None) -> None:
        seconds = math.dist(waypoints[start].position, waypoints[end].position) / RUN_SPEED
        link = like or Link(start, end)
        links.append(msgspec.structs.replace(link, start=start, end=end, seconds=seconds))

    for index, pickup in enumerate(graph.pickups):
        if pickup.waypoint is not None or not (spur := _find_spur(level, runs, pickup)):
            continue
        (position, junction, walk), spot = spur
        if junction is None:
            assert walk is not None
            junction = add_waypoint(f"{pickup.name}Junction", position, WaypointKind.PATH)
            for way in (walk, graph.links_from[walk.end].get(walk.start)):
                if way and way.kind is LinkKind.WALK:
                    add_walk(way.start, junction, way)
                    add_walk(junction, way.end, way)
        tip = add_waypoint(f"{pickup.name}Spot", spot, WaypointKind.ITEM)
        add_walk(junction, tip)
        add_walk(tip, junction)
        pickups[index] = msgspec.structs.replace(pickup, waypoint=tip)
    check_count(len(waypoints), limits.WAYPOINTS, "waypoints")
    check_count(len(links), limits.LINKS, "links")
    return replace(
        graph, waypoints=tuple(waypoints), all_links=tuple(links), pickups=tuple(pickups)
    )


def _find_spur(level: TacticalMap, runs: Runs, pickup: Pickup) -> tuple[_Branch, Vector] | None:
    """Returns the nearest branch with a level run to the pickup and back, and where that ends."""
    branches = sorted(_branches(level, pickup), key=lambda b: math.dist(b[0], pickup.position))
    longest = _LONGEST_SPUR if level.geometry else _LONGEST_UNCHECKED_SPUR
    for branch in branches[:_MOST_TRIED]:
        start, (x, y, z) = branch.position, pickup.position
        spot = runs.standing_under(pickup.position) if level.geometry else (x, y, start[2])
        if (
            flat_distance(start, spot) <= longest
            and abs(z - spot[2]) < _TOUCH_HEIGHT
            and runs.can_run(start, spot, deepest_drop=0)
            and runs.can_run(spot, start, deepest_drop=0)
        ):
            return branch, spot
    return None


def _branches(level: TacticalMap, pickup: Pickup) -> Iterator[_Branch]:
    """Yields each linked waypoint, and the point of each walk that is nearest to the pickup."""
    graph, network = level.graph, level.network
    unfit = [*trigger_waypoints(graph), *graph.of_kind(WaypointKind.LIFT_CENTER)]
    for index in np.setdiff1d(np.intersect1d(network.start, network.end), unfit).tolist():
        yield _Branch(graph.waypoints[index].position, index)
    for link in graph.links:
        if link.kind is LinkKind.WALK:
            start, end = graph.ends_of(link)
            beside = between(start, end, share_along(start, end, pickup.position))
            if min(math.dist(beside, start), math.dist(beside, end)) > _AT_AN_END:
                yield _Branch(beside, None, link)
