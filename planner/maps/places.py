"""A place is a waypoint id or a position. A player, a pickup or a spot stands for its place."""

import reprlib
from collections.abc import Sequence
from typing import Any, Protocol

from defilade.base.errors import DefiladeError
from defilade.planner import limits
from defilade.planner.maps.locator import FARTHEST_SNAP
from defilade.ut2004.game import Vector

Place = str | Sequence[float]


class Placed(Protocol):
    @property
    def position(self) -> Place | None: ...


Where = Place | Placed


def as_place(where: Where) -> str | Vector:
    """Returns a waypoint's id, or a position that has been checked."""
    place: Any = getattr(where, "position", where)
    if place is None and where is not None:
        message = f"That {type(where).__name__}'s place is not known."
        raise DefiladeError("bad_position", f"{message} Test its `position` for None.")
    place = getattr(place, "waypoint", place) if place is where else as_place(place)
    return place if isinstance(place, str) else checked_position(place)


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
