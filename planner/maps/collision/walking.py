"""Whether a pawn can run straight from one position to another."""

import math

from defilade.base.compiled import kernel, subroutine
from defilade.planner.maps.collision.box_tree import BoxTree
from defilade.planner.maps.collision.rays import cast, is_clear, unit_normal
from defilade.ut2004.game import BODY_HALF_HEIGHT, STEEPEST_FLOOR_NORMAL, STEP_HEIGHT, Vector
from defilade.ut2004.vectors import minus, moved, raised

BLOCKED = -1.0
_STRIDE = 16.0
_DEEPEST_FALL = 2000.0
_PROBE_HEIGHTS = (STEP_HEIGHT + 1, 60.0, 2 * BODY_HALF_HEIGHT - 2)


@kernel
def deepest_fall(solids: BoxTree, start: Vector, end: Vector, radius: float) -> float:
    return fall_on_run(solids, start, end, radius)


@subroutine
def fall_on_run(solids: BoxTree, start: Vector, end: Vector, radius: float) -> float:
    """The highest drop on a straight run by a body of `radius`: 0 on even ground, or `BLOCKED`."""
    way = minus(end, start)
    length = math.hypot(way[0], way[1])
    strides = max(1, math.ceil(length / _STRIDE))
    side = (-way[1] / max(length, 1.0), way[0] / max(length, 1.0), 0.0)
    feet = raised(start, -floor_depth(solids, start))
    deepest = 0.0
    for _ in range(strides):
        ahead = moved(feet, (way[0], way[1], 0.0), 1 / strides)
        for height in _PROBE_HEIGHTS:
            for offset in (-radius, 0.0, radius):
                probe = raised(moved(feet, side, offset), height)
                if not is_clear(solids, probe, raised(moved(ahead, side, offset), height)):
                    return BLOCKED
        fall = floor_depth(solids, raised(ahead, STEP_HEIGHT)) - STEP_HEIGHT
        if not math.isfinite(fall):
            return BLOCKED
        if fall > STEP_HEIGHT:
            deepest = max(deepest, fall)
        feet = raised(ahead, -fall)
    arrives = abs(end[2] - floor_depth(solids, end) - feet[2]) < STEP_HEIGHT
    return deepest if arrives else BLOCKED


@subroutine
def floor_depth(solids: BoxTree, point: Vector) -> float:
    """How far down the ground is. Infinite if there is none, or it is too steep to stand on."""
    share, triangle = cast(solids, point, raised(point, -_DEEPEST_FALL), False)
    if triangle < 0 or abs(unit_normal(solids, triangle)[2]) < STEEPEST_FLOOR_NORMAL:
        return math.inf
    return share * _DEEPEST_FALL
