"""Finds the runs from the graph to a spot, in compiled code. `last_stretch.py` is its face."""

import math
from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Doubles, Flags, Floats, Longs
from defilade.base.compiled import QuickStart, as_int64, inlined, subroutine
from defilade.base.compiled.records import Row, Table
from defilade.planner import limits
from defilade.planner.maps.collision.runs import (
    Terrain,
    is_open_run,
    standing_under,
    touches_trigger,
)
from defilade.planner.maps.locator import AT_WAYPOINT, FARTHEST_SNAP, ON_THE_LINK, Locator, snap
from defilade.planner.maps.network import Network
from defilade.ut2004.game import Vector
from defilade.ut2004.vectors import distance, dot, minus, moved, nearest_on_segment, row

AT_THE_SPOT = 50.0
"""A route that ends this near to a position has reached it."""
OFF_THE_MAP = -1
_MOST_STRAIGHT = 3
MOST_TRIED = limits.STRETCHES - _MOST_STRAIGHT


class FoundRow(Row):
    waypoint: int
    corner: int
    """The sight point at which the run turns off its link, or -1."""
    link: int
    is_on_link: bool


class StretchSearch(NamedTuple):
    network: Network
    locator: Locator
    terrain: Terrain
    positions: Doubles
    sight_points: Floats
    is_link_usable: Flags
    can_leave_on_foot: Flags
    nearest: Longs
    """With `gaps`, the candidates that are being tried, the nearest first."""
    gaps: Doubles
    found: Table[FoundRow]


@QuickStart
def find_stretches(search: StretchSearch, spot: Vector) -> tuple[int, float]:
    """Fills `found`, and returns its count or `OFF_THE_MAP`, and the height of the runs' end."""
    point, nearest, gap, _ = snap(search.network, search.locator, spot, as_int64(-1))
    if gap > FARTHEST_SNAP:
        return OFF_THE_MAP, spot[2]
    standing = standing_under(search.terrain, spot)
    spot = standing if spot[2] - standing[2] > AT_THE_SPOT else spot
    count = _along_links(search, spot)
    if search.terrain.has_geometry:
        count = _straight_runs(search, spot, count)
        count = count or _round_a_corner(search, spot)
    elif not count and is_open_run(search.terrain, row(search.sight_points, point), spot):
        # Only heights can be checked, so the run is kept short.
        count = _by_way_of_link(search, point)
        if not count and search.can_leave_on_foot[nearest]:
            count = _add_straight(search, count, nearest, spot)
    return count, spot[2]


@subroutine
def _along_links(search: StretchSearch, spot: Vector) -> int:
    """Adds a stretch along each walk that passes through the spot."""
    network, candidates, count = search.network, as_int64(0), as_int64(0)
    for link in range(len(network.length)):
        reach = np.float64(network.length[link]) / 2 + ON_THE_LINK
        across, down, _ = minus(row(network.middle, link), spot)
        is_near = across * across + down * down < reach * reach
        if is_near and network.on_foot[link] and search.is_link_usable[link]:
            start, end = _ends(search, link)
            way = minus(end, start)
            share = dot(minus(spot, start), way) / max(dot(way, way), 1.0)
            gap = distance(spot, moved(start, way, share))
            if 0 < share < 1 and gap < ON_THE_LINK:
                candidates = _offer(search, candidates, link, gap)
    tested, is_open = -1, False
    for link in search.nearest[:candidates]:
        start, end = _ends(search, link)
        beside = nearest_on_segment(start, end, spot)
        if tested < 0 or network.way_back[link] != tested:  # Both directions share that run.
            tested, is_open = link, is_open_run(search.terrain, beside, spot)
        if is_open and not touches_trigger(search.terrain, start, beside):
            count = _add(search, count, as_int64(network.start[link]), as_int64(-1), link, True)
    return count


