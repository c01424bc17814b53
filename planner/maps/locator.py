"""From a position to the sight point, link or waypoint where it stands."""

import math
from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Floats, Indices, offsets
from defilade.base.compiled import as_int64, inlined, subroutine
from defilade.planner.maps.collision.box_tree import BoxTree
from defilade.planner.maps.collision.rays import in_sight, is_clear_either_way, may_touch_box
from defilade.planner.maps.network import Network
from defilade.planner.maps.sight.sight import SECOND_RAY_RISE, Sight
from defilade.ut2004.game import BODY_RADIUS, Vector
from defilade.ut2004.vectors import distance, dot, minus, moved, raised, row

FARTHEST_SNAP = 1000.0
AT_WAYPOINT = 40.0
ON_THE_LINK = 2 * BODY_RADIUS
"""A position within this distance of a link's line counts as on that link."""
_CELL = 192.0
_OPEN_REACHES, _OPEN_HEIGHT = (24.0, 44.0, 80.0, 140.0), 16.0
_MOST_CELLS_ACROSS = 256
# A point overhead is on another floor, but one below may be where a jumping pawn will land.
_ABOVE_COUNTS, _BELOW_COUNTS = 4.0, 2.0
# How strictly the line from a position to its point is tested. The last suits a sunken position.
_ANY, _IN_THE_OPEN, _IF_RAISED = range(3)


class Locator(NamedTuple):
    """The sight points where a pawn can stand, sorted into square cells."""

    corner_x: float
    corner_y: float
    cell: float
    columns: int
    rows: int
    first_entry: Indices
    entry_point: Indices
    entry_position: Floats
    open_reach: Floats
    """How far round each entry there is no wall. It is -1 until that is first needed."""
    link_under: Indices
    """For each sight point, the link that it lies on. -1 for waypoints and points in the air."""
    walls: BoxTree


