"""Finds the links between waypoints by walking the geometry, as a level editor does."""

import math
from collections import defaultdict
from collections.abc import Sequence

from scipy.spatial import KDTree

from defilade.base.compiled import kernel
from defilade.planner.maps.collision.box_tree import BoxTree
from defilade.planner.maps.collision.rays import is_clear
from defilade.planner.maps.collision.walking import BLOCKED, DEEPEST_FLOOR, floor_height
from defilade.planner.maps.graph import Link, Reach, Waypoint, WaypointKind
from defilade.planner.maps.links.triggers import TOUCH_RADIUS
from defilade.ut2004.game import (
    BODY_RADIUS,
    STEP_HEIGHT,
    Vector,
    between,
    flat_distance,
    share_along,
)
from defilade.ut2004.vectors import moved, raised

_LONGEST_LINK = 640.0
_MARGIN = 15.0  # Room to spare for a bot that steers four times a second.
_RADIUS = BODY_RADIUS + _MARGIN
_GOOD_DETOUR = 1.2
_STRIDE, _RAY_HEIGHTS = 16.0, (36.0, 60.0, 86.0)
_TRIGGERS = (WaypointKind.JUMP_PAD, WaypointKind.TELEPORTER, WaypointKind.LIFT_CENTER)


def find_links(waypoints: Sequence[Waypoint], solids: BoxTree) -> list[Link]:
    positions = [waypoint.position for waypoint in waypoints]
    triggers = [waypoint.position for waypoint in waypoints if waypoint.kind in _TRIGGERS]
    falls: dict[int, dict[int, float]] = defaultdict(dict)
    for pair in sorted(KDTree(positions).query_pairs(_LONGEST_LINK)):
        for a, b in (pair, pair[::-1]):
            if _may_link(waypoints[a], waypoints[b]):
                fall = _fall_by_rays(solids, positions[a], positions[b])
                if fall != BLOCKED and not _brushes(positions[a], positions[b], triggers):
                    falls[a][b] = fall

    def has_good_detour(a: int, b: int) -> bool:
        direct = math.dist(positions[a], positions[b])
        for via in falls[a]:
            if b in falls.get(via, ()) and waypoints[via].kind not in _TRIGGERS:
                legs = [math.dist(positions[via], positions[end]) for end in (a, b)]
                falls_no_more = falls[a][via] + falls[via][b] <= falls[a][b] + 1
                if max(legs) < direct and sum(legs) < _GOOD_DETOUR * direct and falls_no_more:
                    return True
        return False

    return [
        Link(a, b, int(Reach.WALK | Reach.JUMP if fall else Reach.WALK), radius=_RADIUS)
        for a, ends in falls.items()
        for b, fall in ends.items()
        if not has_good_detour(a, b)
    ]


def _may_link(start: Waypoint, end: Waypoint) -> bool:
    if WaypointKind.LIFT_CENTER in (start.kind, end.kind) or start.kind is WaypointKind.JUMP_PAD:
        return False
    return end.kind not in _TRIGGERS or start.position[2] == end.position[2]


def _brushes(start: Vector, end: Vector, triggers: Sequence[Vector]) -> bool:
    """Returns whether the way passes over a pad, teleporter or lift that is not one of its ends."""
    return any(
        flat_distance(trigger, between(start, end, share_along(start, end, trigger)))
        < TOUCH_RADIUS + _MARGIN
        for trigger in triggers
        if trigger not in (start, end) and abs(trigger[0] - start[0]) < 2 * _LONGEST_LINK
    )


@kernel
def _fall_by_rays(solids: BoxTree, start: Vector, end: Vector) -> float:
    """Returns the highest drop on a straight run, or `BLOCKED`.

    The swept box of `walking.py` would refuse a few drops off the corners of crates. These rays
    stay, because a built-in map's name must always give the same links.
    """
    way = (end[0] - start[0], end[1] - start[1], 0.0)
    length = max(math.hypot(way[0], way[1]), 1.0)
    strides, side = math.ceil(length / _STRIDE), (-way[1] / length, way[0] / length, 0.0)
    feet = (start[0], start[1], floor_height(solids, start, 0.0, -DEEPEST_FLOOR))
    deepest = 0.0
    for _ in range(strides):
        if math.isnan(feet[2]):
            return BLOCKED
        for height in _RAY_HEIGHTS:
            for offset in (-_RADIUS, 0.0, _RADIUS):
                probe = raised(moved(feet, side, offset), height)
                if not is_clear(solids, probe, moved(probe, way, 1 / strides)):
                    return BLOCKED
        x, y, z = moved(feet, way, 1 / strides)
        feet = (x, y, floor_height(solids, (x, y, z), STEP_HEIGHT, -DEEPEST_FLOOR))
        if z - feet[2] > STEP_HEIGHT:
            deepest = max(deepest, z - feet[2])
    arrives = abs(floor_height(solids, end, 0.0, -DEEPEST_FLOOR) - feet[2]) < STEP_HEIGHT
    return deepest if arrives else BLOCKED
