"""The ways from the graph to a spot that is on no waypoint."""

import math
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from planner.arrays import Doubles, Floats
from planner.compiled import QuickStart, pin
from planner.game import BODY_RADIUS, Vector, between, flat_distance, share_along
from planner.maps.box_tree import BoxTree
from planner.maps.graph import WaypointKind
from planner.maps.harm import pain_on_run
from planner.maps.locator import AT_WAYPOINT, FARTHEST_SNAP
from planner.maps.tactical_map import TacticalMap
from planner.maps.triggers import touches, trigger_waypoints
from planner.maps.walking import fall_on_run
from planner.maps.walks import gaps_to_walks

ON_THE_LINK = 2 * BODY_RADIUS
_MOST_TRIED, _MOST_KEPT = 12, 3
_DEEPEST_DROP = 300.0
_SAME_FLOOR = 150.0


class LastStretch(NamedTuple):
    """A run from a waypoint to the spot."""

    waypoint: int
    points: tuple[Vector, ...]
    """The waypoint's position, a corner if the run cannot be straight, and the spot."""
    link: int
    """The link that it runs along or most nearly follows, by which it is priced, or -1."""
    is_on_link: bool

    @property
    def length(self) -> float:
        return math.fsum(math.dist(a, b) for a, b in pairwise(self.points))


class LastStretches:
    def __init__(self, world: TacticalMap) -> None:
        self._world = world
        self._solids = pin(world.solids) if world.geometry else None
        triggers = trigger_waypoints(world.graph)
        self._triggers = world.network.position[triggers]
        self._can_leave_on_foot = np.ones(len(world.graph.waypoints), np.bool_)
        self._can_leave_on_foot[triggers + world.graph.of_kind(WaypointKind.LIFT_CENTER)] = False
        self.to = lru_cache(maxsize=256)(self._find)
        """Returns the stretches that end at a spot. There are none if no pawn can run there."""

    def can_run(self, start: Vector, end: Vector) -> bool:
        """Returns whether a pawn can run straight there unhurt, as far as the map can tell."""
        if not self._is_harmless(start, end):
            return False
        if self._solids is None:
            return abs(end[2] - start[2]) < _SAME_FLOOR + flat_distance(start, end)
        return bool(0 <= _fall_on_run.run(self._solids, start, end) <= _DEEPEST_DROP)

    def _is_harmless(self, start: Vector, end: Vector) -> bool:
        ends = np.array([start]), np.array([end])
        for trigger in self._triggers:
            if touches(trigger, *ends)[0] and not touches(trigger, ends[0], ends[0])[0]:
                return False
        return not pain_on_run(self._world.hazards, start, end)

    def _find(self, spot: Vector) -> list[LastStretch]:
        point, nearest = self._world.locate(spot)
        found = self._along_links(spot)
        if self._solids is None:  # Nothing can be checked, so the run is kept short.
            under = self._by_way_of_link(point, spot)
            return found or under or [self._straight_from(nearest, spot)]
        gaps = _gaps(self._world.positions, spot)
        gaps[~self._can_leave_on_foot] = np.inf
        # A run from either end of a link through the spot must keep that link's rules.
        links = [stretch.link for stretch in found]
        gaps[self._world.network.start[links]] = gaps[self._world.network.end[links]] = np.inf
        for waypoint in _nearest(gaps):
            if len(found) < len(links) + _MOST_KEPT and self.can_run(
                self._position(waypoint), spot
            ):
                found.append(self._straight_from(waypoint, spot))
                if gaps[waypoint] < AT_WAYPOINT:
                    break
        if not found:
            link_under = self._world.locator.link_under  # It leaves out the points of shortcuts.
            gaps = _gaps(self._world.sight.points[: len(link_under)], spot)
            for point in _nearest(np.where(link_under >= 0, gaps, np.inf)):
                if self.can_run(self._sight_point(point), spot):
                    return self._by_way_of_link(point, spot)
        return found

    def _along_links(self, spot: Vector) -> list[LastStretch]:
        """Returns a stretch along each walk that passes through the spot."""
        network = self._world.network
        gaps = gaps_to_walks(network, spot)
        found = []
        for link in _nearest(np.where(gaps < ON_THE_LINK, gaps, np.inf)):
            start, end = self._world.graph.ends_of(self._world.graph.links[link])
            beside = between(start, end, share_along(start, end, spot))
            if self._is_harmless(start, beside) and self.can_run(beside, spot):
                found.append(LastStretch(int(network.start[link]), (start, spot), link, True))
        return found

    def _by_way_of_link(self, point: int, spot: Vector) -> list[LastStretch]:
        """Returns the stretches that follow a link up to this sight point, and turn off there."""
        network, link = self._world.network, int(self._world.locator.link_under[point])
        links = [each for each in (link, int(network.way_back[link])) if min(link, each) >= 0]
        corner = self._sight_point(point)
        starts = [int(network.start[each]) for each in links]
        return [
            LastStretch(start, (self._position(start), corner, spot), each, True)
            for start, each in zip(starts, links, strict=True)
            if self._is_harmless(self._position(start), corner)
        ]

    def _straight_from(self, waypoint: int, spot: Vector) -> LastStretch:
        network = self._world.network
        leaving = range(network.first_link[waypoint], network.first_link[waypoint + 1])
        walks = [link for link in leaving if network.on_foot[link]]
        link = min(walks, key=lambda link: math.dist(network.middle[link], spot), default=-1)
        return LastStretch(waypoint, (self._position(waypoint), spot), link, False)

    def _position(self, waypoint: int) -> Vector:
        return self._world.position_of(self._world.graph.waypoints[waypoint].position)

    def _sight_point(self, point: int) -> Vector:
        return self._world.position_of(self._world.sight.points[point].tolist())


def _gaps(points: Floats, spot: Vector) -> Doubles:
    """Height counts double, so that other floors do not use up the tries."""
    return np.asarray(np.linalg.norm((points - spot) * (1, 1, 2), axis=1))


def _nearest(gaps: Doubles) -> list[int]:
    order = np.argsort(gaps, kind="stable")[:_MOST_TRIED].tolist()
    return [index for index in order if gaps[index] <= FARTHEST_SNAP]


@QuickStart
def _fall_on_run(solids: BoxTree, start: Vector, end: Vector) -> float:
    return fall_on_run(solids, start, end, 0.8 * BODY_RADIUS)
