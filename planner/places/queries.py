"""Queries for places, and their answers."""

from collections.abc import Mapping

from msgspec import Struct, field
from msgspec.structs import replace

from defilade.ut2004.game import Vector


class PlaceQuery(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Among the waypoints that meet `require`, rank by the weighted mean of `weights`."""

    weights: Mapping[str, float]
    """A negative weight prefers low values."""
    require: Mapping[str, float] = field(default_factory=dict)
    """The least value of each criterion named. `can_stay` must be 1 unless it is named."""
    within_seconds: float | None = None
    fallback: "PlaceQuery | None" = None
    """Tried when no waypoint qualifies."""
    at_most: Mapping[str, float] = field(default_factory=dict)
    """The greatest value of each criterion named."""

    @property
    def criteria(self) -> tuple[str, ...]:
        return (*self.weights, *self.require, *self.at_most)


class Spot(Struct, frozen=True):
    waypoint: str
    position: Vector
    score: float
    seconds: float
    crouch: bool
    """Whether the bot must crouch there to be hidden."""
    peek: "Spot | None" = None
    """If the query requires `peek`: the spot nearby that sees the target, and the run to it."""
    watches: tuple[Vector, ...] = ()
    """If the query names `watches_ways_in`: the ways in that it sees, the busiest first."""


class Places(Struct, frozen=True):
    status: str
    """`found`, `fallback` or `none`."""
    spots: list[Spot]
    confirmed: bool
    """Whether rays against the level's geometry confirmed what was required of sight."""


_HIDDEN = {"hidden": 0.75}
_ON_TARGET = {"sees_target": 1.0, "in_reach": 1.0}
_COVER = {"safe_way": 3.0, "near": 3.0, "far_from_enemies": 1.0, "hidden": 1.0}
_FIRING = {"safe_way": 2.0, "quick_cover": 1.0, "hidden": 2.0}
_AMBUSH = {"ambush": 2.0, "near_target": 1.0, "quick_cover": 1.0, "safe_way": 1.0}
_OPEN = {"near_target": 3.0, "room": 1.0, "open_sky": 1.0}
_FLANK = {
    "safe_way": 3.0,
    "behind_target": 1.0,
    "own_side": 1.0,
    "hidden": 1.0,
    "room_to_move": 1.0,
}
_UNSEEN = {"behind_target": 107 / 180}  # A GameBots bot sees 107 degrees to each side.
_FLANKING = _ON_TARGET | {"range": 300.0}  # Any nearer, one step by the target changes the side.
_OWN_SIDE = {"own_side": 60 / 180}
_PEEK = {"safe_way": 3.0, "peek": 2.0, "hidden": 1.0}
_HOLD = {"watches_ways_in": 4.0, "near_target": 2.0, "room_to_move": 1.0, "safe_way": 1.0}
_WATCHING = {"watches_ways_in": 0.01, "room_to_move": 0.5}
_NEAR_TARGET = {"near_target": 0.01}
_CLEAR = {"clear_way": 0.8}
_NOT_THROUGH = {"clear_way": 0.4}


def _preset(*choices: PlaceQuery) -> PlaceQuery:
    """Returns a query that tries the choices in turn, and then again asking less of each.

    It first gives up having the place to itself, and then, in two steps, a clear way to it.
    """
    attempts = [
        *(_also(choice, _CLEAR | {"vacant": 1.0}) for choice in choices),
        *(_also(choice, _CLEAR) for choice in choices),
        *(_also(_least_bad(choice), _NOT_THROUGH) for choice in choices),
        *(_least_bad(choice) for choice in choices),
    ]
    query = attempts.pop()
    for attempt in reversed(attempts):
        query = replace(attempt, fallback=query)
    return query


def _also(query: PlaceQuery, require: Mapping[str, float]) -> PlaceQuery:
    return replace(query, require={**query.require, **require})


def _least_bad(query: PlaceQuery) -> PlaceQuery:
    """Returns the query with heavy weights on a clear way and vacancy, in place of requirements."""
    total = sum(query.weights.values())
    return replace(query, weights={**query.weights, "clear_way": 2 * total, "vacant": total})


PRESETS = {
    "cover": _preset(PlaceQuery(_COVER, _HIDDEN, 4.0), PlaceQuery(_COVER, _HIDDEN)),
    "firing": _preset(PlaceQuery(_FIRING, _ON_TARGET | _HIDDEN), PlaceQuery(_FIRING, _ON_TARGET)),
    "ambush": _preset(
        PlaceQuery(_AMBUSH, _ON_TARGET | _HIDDEN | _NEAR_TARGET),
        PlaceQuery(_AMBUSH, _HIDDEN | _NEAR_TARGET),
    ),
    "flank": _preset(
        PlaceQuery(_FLANK, _FLANKING | _UNSEEN | _OWN_SIDE),
        PlaceQuery(_FLANK, _FLANKING | _UNSEEN),
        PlaceQuery(_FLANK, _FLANKING | _OWN_SIDE),
    ),
    "peek": _preset(PlaceQuery(_PEEK, _HIDDEN | {"peek": 0.01}), PlaceQuery(_PEEK, {"peek": 0.01})),
    "hold": _preset(
        PlaceQuery(_HOLD, _WATCHING | _NEAR_TARGET | {"sees_target": 1.0}),
        PlaceQuery(_HOLD, _WATCHING | _NEAR_TARGET),
    ),
    # An exit that the bot names may well be a drop with no way back.
    "exit": _preset(PlaceQuery({"safe_way": 1.0}, {"can_stay": 0.0})),
    "open": _preset(
        PlaceQuery(_OPEN, {"room": 0.5, "open_sky": 0.75} | _NEAR_TARGET),
        PlaceQuery(_OPEN, {"room": 0.5} | _NEAR_TARGET),
    ),
}
ESCAPE = _preset(
    PlaceQuery({"far_from_enemies": 2.0, "safe_way": 2.0}, _HIDDEN),
    PlaceQuery({"far_from_enemies": 1.0}),
)
"""The query that `exit` stands for when the bot names no candidates."""
