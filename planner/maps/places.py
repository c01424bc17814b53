"""A place is a waypoint id or a position."""

import reprlib
from collections.abc import Sequence

from defilade.base.errors import DefiladeError
from defilade.planner import limits
from defilade.planner.maps.locator import FARTHEST_SNAP
from defilade.ut2004.game import Vector

Place = str | Sequence[float]


def checked_position(place: Sequence[float]) -> Vector:
    try:
        x, y, z = place
        if abs(x) + abs(y) + abs(z) < limits.COORDINATE:  # False for NaN too.
            return float(x), float(y), float(z)
    except (TypeError, ValueError):
        pass
    message = f"A place is a waypoint id or three finite numbers, not {reprlib.repr(place)}."
    raise DefiladeError("bad_position", message)


def off_map(position: Vector, map_name: str) -> DefiladeError:
    x, y, z = position
    message = f"({x:.0f}, {y:.0f}, {z:.0f}) is over {FARTHEST_SNAP:.0f} uu from every path"
    return DefiladeError("off_map", f"{message} of {map_name}.")