def build_locator(network: Network, sight: Sight, walls: BoxTree) -> Locator:
    ends = zip(network.start.tolist(), network.end.tolist(), strict=True)
    # Every bot may use the game's own links, so only those are snapped to.
    is_own_walk = network.on_foot & ~network.is_shortcut
    walks = {frozenset(pair): link for link, pair in enumerate(ends) if is_own_walk[link]}
    under = np.array([walks.get(frozenset(pair), -1) for pair in sight.between.tolist()], np.int32)
    points = np.append(np.flatnonzero(~network.is_added), np.flatnonzero(under >= 0))
    flat = sight.points[points, :2].astype(np.float64)
    corner = flat.min(axis=0)
    cell = max(_CELL, float(np.ptp(flat, axis=0).max()) / _MOST_CELLS_ACROSS)
    places = ((flat - corner) // cell).astype(np.int32)
    columns, rows = (places.max(axis=0) + 1).tolist()
    cells = places[:, 1] * columns + places[:, 0]
    order = np.argsort(cells, kind="stable")
    return Locator(
        corner_x=float(corner[0]),
        corner_y=float(corner[1]),
        cell=cell,
        columns=columns,
        rows=rows,
        first_entry=offsets(cells[order], columns * rows),
        entry_point=points[order].astype(np.int32),
        entry_position=np.ascontiguousarray(sight.points[points[order]]),
        open_reach=np.full(len(points), -1, np.float32),
        link_under=under,
        walls=walls,
    )


@subroutine
def nearest_point(locator: Locator, position: Vector) -> tuple[int, float, bool]:
    """Returns the nearest point on the same floor and on this side of any wall, and its distance.

    If every point is behind something, it returns the nearest, and True for "walled off".
    """
    entry = _nearest_entry(locator, position, as_int64(_ANY))
    is_walled_off = False
    if not (
        _is_in_open_space(locator, entry, position)
        or _is_open_between(
            locator, position, row(locator.entry_position, entry), as_int64(_IN_THE_OPEN)
        )
    ):
        other = _nearest_entry(locator, position, as_int64(_IN_THE_OPEN))
        other = other if other >= 0 else _nearest_entry(locator, position, as_int64(_IF_RAISED))
        is_walled_off = other < 0
        entry = entry if is_walled_off else other
    gap = distance(position, row(locator.entry_position, entry))
    return locator.entry_point[entry], gap, is_walled_off


@subroutine
def _is_in_open_space(locator: Locator, entry: int, position: Vector) -> bool:
    """Returns whether the position is in the empty box round the entry, and so needs no ray."""
    point = row(locator.entry_position, entry)
    if locator.open_reach[entry] < 0:
        found = 0.0
        for reach in _OPEN_REACHES:
            if may_touch_box(locator.walls, point, (reach, reach, _OPEN_HEIGHT)):
                break
            found = reach
        locator.open_reach[entry] = found
    x, y, z = minus(position, point)
    return bool(max(abs(x), abs(y)) < locator.open_reach[entry] and abs(z) < _OPEN_HEIGHT)


@subroutine
def _is_open_between(locator: Locator, position: Vector, point: Vector, rule: int) -> bool:
    if rule == _ANY or len(locator.walls.after) == 0:
        return True
    if rule == _IF_RAISED:
        return in_sight(locator.walls, position, point)
    if is_clear_either_way(locator.walls, position, point):
        return True
    # The way may lead over a kerb, but not up through a ceiling.
    above, above_point = raised(position, SECOND_RAY_RISE), raised(point, SECOND_RAY_RISE)
    return (
        is_clear_either_way(locator.walls, position, above)
        and is_clear_either_way(locator.walls, above, above_point)
        and is_clear_either_way(locator.walls, above_point, point)
    )


@subroutine
def _nearest_entry(locator: Locator, position: Vector, rule: int) -> int:
    x = (position[0] - locator.corner_x) / locator.cell
    y = (position[1] - locator.corner_y) / locator.cell
    best, least_square = -1, math.inf if rule == _ANY else FARTHEST_SNAP**2
    reach = 0.5  # In cells. The square grows until nothing outside it could be nearer.
    while True:
        left, right = max(int(x - reach), 0), min(int(x + reach), locator.columns - 1)
        for line in range(max(int(y - reach), 0), min(int(y + reach) + 1, locator.rows)):
            if left > right:
                break
            first = locator.first_entry[line * locator.columns + left]
            for entry in range(first, locator.first_entry[line * locator.columns + right + 1]):
                point = row(locator.entry_position, entry)
                square = _floor_distance_squared(position, point)
                if square < least_square and _is_open_between(locator, position, point, rule):
                    best, least_square = entry, square
        if least_square <= (reach * locator.cell) ** 2:
            return best
        reach *= 2


@inlined
def _floor_distance_squared(position: Vector, point: Vector) -> float:
    x, y, rise = minus(point, position)
    z = rise * (_ABOVE_COUNTS if rise > 0 else _BELOW_COUNTS)
    return x * x + y * y + z * z


@subroutine
def link_at(
    network: Network, locator: Locator, point: int, position: Vector, uses_shortcuts: bool
) -> int:
    """Returns the link that a pawn near `point` is on, or -1 to head for that waypoint."""
    if point >= len(network.position):
        return int(locator.link_under[point])
    waypoint = row(network.position, point)
    best, best_gap = -1, ON_THE_LINK
    if distance(position, waypoint) > AT_WAYPOINT:
        for link in range(network.first_link[point], network.first_link[point + 1]):
            way = minus(row(network.position, network.end[link]), waypoint)
            share = dot(minus(position, waypoint), way) / max(dot(way, way), 1.0)
            gap = distance(position, moved(waypoint, way, share))
            is_usable = network.on_foot[link] and (uses_shortcuts or not network.is_shortcut[link])
            if is_usable and 0 < share < 1 and gap < best_gap:
                best, best_gap = link, gap
    return best


@subroutine
def waypoint_at(network: Network, locator: Locator, point: int, position: Vector) -> int:
    """Returns `point` if it is a waypoint, or else the nearer end of its link."""
    if point < len(network.position):
        return point
    link = locator.link_under[point]
    start, end = network.start[link], network.end[link]
    to_start = distance(position, row(network.position, start))
    return int(start if to_start < distance(position, row(network.position, end)) else end)


@subroutine
def snap(
    network: Network, locator: Locator, position: Vector, named: int
) -> tuple[int, int, float, bool]:
    """Returns the sight point, the waypoint, the distance off, and whether it is walled off.

    `named` is the waypoint's index if the place was given as an id, and else -1.
    """
    if named >= 0:
        return named, named, 0.0, False
    point, gap, is_walled_off = nearest_point(locator, position)
    return (
        as_int64(point),
        as_int64(waypoint_at(network, locator, point, position)),
        gap,
        is_walled_off,
    )
