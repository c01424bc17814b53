"""Turns the things that a bot may name as a place into ids and positions."""

from collections.abc import Iterable
from numbers import Number
from typing import Any

from defilade.base.errors import DefiladeError, wrong_type
from defilade.base.limits import check_count, check_name
from defilade.bridge.routing.known_map import KnownMap
from defilade.bridge.routing.route_source import Trip
from defilade.planner import limits
from defilade.planner.maps.graph import Pickup
from defilade.planner.maps.places import Place, Where, as_place, checked_position
from defilade.planner.places.interception import Interception
from defilade.planner.places.queries import Spot
from defilade.planner.request.restrictions import Restrictions
from defilade.planner.state import intent_number
from defilade.ut2004.game import Vector


def place_of(where: Where, level: KnownMap) -> str | Vector:
    """Returns a full waypoint id, or a position that has been checked."""
    if isinstance(where, Pickup):
        where = level.senses.spot_of(where)
    elif isinstance(where, Spot | Interception):
        where = where.waypoint
    elif isinstance(where, str) and level.senses.is_player(where):
        message = f"{where} is a player's id, which says nothing of its place."
        raise DefiladeError("bad_position", f"{message} Give the Player or the Enemy.")
    return level.place_named(place) if isinstance(place := as_place(where), str) else place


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
        intent_number(str(trip.intent))
    if trip.squad is not None:
        check_name(trip.squad, "`squad`")
    if not isinstance(trip.restrictions, Restrictions | None):
        raise wrong_type("`restrictions`", "a Restrictions", trip.restrictions)
    return trip


def id_of(player: object, what: str) -> str:
    """Returns the id of a `Player` or an `Enemy`, or an id as it is."""
    if not isinstance(name := getattr(player, "id", player), str):
        raise wrong_type(what, "a player or its id", player)
    check_name(name, what)
    return name
