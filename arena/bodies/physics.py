"""Moves an upright cylinder through one tick, using rays to find floors and walls."""

import math
from typing import NamedTuple

from defilade.base.compiled import kernel, subroutine
from defilade.planner.maps.collision.box_tree import BoxTree
from defilade.planner.maps.collision.rays import cast, cast_down, may_touch_box, unit_normal
from defilade.ut2004.game import (
    BODY_HALF_HEIGHT,
    BODY_RADIUS,
    STEEPEST_FLOOR_NORMAL,
    STEP_HEIGHT,
    Vector,
)
from defilade.ut2004.vectors import dot, minus, moved, raised

_STRIDE = 12.0
_FOOTPRINT = 0.8 * BODY_RADIUS
_TOUCHING = 0.01
_DIAGONAL = math.sqrt(0.5)
_HEADINGS = (
    *((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (-1.0, 0.0, 0.0), (0.0, -1.0, 0.0)),
    *((_DIAGONAL, _DIAGONAL, 0.0), (-_DIAGONAL, _DIAGONAL, 0.0)),
    *((-_DIAGONAL, -_DIAGONAL, 0.0), (_DIAGONAL, -_DIAGONAL, 0.0)),
)
_NONE = (0.0, 0.0, 0.0)


class Solids(NamedTuple):
    fixed: BoxTree
    lift: BoxTree
    """The nearest lift, where it rests."""


Motion = tuple[Vector, Vector, bool, bool, float, Vector]
"""Position, velocity, is on the ground, is on the lift, landing speed, and a wall's normal."""


@kernel
def step(
    solids: Solids,
    lifted: Vector,
    at: Vector,
    velocity: Vector,
    on_ground: bool,
    top: float,
    seconds: float,
) -> Motion:
    """Returns the motion after the tick. The pawn's head is `top` above `at`."""
    landing, wall, on_lift = 0.0, _NONE, False
    strides = int(math.sqrt(dot(velocity, velocity)) * seconds / _STRIDE) + 1
    for _ in range(strides):
        at = moved(at, velocity, seconds / strides)
        if not on_ground and velocity[2] < 0:
            at = _onto_edge(solids, lifted, at, -velocity[2] * seconds / strides)
        at, velocity, struck = _leave_walls(solids, lifted, at, velocity, on_ground, top)
        wall = struck if dot(struck, struck) else wall
        share = 1.0 if on_ground else _probe(solids, lifted, at, raised(at, top))[0]
        if share < 1:
            at = raised(at, (share - 1) * top)
            velocity = (velocity[0], velocity[1], min(velocity[2], 0.0))
        depth, on_lift = _floor_depth(solids, lifted, at)
        reach = BODY_HALF_HEIGHT + (STEP_HEIGHT if on_ground else 0.0)
        if depth <= reach and (on_ground or velocity[2] <= 0):
            landing = landing if on_ground else max(-velocity[2], 1.0)
            at, on_ground = raised(at, BODY_HALF_HEIGHT - depth), True
            velocity = (velocity[0], velocity[1], 0.0)
        else:
            at, on_ground = raised(at, max(BODY_HALF_HEIGHT - depth, 0.0)), False
    return at, velocity, on_ground, on_lift and on_ground, landing, wall


@kernel
def can_stand_up(solids: Solids, lifted: Vector, at: Vector) -> bool:
    for index in range(5):
        start = moved(at, _HEADINGS[index], _FOOTPRINT if index < 4 else 0.0)
        if _probe(solids, lifted, start, raised(start, BODY_HALF_HEIGHT - 2))[0] < 1:
            return False
    return True


@subroutine
def _onto_edge(solids: Solids, lifted: Vector, at: Vector, fallen: float) -> Vector:
    """Lifts a pawn that has just fallen past a floor, whose edge would otherwise act as a wall."""
    sunk = BODY_HALF_HEIGHT - _floor_depth(solids, lifted, at)[0]
    return raised(at, sunk - _TOUCHING) if 0 < sunk <= fallen else at


@subroutine
def _leave_walls(
    solids: Solids, lifted: Vector, at: Vector, velocity: Vector, on_ground: bool, top: float
) -> tuple[Vector, Vector, Vector]:
    """Pushes a pawn out of the walls. Only a pawn on the ground steps over low obstacles."""
    lowest = (STEP_HEIGHT + 0.5 if on_ground else 4.0) - BODY_HALF_HEIGHT
    wall = _NONE
    # Most steps are in the open, and one box then saves two dozen rays.
    middle, half_height = (lowest + top) / 2, (top - lowest) / 2
    if not _may_touch(solids, lifted, raised(at, middle), half_height):
        return at, velocity, wall
    for height in (lowest, middle, top - 2):
        if not _may_touch(solids, lifted, raised(at, height), 0.0):
            continue
        for heading in _HEADINGS:
            start = raised(at, height)
            share, normal = _probe(solids, lifted, start, moved(start, heading, BODY_RADIUS))
            if share < 1 and normal[2] < STEEPEST_FLOOR_NORMAL:
                flat = math.hypot(normal[0], normal[1])
                out = (normal[0] / flat, normal[1] / flat, 0.0)
                at = moved(at, out, -dot(heading, out) * (1 - share) * BODY_RADIUS)
                if dot(velocity, out) < 0:
                    wall, velocity = out, moved(velocity, out, -dot(velocity, out))
    return at, velocity, wall


@subroutine
def _may_touch(solids: Solids, lifted: Vector, center: Vector, half_height: float) -> bool:
    half = (BODY_RADIUS + _TOUCHING, BODY_RADIUS + _TOUCHING, half_height + _TOUCHING)
    return may_touch_box(solids.fixed, center, half) or may_touch_box(
        solids.lift, minus(center, lifted), half
    )


@subroutine
def _floor_depth(solids: Solids, lifted: Vector, at: Vector) -> tuple[float, bool]:
    """Returns the depth of the highest floor under the pawn, and whether that is the lift."""
    reach = BODY_HALF_HEIGHT + STEP_HEIGHT + 1
    least, on_lift = math.inf, False
    for index in range(5):
        start = moved(at, _HEADINGS[index], _FOOTPRINT if index < 4 else 0.0)
        share, triangle = cast_down(solids.fixed, start, reach)
        lift_share, lift_triangle = cast_down(solids.lift, minus(start, lifted), reach)
        is_lift = lift_share < share
        if is_lift:
            share, triangle = lift_share, lift_triangle
        if share < 1 and share * reach < least:
            normal = unit_normal(solids.lift if is_lift else solids.fixed, triangle)
            if abs(normal[2]) >= STEEPEST_FLOOR_NORMAL:
                least, on_lift = share * reach, is_lift
    return least, on_lift


@subroutine
def _probe(solids: Solids, lifted: Vector, start: Vector, end: Vector) -> tuple[float, Vector]:
    """Returns the clear share of a ray, and the normal that faces it."""
    share, triangle = cast(solids.fixed, start, end, False)
    normal = unit_normal(solids.fixed, triangle) if triangle >= 0 else _NONE
    lift_share, triangle = cast(solids.lift, minus(start, lifted), minus(end, lifted), False)
    if lift_share < share:
        normal = unit_normal(solids.lift, triangle)
    facing = moved(_NONE, normal, -1.0 if dot(normal, minus(end, start)) > 0 else 1.0)
    return min(share, lift_share), facing
