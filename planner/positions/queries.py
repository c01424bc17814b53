"""Queries for places, and their answers."""

from collections.abc import Mapping

from msgspec import Struct, field

from planner.game import Vector


class PlaceQuery(Struct, frozen=True, omit_defaults=True):
    """Among the waypoints that meet `require`, rank by the weighted mean of `weights`."""

    weights: Mapping[str, float]
    require: Mapping[str, float] = field(default_factory=dict)
    """The least value of each of these criteria."""
    within_seconds: float | None = None
    fallback: "PlaceQuery | None" = None
    """Tried when no waypoint qualifies."""


class Spot(Struct, frozen=True):
    waypoint: str
    position: Vector
    score: float
    seconds: float
    crouch: bool
    """It is hidden only from a bot that crouches."""


class Places(Struct, frozen=True):
    status: str
    """`found`, `fallback` or `none`."""
    spots: list[Spot]
    confirmed: bool
    """Rays against the level's geometry bear out what was required of sight."""


_HIDDEN = {"hidden": 0.75}
_ON_TARGET = {"sees_target": 1.0}
_COVER = {"safe_way": 3.0, "near": 3.0, "far_from_enemies": 1.0, "hidden": 1.0}
_FIRING = {"safe_way": 2.0, "quick_cover": 1.0, "hidden": 2.0}
_AMBUSH = {"ambush": 2.0, "near_target": 1.0, "quick_cover": 1.0, "safe_way": 1.0}
_OPEN = {"near_target": 3.0, "room": 1.0, "open_sky": 1.0}

PRESETS = {
    "cover": PlaceQuery(_COVER, _HIDDEN, 4.0, PlaceQuery(_COVER, _HIDDEN)),
    "firing": PlaceQuery(_FIRING, _ON_TARGET | _HIDDEN, fallback=PlaceQuery(_FIRING, _ON_TARGET)),
    "ambush": PlaceQuery(
        _AMBUSH,
        _ON_TARGET | _HIDDEN | {"near_target": 0.01},
        fallback=PlaceQuery(_AMBUSH, _HIDDEN | {"near_target": 0.01}),
    ),
    "exit": PlaceQuery({"safe_way": 1.0}),
    "open": PlaceQuery(
        _OPEN,
        {"room": 0.5, "open_sky": 0.75, "near_target": 0.01},
        fallback=PlaceQuery(_OPEN, {"room": 0.5, "near_target": 0.01}),
    ),
}
ESCAPE = PlaceQuery(
    {"far_from_enemies": 2.0, "safe_way": 2.0},
    _HIDDEN,
    fallback=PlaceQuery({"far_from_enemies": 1.0}),
)
"""The `exit` of a bot that names none."""
