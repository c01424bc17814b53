"""Turns the players, pickups and spots among a call's arguments into plain ids and positions."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

from msgspec.structs import replace

from defilade.base.errors import wrong_type
from defilade.base.limits import check_amount, check_count, check_name
from defilade.planner import limits
from defilade.planner.maps.places import Place, Where, as_place, checked_position
from defilade.planner.state import BotState, Enemy, Leader, Zone, as_enemy
from defilade.ut2004.game import Vector

_LISTS_OF_PLACES = ("teammates", "pickups_present", "pickups_absent", "pickups_taken")


def plain_places(places: Iterable[Where], what: str) -> list[Place]:
    if isinstance(places, str) or not isinstance(places, Iterable):
        raise wrong_type(what, "a list", places)
    listed = list(places)
    check_count(len(listed), limits.WAYPOINTS, "places")
    return [as_place(place) for place in listed]


def plain_state(state: BotState) -> BotState:
    """Returns the state in the form that a message can carry."""
    check_time(state)
    lists = {
        name: plain_places(places, f"`{name}`")
        for name in _LISTS_OF_PLACES
        if not isinstance(places := getattr(state, name), tuple) or places
    }
    for name, kind in (("enemies", Enemy), ("zones", Zone)):
        if isinstance(given := getattr(state, name), str) or not isinstance(given, Iterable):
            raise wrong_type(f"`{name}`", f"a list of {kind.__name__}", given)
    enemies = [_with_plain_place(as_enemy(enemy)) for enemy in state.enemies]
    zones = [_with_plain_place(zone) if isinstance(zone, Zone) else zone for zone in state.zones]
    return replace(
        state, position=as_place(state.position), enemies=enemies or (), zones=zones or (), **lists
    )


def aim_of(target: Where | None, facing: Vector | None) -> tuple[Place | None, Vector | None]:
    """Returns a query's target and the way that it faces, which a `Player` knows by itself."""
    facing = getattr(target, "facing", None) if facing is None else facing
    place = None if target is None else as_place(target)
    if isinstance(facing, str | Real):
        raise wrong_type("`target_facing`", "a direction of three numbers", facing)
    return place, None if facing is None else checked_position(facing)


def as_leader(given: Any) -> Leader:
    """Returns the `Leader` for itself, for an id, or for a `Player`."""
    if not isinstance(getattr(given, "id", given), str):
        raise wrong_type("the leader", "a player, its id or a Leader", given)
    check_name(name := getattr(given, "id", given), "the leader's id")
    position, velocity, goal = (
        getattr(given, key, None) for key in ("position", "velocity", "goal")
    )
    if time := given.time if isinstance(given, Leader) else None:
        check_amount("the leader's time", time)
    return Leader(
        name,
        None if position is None else as_place(position),
        None if velocity is None else checked_position(velocity),
        None if goal is None else as_place(goal),
        time,
    )


def check_time(state: BotState) -> None:
    """Refuses anything but a state with a usable clock, for code that reads that clock early."""
    if not isinstance(state, BotState):
        raise wrong_type("`state`", "a BotState", state)
    check_amount("time", 0 if state.time is None else state.time)


def _with_plain_place(report: Any) -> Any:
    return replace(report, position=as_place(report.position))