@subroutine
def _straight_runs(search: StretchSearch, spot: Vector, along_links: int) -> int:
    candidates, count = as_int64(0), along_links
    for waypoint in range(len(search.positions)):
        gap = _floor_gap(row(search.network.position, waypoint), spot)
        is_wanted = _is_worth_trying(search, candidates, gap) and search.can_leave_on_foot[waypoint]
        if is_wanted and not _ends_a_found_link(search, along_links, waypoint):
            candidates = _offer(search, candidates, waypoint, gap)
    for index, waypoint in enumerate(search.nearest[:candidates]):
        if is_open_run(search.terrain, row(search.positions, waypoint), spot):
            count = _add_straight(search, count, waypoint, spot)
            if search.gaps[index] < AT_WAYPOINT or count == along_links + _MOST_STRAIGHT:
                break
    return count


@subroutine
def _ends_a_found_link(search: StretchSearch, count: int, waypoint: int) -> bool:
    """A run from either end of a link through the spot must keep that link's rules."""
    for found in search.found[:count]:
        if found.waypoint == waypoint or search.network.end[found.link] == waypoint:
            return True
    return False


@subroutine
def _round_a_corner(search: StretchSearch, spot: Vector) -> int:
    candidates = as_int64(0)
    for point, link in enumerate(search.locator.link_under):
        gap = _floor_gap(row(search.sight_points, point), spot)
        if link >= 0 and _is_worth_trying(search, candidates, gap) and _has_a_way(search, link):
            candidates = _offer(search, candidates, point, gap)
    for point in search.nearest[:candidates]:
        if is_open_run(search.terrain, row(search.sight_points, point), spot):
            return _by_way_of_link(search, point)
    return as_int64(0)


@inlined
def _has_a_way(search: StretchSearch, link: int) -> bool:
    """Returns whether the link may be used in either direction."""
    back = search.network.way_back[link]
    return bool(search.is_link_usable[link] or (back >= 0 and search.is_link_usable[back]))


@subroutine
def _by_way_of_link(search: StretchSearch, point: int) -> int:
    """Adds the stretches that follow a link up to this sight point, and turn off there."""
    network, under, count = search.network, as_int64(search.locator.link_under[point]), as_int64(0)
    for link in (under, as_int64(network.way_back[under])):
        if min(under, link) >= 0 and search.is_link_usable[link]:
            start, corner = as_int64(network.start[link]), row(search.sight_points, point)
            if not touches_trigger(search.terrain, row(search.positions, start), corner):
                count = _add(search, count, start, point, link, True)
    return count


@subroutine
def _add_straight(search: StretchSearch, count: int, waypoint: int, spot: Vector) -> int:
    """Adds a straight run, priced by the walk from that waypoint that it most nearly follows."""
    network, best, least = search.network, as_int64(-1), math.inf
    for link in range(network.first_link[waypoint], network.first_link[waypoint + 1]):
        gap = distance(row(network.middle, link), spot)
        if network.on_foot[link] and gap < least:
            best, least = as_int64(link), gap
    return _add(search, count, waypoint, as_int64(-1), best, False)


@inlined
def _add(
    search: StretchSearch, count: int, waypoint: int, corner: int, link: int, is_on_link: bool
) -> int:
    found = search.found[count]
    found.waypoint, found.corner, found.link, found.is_on_link = waypoint, corner, link, is_on_link
    return count + 1


@inlined
def _is_worth_trying(search: StretchSearch, count: int, gap: float) -> bool:
    return gap <= FARTHEST_SNAP and (count < MOST_TRIED or gap < search.gaps[count - 1])


@subroutine
def _offer(search: StretchSearch, count: int, candidate: int, gap: float) -> int:
    """Keeps the candidate if it is among the nearest, and returns how many are kept."""
    if not _is_worth_trying(search, count, gap):
        return count
    place = min(count, MOST_TRIED - 1)
    while place > 0 and search.gaps[place - 1] > gap:
        search.nearest[place], search.gaps[place] = (
            search.nearest[place - 1],
            search.gaps[place - 1],
        )
        place -= 1
    search.nearest[place], search.gaps[place] = candidate, gap
    return min(count + 1, MOST_TRIED)


@inlined
def _ends(search: StretchSearch, link: int) -> tuple[Vector, Vector]:
    network = search.network
    return row(search.positions, network.start[link]), row(search.positions, network.end[link])


@inlined
def _floor_gap(point: Vector, spot: Vector) -> float:
    """Returns a distance in which height counts double, so that other floors are tried last."""
    x, y, z = minus(point, spot)
    return math.sqrt(x * x + y * y + 4 * z * z)
