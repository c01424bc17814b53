"""Decides whether a written request can be answered, and works out what follows from it alone."""

from defilade.base.compiled import subroutine
from defilade.planner.maps.locator import AT_WAYPOINT, FARTHEST_SNAP, link_at, snap
from defilade.planner.request.checks import is_in_range
from defilade.planner.request.tables import Request
from defilade.ut2004.game import BODY_RADIUS
from defilade.ut2004.vectors import distance, minus, moved, position_of, row, share_along
from defilade.ut2004.weapon_table import FULL_LOADS, STRENGTHS

ADMITTED, OUT_OF_RANGE = -1, -2
_STOPS_SHORT = 20.0  # The server ends a leg about this far before its point.
_EMPTY_WEAPON = 0.25  # What is left of a weapon's strength with no ammunition.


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
    """A bot that is stuck short of a waypoint has not reached it, however near it is."""
    network, position = request.world.network, position_of(request.bot)
    for link in request.failures[: request.counts.failures]:
        start = row(network.position, network.start[link])
        end = row(network.position, network.end[link])
        share = share_along(start, end, position)
        is_beside = distance(position, moved(start, minus(end, start), share)) < 2 * BODY_RADIUS
        is_short = (
            distance(position, start) > AT_WAYPOINT
            and share < 1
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
