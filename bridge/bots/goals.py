"""Turns the things that a bot may name as a place into ids and positions."""

from collections.abc import Iterable
from numbers import Number
from typing import Any

from defilade.base.errors import DefiladeError, wrong_type
from defilade.base.limits import check_count
from defilade.bridge.gamebots.messages import Player
from defilade.bridge.perception.flags import Flag
from defilade.bridge.routing.known_map import KnownMap
from defilade.bridge.routing.route_source import Trip
from defilade.planner import limits
from defilade.planner.maps.graph import Pickup
from defilade.planner.maps.places import Place, checked_position
from defilade.planner.places.interception import Interception
from defilade.planner.places.queries import Spot
from defilade.planner.request.restrictions import Restrictions
from defilade.planner.state import Enemy, intent_number
from defilade.ut2004.game import Vector

Where = Place | Pickup | Player | Enemy | Flag | Spot | Interception


def place_of(where: Where, level: KnownMap) -> str | Vector:
    """Returns a full waypoint id, or a position that has been checked."""
    match where:
        case str():
            return level.place_named(where)
        case Pickup():
            return place_of(level.senses.spot_of(where), level)
        case Spot() | Interception():
            return place_of(where.waypoint, level)
        case Player() | Enemy() | Flag():
            if where.position is None:
                message = f"The bot does not know where that {type(where).__name__.lower()} is."
                raise DefiladeError("bad_position", f"{message} Test its `position` for None.")
            return place_of(where.position, level)
    return checked_position(where)


def position_of(where: Where, level: KnownMap) -> Vector:
    place, graph = place_of(where, level), level.senses.graph
    return graph.waypoints[graph.index_of(place)].position if isinstance(place, str) else place


def places_of(where: Where | Iterable[Where], level: KnownMap) -> list[Place]:
    """Returns one place or several as a list. Three numbers are one place."""
    if isinstance(where, str) or not isinstance(where, Iterable):
        return [place_of(where, level)]
    parts: list[Any] = list(where)
    if parts and isinstance(parts[0], Number):
        return [checked_position(parts)]
    if not parts:
        raise DefiladeError("no_goals", "The list of places is empty.")
    check_count(len(parts), limits.WAYPOINTS, "places")
    return [place_of(part, level) for part in parts]


def checked_trip(trip: Trip) -> Trip:
    """Returns the trip. A bad trip raises now, while the traceback leads to the bot's own line."""
    check_count(len(trip.goals), limits.GOALS, "goals")
    if trip.intent is not None:
        intent_number(trip.intent)
    if not isinstance(trip.restrictions, Restrictions | None):
        raise wrong_type("`restrictions`", "a Restrictions", trip.restrictions)
    return trip
