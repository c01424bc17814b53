"""Tests a shortcut, which needs more than a clear run: no drop, and room to spare on each side."""

import math

import numpy as np

from defilade.base.arrays import Doubles
from defilade.base.compiled import kernel, subroutine
from defilade.planner.maps.collision.box_tree import BoxTree
from defilade.planner.maps.collision.walking import floor_height, is_obstructed
from defilade.ut2004.game import BODY_HALF_HEIGHT, BODY_RADIUS, STEP_HEIGHT, Vector
from defilade.ut2004.vectors import distance, minus, moved, row

STRIDE = 24.0
_MARGIN = 15.0
"""The extra room from walls and edges on each side, since a bot drifts wide after a turn."""
_NEAR_AN_END = 72.0
"""Within this of a waypoint there is no margin, since mappers put waypoints close to walls."""
_DEEPEST_UNDER_A_WAYPOINT = 2 * BODY_HALF_HEIGHT
_FARTHEST_FROM_THE_LINE = 90.0
"""The most that a hill or dip may differ from the link. At 100 uu a bot counts as off the link."""


@kernel
def straight_run(solids: BoxTree, start: Vector, end: Vector) -> Doubles:
    """Returns the pawn's centre at each stride and both ends, or no rows if it cannot run there."""
    way = (end[0] - start[0], end[1] - start[1], 0.0)
    length = math.hypot(way[0], way[1])
    strides = max(math.ceil(length / STRIDE), 1)
    track = np.empty((strides + 1, 3))
    most_off_line = _FARTHEST_FROM_THE_LINE * distance(start, end) / max(length, 1.0)
    height = floor_height(solids, start, 0.0, -_DEEPEST_UNDER_A_WAYPOINT)
    for stride in range(strides + 1):
        x, y, on_line = moved(start, minus(end, start), stride / strides)
        if not math.isnan(height):
            height = floor_height(solids, (x, y, height), STEP_HEIGHT, -STEP_HEIGHT)
        if math.isnan(height) or abs(height + BODY_HALF_HEIGHT - on_line) >= most_off_line:
            return track[:0]
        track[stride, 0], track[stride, 1], track[stride, 2] = x, y, height
    arrives = abs(floor_height(solids, end, 0.0, -_DEEPEST_UNDER_A_WAYPOINT) - height) < 1
    if length < STRIDE or not arrives or not _has_room(solids, track, length):
        return track[:0]
    for stride in range(strides + 1):
        track[stride, 2] += BODY_HALF_HEIGHT
    return track


@subroutine
def _has_room(solids: BoxTree, feet: Doubles, length: float) -> bool:
    """Returns whether every stride has floor on both sides, and nothing in the body's way."""
    strides = len(feet) - 1
    way = minus(row(feet, strides), row(feet, 0))
    side = (-way[1] / length, way[0] / length, 0.0)
    for stride in range(strides):
        here, ahead = row(feet, stride), row(feet, stride + 1)
        is_near_an_end = min(stride, strides - stride - 1) * length / strides < _NEAR_AN_END
        half_width = BODY_RADIUS + (0.0 if is_near_an_end else _MARGIN)
        if is_obstructed(solids, here, ahead, half_width):
            return False
        for offset in (-half_width, half_width):
            beside = floor_height(solids, moved(here, side, offset), STEP_HEIGHT, -STEP_HEIGHT)
            if math.isnan(beside) and not is_near_an_end:
                return False
    return True
