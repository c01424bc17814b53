"""Decides whether a written request can be answered, and works out what follows from it alone."""

from planner.compiled import subroutine
from planner.maps.locator import FARTHEST_SNAP, link_at, snap
from planner.request.checks import is_in_range
from planner.request.tables import Request
from planner.vectors import position_of
from planner.weapon_table import FULL_LOADS, STRENGTHS

ADMITTED, OUT_OF_RANGE = -1, -2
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
    location.point, location.waypoint, gap = snap(network, locator, position, request.bot.waypoint)
    if gap > FARTHEST_SNAP:
        return 0
    location.link = link_at(network, locator, location.point, position)
    location.origin = network.end[location.link] if location.link >= 0 else location.waypoint
    for index in range(request.header.goal_count):
        goal = request.goal_places[index]
        _, request.goals[index], gap = snap(network, locator, position_of(goal), goal.waypoint)
        if gap > FARTHEST_SNAP:
            return 1 + index
    return ADMITTED


@subroutine
def _rate_weapon(request: Request) -> None:
    bot, armament = request.bot, request.armament
    is_counted = bot.tells_rounds and FULL_LOADS[bot.weapon] > 0
    armament.ammo = bot.rounds / FULL_LOADS[bot.weapon] if is_counted else 1.0
    armament.strength = STRENGTHS[bot.weapon] * (1.0 if armament.ammo else _EMPTY_WEAPON)
