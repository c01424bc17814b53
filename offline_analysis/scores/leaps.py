"""Where along a jump or a drop a bot must leave the ground. A link's flags do not say."""

import math

import numpy as np

from planner.arrays import Floats
from planner.compiled import kernel
from planner.game import (
    BODY_RADIUS,
    RUN_SPEED,
    STEP_HEIGHT,
    Vector,
    fall_seconds,
    flat_distance,
    jump_seconds,
)
from planner.maps.box_tree import BoxTree
from planner.maps.graph import LinkKind
from planner.maps.rays import is_clear
from planner.maps.tactical_map import TacticalMap
from planner.maps.walking import floor_depth
from planner.vectors import minus, moved, raised

_STRIDE = 12.0
_MARGIN = 0.85
_RUN_UP = {1: 90.0, 2: 200.0}  # So that a single or a double jump is high enough at an obstacle.


def leaps(world: TacticalMap) -> dict[str, Floats]:
    """`leap` is 0 for no jump, 1 for a single, 2 for a double, at `take_off` uu from the start."""
    leap, take_off = np.zeros((2, len(world.graph.links)), np.float32)
    for index, link in enumerate(world.graph.links):
        if link.kind in (LinkKind.JUMP, LinkKind.DROP):
            leap[index], take_off[index] = _leap(world.solids, *world.graph.ends_of(link))
    return {"leap": leap, "take_off": take_off}


def _leap(solids: BoxTree, start: Vector, end: Vector) -> tuple[int, float]:
    out, brink, is_blocked = _walk_until_stopped(solids, start, end)
    back, landing, _ = _walk_until_stopped(solids, end, start)
    length = flat_distance(start, end)
    gap, rise = length - out - back, landing - brink
    if out >= length or not math.isfinite(rise):
        return 0, 0.0
    if not is_blocked and rise < 0 and gap < _MARGIN * RUN_SPEED * fall_seconds(-rise):
        return 0, 0.0
    single = _MARGIN * RUN_SPEED * jump_seconds(rise + 5, is_double=False)
    leap = 1 if single > max(gap, 0) + is_blocked * _RUN_UP[1] else 2
    return leap, max(out - (_RUN_UP[leap] + BODY_RADIUS - min(gap, 100) if is_blocked else 5), 0.0)


@kernel
def _walk_until_stopped(solids: BoxTree, start: Vector, end: Vector) -> tuple[float, float, bool]:
    """How far the ground carries, its height there, and whether a wall and not a ledge ends it."""
    way = minus(end, start)
    length = math.hypot(way[0], way[1])
    feet, walked = raised(start, -floor_depth(solids, start)), 0.0
    while walked < length and math.isfinite(feet[2]):
        knee = raised(feet, STEP_HEIGHT)
        ahead = moved(knee, (way[0], way[1], 0.0), _STRIDE / length)
        if not is_clear(solids, knee, ahead):
            return walked, feet[2], True
        depth = floor_depth(solids, ahead)
        if depth > 2 * STEP_HEIGHT:
            break
        feet, walked = raised(ahead, -depth), walked + _STRIDE
    return walked, feet[2], False
