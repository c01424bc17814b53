"""Whether a pawn can run straight between two waypoints, with room to spare.

It is stricter than `collision.walking`, which judges walks that the game already allows.
"""

import math

import numpy as np

from defilade.base.arrays import Doubles, Floats
from defilade.base.compiled import inlined, kernel, subroutine
from defilade.planner.maps.collision.box_tree import BoxTree
from defilade.planner.maps.collision.rays import cast, unit_normal
from defilade.ut2004.game import (
    BODY_HALF_HEIGHT,
    BODY_RADIUS,
    STEEPEST_FLOOR_NORMAL,
    STEP_HEIGHT,
    Vector,
)
from defilade.ut2004.vectors import cross, distance, dot, minus, moved, raised, row

STRIDE = 24.0
_MARGIN = 15.0
"""Kept from walls and edges, beyond the body, since a bot drifts wide after a turn."""
_NEAR_AN_END = 72.0
"""Within this of a waypoint there is no margin, since mappers put waypoints close to walls."""
_STEPPED_OVER = STEP_HEIGHT + 0.5
_DEEPEST_UNDER_A_WAYPOINT = 2 * BODY_HALF_HEIGHT
_FARTHEST_FROM_THE_LINE = 90.0
"""Over a hill or through a dip. The planner takes a bot 100 uu off a link to have left it."""
_AXES = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))


@kernel
def straight_run(solids: BoxTree, start: Vector, end: Vector) -> Doubles:
    """The pawn's centre after each stride, both ends included. Empty if it cannot run there."""
    way = (end[0] - start[0], end[1] - start[1], 0.0)
    length = math.hypot(way[0], way[1])
    strides = max(math.ceil(length / STRIDE), 1)
    track = np.empty((strides + 1, 3))
    most_off_line = _FARTHEST_FROM_THE_LINE * distance(start, end) / max(length, 1.0)
    height = _floor_between(solids, start, 0.0, -_DEEPEST_UNDER_A_WAYPOINT)
    for stride in range(strides + 1):
        x, y, on_line = moved(start, minus(end, start), stride / strides)
        if not math.isnan(height):
            height = _floor_between(solids, (x, y, height), STEP_HEIGHT, -STEP_HEIGHT)
        if math.isnan(height) or abs(height + BODY_HALF_HEIGHT - on_line) >= most_off_line:
            return track[:0]
        track[stride, 0], track[stride, 1], track[stride, 2] = x, y, height
    arrives = abs(_floor_between(solids, end, 0.0, -_DEEPEST_UNDER_A_WAYPOINT) - height) < 1
    if length < STRIDE or not arrives or not _has_room(solids, track, length):
        return track[:0]
    for stride in range(strides + 1):
        track[stride, 2] += BODY_HALF_HEIGHT
    return track


@subroutine
def _floor_between(solids: BoxTree, point: Vector, top: float, bottom: float) -> float:
    """The height of the floor between two rises from `point`. NaN if none can be stood on."""
    share, triangle = cast(solids, raised(point, top), raised(point, bottom), False)
    if triangle < 0 or abs(unit_normal(solids, triangle)[2]) < STEEPEST_FLOOR_NORMAL:
        return math.nan
    return point[2] + top + share * (bottom - top)


@subroutine
def _has_room(solids: BoxTree, feet: Doubles, length: float) -> bool:
    """Whether every stride has floor on both sides, and nothing in the body's way."""
    strides = len(feet) - 1
    way = minus(row(feet, strides), row(feet, 0))
    side = (-way[1] / length, way[0] / length, 0.0)
    for stride in range(strides):
        here, ahead = row(feet, stride), row(feet, stride + 1)
        is_near_an_end = min(stride, strides - stride - 1) * length / strides < _NEAR_AN_END
        half_width = BODY_RADIUS + (0.0 if is_near_an_end else _MARGIN)
        if _is_obstructed(solids, here, ahead, side, half_width):
            return False
        for offset in (-half_width, half_width):
            beside = _floor_between(solids, moved(here, side, offset), STEP_HEIGHT, -STEP_HEIGHT)
            if math.isnan(beside) and not is_near_an_end:
                return False
    return True


@subroutine
def _is_obstructed(
    solids: BoxTree, here: Vector, ahead: Vector, side: Vector, half_width: float
) -> bool:
    """Whether any triangle enters the box that the body sweeps. Rays would miss a thin pole."""
    half_height = BODY_HALF_HEIGHT - _STEPPED_OVER / 2
    along = moved((0.0, 0.0, 0.0), minus(ahead, here), 0.5)
    center = raised(moved(here, along, 1.0), _STEPPED_OVER + half_height)
    reach = (
        abs(along[0]) + abs(side[0]) * half_width,
        abs(along[1]) + abs(side[1]) * half_width,
        abs(along[2]) + half_height,
    )
    # These take an offset from the centre to where the box is the cube from -1 to 1.
    forward = moved((0.0, 0.0, 0.0), (along[0], along[1], 0.0), 1 / (along[0] ** 2 + along[1] ** 2))
    across = moved((0.0, 0.0, 0.0), side, 1 / half_width)
    upward = moved((0.0, 0.0, 1 / half_height), forward, -along[2] / half_height)
    node = 0
    while node < len(solids.after):
        is_apart = False
        for axis in range(3):
            is_apart |= solids.low[node, axis] > center[axis] + reach[axis]
            is_apart |= solids.high[node, axis] < center[axis] - reach[axis]
        if is_apart:
            node = solids.after[node]
            continue
        for triangle in range(solids.first_triangle[node], solids.first_triangle[node + 1]):
            corners, frame = solids.triangles[triangle], (forward, across, upward)
            if _meets_cube(
                _in_frame(corners, 0, center, frame),
                _in_frame(corners, 1, center, frame),
                _in_frame(corners, 2, center, frame),
            ):
                return True
        node += 1
    return False


@inlined
def _in_frame(
    corners: Floats, corner: int, center: Vector, frame: tuple[Vector, Vector, Vector]
) -> Vector:
    offset = minus(row(corners, corner), center)
    return dot(offset, frame[0]), dot(offset, frame[1]), dot(offset, frame[2])


@subroutine
def _meets_cube(a: Vector, b: Vector, c: Vector) -> bool:
    """Whether a triangle meets the cube from -1 to 1, by the separating axis theorem."""
    if _separates(cross(minus(b, a), minus(c, a)), a, b, c):
        return False
    for axis in _AXES:
        if _separates(axis, a, b, c):
            return False
        for edge in (minus(b, a), minus(c, b), minus(a, c)):
            if _separates(cross(axis, edge), a, b, c):
                return False
    return True


@inlined
def _separates(axis: Vector, a: Vector, b: Vector, c: Vector) -> bool:
    reach = abs(axis[0]) + abs(axis[1]) + abs(axis[2])
    shadows = (dot(axis, a), dot(axis, b), dot(axis, c))
    return min(shadows) > reach or max(shadows) < -reach
