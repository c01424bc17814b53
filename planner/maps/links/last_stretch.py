"""Last stretches: the runs from the graph to a spot, which is a position on no waypoint."""

import math
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Doubles, Floats
from defilade.planner import limits
from defilade.planner.maps.collision.runs import Runs
from defilade.planner.maps.graph import WaypointKind
from defilade.planner.maps.links.triggers import trigger_waypoints
from defilade.planner.maps.links.walks import gaps_to_walks
from defilade.planner.maps.locator import AT_WAYPOINT, FARTHEST_SNAP, ON_THE_LINK
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import Vector, between, share_along

AT_THE_SPOT = 50.0
"""A route that ends this near to a position has reached it."""
_MOST_STRAIGHT = 3
_MOST_TRIED = limits.STRETCHES - _MOST_STRAIGHT


class LastStretch(NamedTuple):
    """A run from a waypoint to the spot."""

    waypoint: int
    points: tuple[Vector, ...]
    """The waypoint's position, a corner if the run cannot be straight, and the spot."""
    link: int
    """The link whose price applies, which is the link that the run most nearly follows, or -1."""
    is_on_link: bool

    @property
    def length(self) -> float:
        return math.fsum(math.dist(a, b) for a, b in pairwise(self.points))


class LastStretches:
    def __init__(self, world: TacticalMap, *, uses_shortcuts: bool) -> None:
        network = world.network
        self._world, self.runs = world, Runs(world)
        self._is_barred = network.is_shortcut & (not uses_shortcuts)
        self._can_leave_on_foot = ~network.is_added | uses_shortcuts
        lifts = world.graph.of_kind(WaypointKind.LIFT_CENTER)
        self._can_leave_on_foot[trigger_waypoints(world.graph) + lifts] = False
        self.to = lru_cache(maxsize=4 * limits.GOALS)(self._find)
        """Returns the stretches to a spot. There are none if no pawn can run there.

        For a spot that is high in the air, they end on the floor under it.
        """

    def _find(self, spot: Vector) -> list[LastStretch]:
        point, nearest = self._world.locate(spot)
        standing = self.runs.standing_under(spot)
        spot = standing if spot[2] - standing[2] > AT_THE_SPOT else spot
        found = self._along_links(spot)
        if self._world.geometry is None:  # Only heights can be checked, so the run is kept short.
            if found or not self.runs.can_run(self._sight_point(point), spot):
                return found
            return self._by_way_of_link(point, spot) or [self._straight_from(nearest, spot)]
        gaps = _gaps(self._world.positions, spot)
        gaps[~self._can_leave_on_foot] = np.inf
        # A run from either end of a link through the spot must keep that link's rules.
        links = [stretch.link for stretch in found]
        gaps[self._world.network.start[links]] = gaps[self._world.network.end[links]] = np.inf
        for waypoint in _candidates(gaps):
            has_room = len(found) < len(links) + _MOST_STRAIGHT
            if has_room and self.runs.can_run(self._position(waypoint), spot):
                found.append(self._straight_from(waypoint, spot))
                if gaps[waypoint] < AT_WAYPOINT:
                    break
        if not found:
            link_under = self._world.locator.link_under  # It leaves out the points of shortcuts.
            gaps = _gaps(self._world.sight.points[: len(link_under)], spot)
            for point in _candidates(np.where(link_under >= 0, gaps, np.inf)):
                if self.runs.can_run(self._sight_point(point), spot):
                    return self._by_way_of_link(point, spot)
        return found

    def _along_links(self, spot: Vector) -> list[LastStretch]:
        """Returns a stretch along each walk that passes through the spot."""
        network = self._world.network
        gaps = gaps_to_walks(network, spot)
        found = []
        for link in _candidates(np.where((gaps < ON_THE_LINK) & ~self._is_barred, gaps, np.inf)):
            start, end = self._world.graph.ends_of(self._world.graph.links[link])
            beside = between(start, end, share_along(start, end, spot))
            if self.runs.is_harmless(start, beside) and self.runs.can_run(beside, spot):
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
            if not self._is_barred[each] and self.runs.is_harmless(self._position(start), corner)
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
    """Returns distances in which height counts double, so that other floors are tried last."""
    return np.asarray(np.linalg.norm((points - spot) * (1, 1, 2), axis=1))


def _candidates(gaps: Doubles) -> list[int]:
    """Returns the indices that are worth testing for a run, with the smallest gap first."""
    order = np.argsort(gaps, kind="stable")[:_MOST_TRIED].tolist()
    return [index for index in order if gaps[index] <= FARTHEST_SNAP]
