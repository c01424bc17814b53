"""Decides whether a written request can be answered, and finds its places on the map.

Checking each number in Python would take longer than the search. So compiled code notices that a
number is wrong, and only then does Python look for it, to name it in the error.
"""

from collections.abc import Sequence, Sized

from msgspec.structs import fields

from defilade.base.compiled import inlined, subroutine
from defilade.base.errors import DefiladeError, wrong_type
from defilade.base.limits import AMOUNT, check_amount
from defilade.planner import limits
from defilade.planner.maps.locator import AT_WAYPOINT, FARTHEST_SNAP, ON_THE_LINK, link_at, snap
from defilade.planner.maps.places import Place, as_place, checked_position
from defilade.planner.request.tables import PlaceRow, Request
from defilade.planner.state import BotState, as_enemy
from defilade.ut2004.items import FULL_LOADS, STRENGTHS
from defilade.ut2004.vectors import (
    distance,
    nearest_on_segment,
    position_of,
    row,
    share_along,
)

ADMITTED, OUT_OF_RANGE = -1, -2
_STOPS_SHORT = 20.0  # The server ends a move about this far before its target.
_EMPTY_WEAPON = 0.25  # What is left of a weapon's strength with no ammunition.
_LISTS = [field.name for field in fields(BotState) if field.default == ()]


@subroutine
def admit_request(request: Request) -> int:
    """Returns `ADMITTED`, `OUT_OF_RANGE`, or which place is off the map.

    That is 0 for the bot's, and 1 for its first goal.
    """
    if not is_in_range(request):
        return OUT_OF_RANGE
    _rate_weapon(request)
    network, locator = request.world.network, request.world.locator
    location, position = request.location, position_of(request.bot)
    location.point, location.waypoint, gap, _ = snap(
        network, locator, position, request.bot.waypoint
    )
    if gap > FARTHEST_SNAP:
        return 0
    uses_shortcuts = request.header.uses_shortcuts
    location.link = link_at(network, locator, location.point, position, uses_shortcuts)
    _put_on_failed_link(request)
    location.origin = network.end[location.link] if location.link >= 0 else location.waypoint
    for index in range(request.header.goal_count):
        goal = request.goal_places[index]
        _, waypoint, gap, is_walled_off = snap(network, locator, position_of(goal), goal.waypoint)
        request.goals[index] = waypoint
        request.is_walled_off[index] = is_walled_off
        if gap > FARTHEST_SNAP:
            return 1 + index
    return ADMITTED


@subroutine
def _put_on_failed_link(request: Request) -> None:
    """Puts a stuck bot on its failed link, however near to the link's end it is."""
    network, position = request.world.network, position_of(request.bot)
    for link in request.failures[: request.counts.failures]:
        start = row(network.position, network.start[link])
        end = row(network.position, network.end[link])
        is_beside = distance(position, nearest_on_segment(start, end, position)) < ON_THE_LINK
        is_short = (
            distance(position, start) > AT_WAYPOINT
            and share_along(start, end, position) < 1
            and distance(position, end) > _STOPS_SHORT
        )
        if network.on_foot[link] and is_beside and is_short:
            request.location.link = link


@subroutine
def _rate_weapon(request: Request) -> None:
    bot, armament = request.bot, request.armament
    is_counted = bot.has_ammo_count and FULL_LOADS[bot.weapon] > 0
    armament.ammo = bot.rounds / FULL_LOADS[bot.weapon] if is_counted else 1.0
    armament.strength = STRENGTHS[bot.weapon] * (1.0 if armament.ammo else _EMPTY_WEAPON)


@subroutine
def is_in_range(request: Request) -> bool:
    header, bot = request.header, request.bot
    is_good = _is_position(bot) and _is_within_limits(bot.facing_x, bot.facing_y, bot.facing_z)
    for amount in (header.time, header.match_start, bot.health, bot.armor, bot.rounds):
        is_good &= 0 <= amount <= AMOUNT
    for goal in request.goal_places[: header.goal_count]:
        is_good &= _is_position(goal)
    for teammate in request.teammates[: request.counts.teammates]:
        is_good &= _is_position(teammate)
    for enemy in request.enemies[: header.enemy_count]:
        is_good &= _is_position(enemy) and 0 <= enemy.time <= AMOUNT
    return is_good


@inlined
def _is_position(place: PlaceRow) -> bool:
    return _is_within_limits(place.x, place.y, place.z)


@inlined
def _is_within_limits(x: float, y: float, z: float) -> bool:
    return abs(x) + abs(y) + abs(z) < limits.COORDINATE  # False for NaN too.


def refusal(state: BotState, goals: Sequence[Place], cause: Exception | None) -> DefiladeError:
    """Returns the error for a request that could not be written, or is not `is_in_range`."""
    try:
        _check_each_value(state, goals)
    except DefiladeError as error:
        return error
    except TypeError as error:
        cause = error
    return DefiladeError("bad_value", f"An argument or a field of the state is wrong: {cause}.")


def _check_each_value(state: BotState, goals: Sequence[Place]) -> None:
    if not isinstance(state, BotState):
        raise wrong_type("`state`", "a BotState", state)
    for name in _LISTS:
        if isinstance(value := getattr(state, name), str) or not isinstance(value, Sized):
            raise wrong_type(f"`{name}`", "a list", value)
    enemies = [as_enemy(enemy) for enemy in state.enemies]
    amounts = [("health", state.health), ("armor", state.armor)]
    amounts += [
        ("time", state.time or 0),
        ("match_start", state.match_start),
        ("ammo", state.ammo or 0),
    ]
    amounts += [("an enemy's time", enemy.time or 0) for enemy in enemies]
    for name, amount in amounts:
        check_amount(name, amount)
    if state.facing is not None:
        checked_position(state.facing)
    for place in (state.position, *goals, *state.teammates, *(e.position for e in enemies)):
        as_place(place)
