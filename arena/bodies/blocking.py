"""Keeps one body from moving into another. Bodies are upright cylinders."""

import math
from collections.abc import Sequence

from defilade.arena.bodies.body import Body
from defilade.ut2004.game import BODY_RADIUS, Vector

_TOUCHING = 2 * BODY_RADIUS
_WITHIN_A_TICK = 4 * _TOUCHING
_PARTING_SPEED = 220.0
"""How fast a body slides off another that it has landed on, or has been put into."""


def slide_past(
    body: Body, velocity: Vector, seconds: float, bodies: Sequence[Body]
) -> tuple[Vector, Body | None]:
    """Returns the velocity without the part that would take it into a body, and that body."""
    (x, y, z), (vx, vy, vz), bumped = body.position, velocity, None
    blockers = []
    for other in bodies:
        other_x, other_y, other_z = other.position
        if abs(x - other_x) > _WITHIN_A_TICK or other is body:
            continue
        gap = math.hypot(x - other_x, y - other_y)
        height = 2 * (other.half_height if z > other_z else body.half_height)
        if gap < _WITHIN_A_TICK and abs(z - other_z) < height:
            out_x, out_y = ((x - other_x) / gap, (y - other_y) / gap) if gap else (1.0, 0.0)
            least_speed = min((_TOUCHING - gap) / seconds, _PARTING_SPEED)
            blockers.append((out_x, out_y, least_speed))
            if (lacking := least_speed - vx * out_x - vy * out_y) > 1e-6:
                vx, vy, bumped = vx + out_x * lacking, vy + out_y * lacking, other
    # Sliding off one body may lead into another, and then there is no way between them.
    if any(vx * out_x + vy * out_y < min(least, 0) - 1e-3 for out_x, out_y, least in blockers):
        vx = vy = 0.0
    return (vx, vy, vz), bumped
