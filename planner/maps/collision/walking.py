"""Tests whether a pawn can run straight from one position to another.

The run is cut into short strides. A ray finds the floor under each stride, and a box as large as
the body is swept along it. Level strides in a row share one box.
Rays alone would miss a thin pole or a rail.
"""

import math

from defilade.base.arrays import Floats
from defilade.base.compiled import inlined, kernel, subroutine
from defilade.planner.maps.collision.box_tree import BoxTree
from defilade.planner.maps.collision.rays import cast_down, misses_node, unit_normal
from defilade.ut2004.game import BODY_HALF_HEIGHT, STEEPEST_FLOOR_NORMAL, STEP_HEIGHT, Vector
from defilade.ut2004.vectors import cross, dot, minus, moved, raised, row

BLOCKED = -1.0
DEEPEST_FLOOR = 2000.0
_STRIDE = 16.0
_LEVEL = 1e-6
_NEAR_FLOOR = 64.0
_STEPPED_OVER = STEP_HEIGHT + 0.5
_AXES = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))


@kernel
def deepest_fall(solids: BoxTree, start: Vector, end: Vector, radius: float) -> float:
    return fall_on_run(solids, start, end, radius)


@subroutine
def fall_on_run(solids: BoxTree, start: Vector, end: Vector, radius: float) -> float:
    """Returns the highest drop on the run, 0 on even ground, or `BLOCKED`. `radius` is above 0."""
    way = (end[0] - start[0], end[1] - start[1], 0.0)
    length = math.hypot(way[0], way[1])
    strides = math.ceil(length / _STRIDE) if length >= 1 else 0
    feet = (start[0], start[1], floor_height(solids, start, 0.0, -DEEPEST_FLOOR))
    deepest, swept_to = 0.0, feet
    for stride in range(strides):
        if math.isnan(feet[2]):
            return BLOCKED
        ahead = moved(feet, way, 1 / strides)
        feet = (ahead[0], ahead[1], floor_height(solids, ahead, STEP_HEIGHT, -DEEPEST_FLOOR))
        if abs(feet[2] - swept_to[2]) > _LEVEL or stride == strides - 1:
            if is_obstructed(solids, swept_to, (ahead[0], ahead[1], swept_to[2]), radius):
                return BLOCKED
            swept_to = feet
        if ahead[2] - feet[2] > STEP_HEIGHT:
            deepest = max(deepest, ahead[2] - feet[2])
    arrives = abs(floor_height(solids, end, 0.0, -DEEPEST_FLOOR) - feet[2]) < STEP_HEIGHT
    return deepest if arrives else BLOCKED


@subroutine
def floor_height(solids: BoxTree, point: Vector, top: float, bottom: float) -> float:
    """Returns the floor's Z, or NaN if there is none or it is too steep to stand on.

    The ray runs down from `top` to `bottom`, which are heights relative to `point`.
    """
    # The floor is mostly near, and a short ray passes none of the storeys below it.
    for depth in (min(top - bottom, _NEAR_FLOOR), top - bottom):
        share, triangle = cast_down(solids, raised(point, top), depth)
        if triangle >= 0:
            is_floor = abs(unit_normal(solids, triangle)[2]) >= STEEPEST_FLOOR_NORMAL
            return point[2] + top - share * depth if is_floor else math.nan
    return math.nan


@subroutine
def is_obstructed(solids: BoxTree, here: Vector, ahead: Vector, half_width: float) -> bool:
    """Returns whether a triangle is in the body's way as its feet go from `here` to `ahead`."""
    half_height = BODY_HALF_HEIGHT - _STEPPED_OVER / 2
    along = moved((0.0, 0.0, 0.0), minus(ahead, here), 0.5)
    side = moved((0.0, 0.0, 0.0), (-along[1], along[0], 0.0), 1 / math.hypot(along[0], along[1]))
    center = raised(moved(here, along, 1.0), _STEPPED_OVER + half_height)
    reach = (
        abs(along[0]) + abs(side[0]) * half_width,
        abs(along[1]) + abs(side[1]) * half_width,
        abs(along[2]) + half_height,
    )
    # Measured from the centre along these three axes, the box is the cube from -1 to 1.
    forward = moved((0.0, 0.0, 0.0), (along[0], along[1], 0.0), 1 / (along[0] ** 2 + along[1] ** 2))
    across = moved((0.0, 0.0, 0.0), side, 1 / half_width)
    upward = moved((0.0, 0.0, 1 / half_height), forward, -along[2] / half_height)
    low, high, node = minus(center, reach), moved(center, reach, 1.0), 0
    while node < len(solids.after):
        if misses_node(solids, node, low, high):
            node = solids.after[node]
            continue
        for triangle in range(solids.first_triangle[node], solids.first_triangle[node + 1]):
            corners, frame = solids.triangles[triangle], (forward, across, upward)
            if not _misses_triangle(corners, low, high) and _meets_cube(
                _in_frame(corners, 0, center, frame),
                _in_frame(corners, 1, center, frame),
                _in_frame(corners, 2, center, frame),
            ):
                return True
        node += 1
    return False


@inlined
def _misses_triangle(corners: Floats, low: Vector, high: Vector) -> bool:
    is_apart = False
    for axis in range(3):
        a, b, c = corners[0, axis], corners[1, axis], corners[2, axis]
        is_apart |= min(a, b, c) > high[axis] or max(a, b, c) < low[axis]
    return is_apart


@inlined
def _in_frame(
    corners: Floats, corner: int, center: Vector, frame: tuple[Vector, Vector, Vector]
) -> Vector:
    offset = minus(row(corners, corner), center)
    return dot(offset, frame[0]), dot(offset, frame[1]), dot(offset, frame[2])


@subroutine
def _meets_cube(a: Vector, b: Vector, c: Vector) -> bool:
    """Returns whether a triangle meets the cube from -1 to 1, by the separating axis theorem."""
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
