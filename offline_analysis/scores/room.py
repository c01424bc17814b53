"""How much room a pawn has: to the floor, the ceiling, walls and ledges."""

import math

import numpy as np

from defilade.base.arrays import Floats
from defilade.base.compiled import kernel, subroutine
from defilade.planner.maps.collision.box_tree import BoxTree
from defilade.planner.maps.collision.rays import cast, unit_normal
from defilade.ut2004.game import BODY_HALF_HEIGHT, STEEPEST_FLOOR_NORMAL, Vector
from defilade.ut2004.vectors import moved, raised, row

NO_FLOOR_DEPTH = 3 * BODY_HALF_HEIGHT
_FARTHEST_WALL, _FARTHEST_LEDGE, _HIGHEST_CEILING = 1000.0, 512.0, 2000.0
_STRIDE = 32.0
_LEDGE_DEPTH = 64.0  # A drop that a single jump cannot climb back.
_ROOMY = 128.0


def floor_depths(solids: BoxTree, positions: Floats) -> Floats:
    """Returns how far below each position the ground is, up to `NO_FLOOR_DEPTH`."""
    return _clear_heights(solids, positions, -NO_FLOOR_DEPTH)


def feet_under(solids: BoxTree, positions: Floats) -> Floats:
    depths, feet = floor_depths(solids, positions), positions.copy()
    feet[:, 2] -= np.where(depths < NO_FLOOR_DEPTH, depths, BODY_HALF_HEIGHT)
    return feet


def room_scores(solids: BoxTree, feet: Floats) -> dict[str, Floats]:
    centers = feet + np.array([0, 0, BODY_HALF_HEIGHT], np.float32)
    above = _clear_heights(solids, centers, _HIGHEST_CEILING - BODY_HALF_HEIGHT)
    walls, ledges = _clearances(solids, centers, 16, _FARTHEST_WALL, _FARTHEST_LEDGE)
    headroom = above + np.float32(BODY_HALF_HEIGHT)
    return {"headroom": headroom, "wall_distance": walls, "ledge_distance": ledges}


def tightness(solids: BoxTree, points: Floats) -> Floats:
    """Returns how tight each point is: 0 with no wall or ledge near, and 1 when touching one."""
    nearest = _clearances(solids, points, 8, _ROOMY, _ROOMY).min(axis=0)
    shares: Floats = 1 - nearest / np.float32(_ROOMY)
    return shares


@kernel
def _clear_heights(solids: BoxTree, positions: Floats, rise: float) -> Floats:
    heights = np.empty(len(positions), np.float32)
    for index in range(len(positions)):
        start = row(positions, index)
        heights[index] = cast(solids, start, raised(start, rise), False)[0] * abs(rise)
    return heights


@kernel
def _clearances(
    solids: BoxTree, centers: Floats, directions: int, wall_reach: float, ledge_reach: float
) -> Floats:
    """Returns two rows: the distances to the nearest wall, and to the nearest ledge."""
    found = np.empty((2, len(centers)), np.float32)
    for index in range(len(centers)):
        center, wall, ledge = row(centers, index), wall_reach, ledge_reach
        for turn in range(directions):
            angle = turn * math.tau / directions
            heading = (math.cos(angle), math.sin(angle), 0.0)
            share, struck = cast(solids, center, moved(center, heading, wall_reach), False)
            if struck >= 0 and abs(unit_normal(solids, struck)[2]) < STEEPEST_FLOOR_NORMAL:
                wall = min(wall, share * wall_reach)
            ledge = min(ledge, _to_ledge(solids, center, heading, min(ledge, share * wall_reach)))
        found[0, index], found[1, index] = wall, ledge
    return found


@subroutine
def _to_ledge(solids: BoxTree, center: Vector, heading: Vector, limit: float) -> float:
    """Returns the distance to a ledge along `heading`, or infinity. A slope is not a ledge."""
    depth = BODY_HALF_HEIGHT + _LEDGE_DEPTH
    for stride in range(1, math.ceil(limit / _STRIDE)):
        ahead = moved(center, heading, _STRIDE)
        if cast(solids, center, ahead, True)[1] >= 0:
            break
        share, struck = cast(solids, ahead, raised(ahead, -depth), False)
        if struck < 0:
            return (stride - 0.5) * _STRIDE
        center = raised(ahead, BODY_HALF_HEIGHT - share * depth)
    return math.inf
