"""Single rays and boxes against a box tree, for use inside other kernels."""

import math

from defilade.base.arrays import Floats
from defilade.base.compiled import inlined, subroutine
from defilade.planner.maps.collision.box_tree import BoxTree
from defilade.planner.maps.sight.sight import SECOND_RAY_RISE
from defilade.ut2004.game import Vector
from defilade.ut2004.vectors import cross, dot, minus, moved, raised, row

_TRIM = 0.5
_PARALLEL = 1e-10
_SEAM = 1e-7  # Triangles overlap by this share, so that no ray slips between two.


@subroutine
def cast(tree: BoxTree, start: Vector, end: Vector, stop_at_any: bool) -> tuple[float, int]:
    """Returns the share of the ray before its hit, and the triangle. A clear ray gives (1, -1)."""
    way = minus(end, start)
    pace = (1 / (way[0] or 1e-30), 1 / (way[1] or 1e-30), 1 / (way[2] or 1e-30))
    nearest, struck = 1.0, -1
    node = 0
    while node < len(tree.after):
        enter, leave = 0.0, nearest
        for axis in range(3):
            low = (tree.low[node, axis] - start[axis]) * pace[axis]
            high = (tree.high[node, axis] - start[axis]) * pace[axis]
            enter, leave = max(enter, min(low, high)), min(leave, max(low, high))
        if enter > leave:
            node = tree.after[node]
            continue
        for triangle in range(tree.first_triangle[node], tree.first_triangle[node + 1]):
            share = _share_to_triangle(tree.triangles[triangle], start, way)
            if share < nearest and not _passes_from_behind(tree, triangle, way):
                nearest, struck = share, triangle
                if stop_at_any:
                    return nearest, struck
        node += 1
    return nearest, struck


@subroutine
def cast_down(tree: BoxTree, start: Vector, depth: float) -> tuple[float, int]:
    """Returns what `cast` does for a ray straight down. Its boxes are quicker to test."""
    way, bottom = (0.0, 0.0, -depth), raised(start, -depth)
    nearest, struck = 1.0, -1
    node = 0
    while node < len(tree.after):
        if misses_node(tree, node, bottom, start):
            node = tree.after[node]
            continue
        for triangle in range(tree.first_triangle[node], tree.first_triangle[node + 1]):
            share = _share_to_triangle(tree.triangles[triangle], start, way)
            if share < nearest and not _passes_from_behind(tree, triangle, way):
                nearest, struck, bottom = share, triangle, raised(start, -depth * share)
        node += 1
    return nearest, struck


@inlined
def misses_node(tree: BoxTree, node: int, low: Vector, high: Vector) -> bool:
    """Returns whether the box from `low` to `high` lies apart from the node's."""
    is_apart = False
    for axis in range(3):
        is_apart |= (tree.low[node, axis] > high[axis]) | (tree.high[node, axis] < low[axis])
    return bool(is_apart)


@subroutine
def may_touch_box(tree: BoxTree, center: Vector, half: Vector) -> bool:
    """Returns False only if no triangle touches the box. It may return True when none does."""
    low, high, node = minus(center, half), moved(center, half, 1.0), 0
    while node < len(tree.after):
        if misses_node(tree, node, low, high):
            node = tree.after[node]
            continue
        for triangle in range(tree.first_triangle[node], tree.first_triangle[node + 1]):
            if not _is_apart(tree.triangles[triangle], center, half):
                return True
        node += 1
    return False


@inlined
def _is_apart(corners: Floats, center: Vector, half: Vector) -> bool:
    """Returns whether a face of the box, or the triangle's plane, separates the two."""
    a, b, c = (
        minus(row(corners, 0), center),
        minus(row(corners, 1), center),
        minus(row(corners, 2), center),
    )
    for axis in range(3):
        least, most = min(a[axis], b[axis], c[axis]), max(a[axis], b[axis], c[axis])
        if least > half[axis] or most < -half[axis]:
            return True
    normal = cross(minus(b, a), minus(c, a))
    return abs(dot(normal, a)) > dot(half, (abs(normal[0]), abs(normal[1]), abs(normal[2])))


@inlined
def is_clear(tree: BoxTree, start: Vector, end: Vector) -> bool:
    return cast(tree, start, end, True)[1] < 0


@inlined
def in_sight(tree: BoxTree, a: Vector, b: Vector) -> bool:
    rise = SECOND_RAY_RISE
    return is_clear_either_way(tree, a, b) or is_clear_either_way(
        tree, raised(a, rise), raised(b, rise)
    )


@subroutine
def is_clear_either_way(tree: BoxTree, a: Vector, b: Vector) -> bool:
    """Sight is mutual, so a point that sees out from under the terrain is seen too."""
    start, way = trimmed(a, b)
    end = moved(start, way, 1.0)
    struck = cast(tree, start, end, True)[1]
    return struck < 0 or (bool(tree.is_one_sided[struck]) and is_clear(tree, end, start))


@inlined
def trimmed(a: Vector, b: Vector) -> tuple[Vector, Vector]:
    """Returns a ray's start and vector, shortened so that surfaces at its ends do not stop it."""
    way = minus(b, a)
    share = min(_TRIM / math.sqrt(dot(way, way) + 1e-9), 0.25)
    return moved(a, way, share), moved((0.0, 0.0, 0.0), way, 1 - 2 * share)


@subroutine
def unit_normal(tree: BoxTree, triangle: int) -> Vector:
    """Returns the normal on the triangle's front, which need not be the side that a ray met."""
    corners = tree.triangles[triangle]
    normal = cross(minus(row(corners, 1), row(corners, 0)), minus(row(corners, 2), row(corners, 0)))
    size = math.sqrt(dot(normal, normal))
    return (normal[0] / size, normal[1] / size, normal[2] / size)


@inlined
def _passes_from_behind(tree: BoxTree, triangle: int, way: Vector) -> bool:
    return bool(tree.is_one_sided[triangle]) and dot(unit_normal(tree, triangle), way) > 0


@inlined
def _share_to_triangle(corners: Floats, start: Vector, way: Vector) -> float:
    """Returns the share of `way` before the hit, or infinity, by the Moeller-Trumbore test."""
    origin = row(corners, 0)
    side, other_side = minus(row(corners, 1), origin), minus(row(corners, 2), origin)
    across = cross(way, other_side)
    determinant = dot(side, across)
    # Relative, or rounding would make a ray in a large triangle's plane hit it from afar.
    if determinant**2 <= _PARALLEL**2 * dot(side, side) * dot(other_side, other_side) * dot(
        way, way
    ):
        return math.inf
    offset = minus(start, origin)
    u = dot(offset, across) / determinant
    if u < -_SEAM or u > 1 + _SEAM:
        return math.inf
    turned = cross(offset, side)
    v = dot(way, turned) / determinant
    share = dot(other_side, turned) / determinant
    return share if v >= -_SEAM and u + v <= 1 + _SEAM and share >= 0 else math.inf
