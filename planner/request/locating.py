"""Finds where on the graph a request's bot and goals are."""

from planner.compiled import subroutine
from planner.maps.locator import FARTHEST_SNAP, link_at, snap
from planner.request.tables import Request
from planner.vectors import position_of

ALL_ON_MAP = -1


@subroutine
def locate_request(request: Request) -> int:
    """Returns `ALL_ON_MAP`, or which place is not: 0 for the bot's, and 1 for its first goal."""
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
    return ALL_ON_MAP
