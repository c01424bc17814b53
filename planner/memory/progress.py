"""How far along its last route a bot has come, and how often it has passed each waypoint."""

import math

from defilade.base.compiled import copy, inlined, subroutine
from defilade.planner.maps.locator import AT_WAYPOINT, ON_THE_LINK
from defilade.planner.maps.network import Network
from defilade.planner.maps.path import NO_PATH, Path
from defilade.planner.memory.layout import BotMemory
from defilade.planner.request.tables import Request
from defilade.ut2004.game import DOUBLE_JUMP_HEIGHT, RUN_SPEED, STEEPEST_FLOOR_NORMAL, Vector
from defilade.ut2004.vectors import (
    distance,
    nearest_on_segment,
    position_of,
    row,
    share_along,
)

_DODGE_MARGIN = 50.0  # A bot that dodges or cuts a corner has not left its route.
_ON_ROUTE = ON_THE_LINK + _DODGE_MARGIN
_OFF_THE_LINE = 10.0
_UNDER_WAY = 10.0
_STANDING_STILL = 5.0
_ROUNDING = 1.0
_SPARE_SECONDS = 0.5
_RIGHT_ANGLE = math.sqrt(2)  # The most that a run round a square corner exceeds the straight line.
_SHAFT = 100.0  # A bot that is this near to a lift's centre, seen from above, is in its shaft.
_SAME_FLOOR = 75.0
_STEEPEST_SLOPE = math.tan(math.acos(STEEPEST_FLOOR_NORMAL))
_PASSING = 50.0  # A bot within this distance of a waypoint has passed it.
_MOST_PASSES = 3
"""A trip may pass a waypoint on the way to a stop, between two stops, and on the way back."""


@subroutine
def links_passed(network: Network, route: Path, was_at: Vector, at: Vector, seconds: float) -> int:
    """Returns how many of the route's links lie behind the bot, or -1 if it has left the route."""
    summary = route.summary
    if summary.status == NO_PATH:
        return -1
    passed, gap_to_beat = -1, _ON_ROUTE
    seconds_ahead = 0.0
    for index in range(summary.link_count):
        link = route.links[index]
        end = row(network.position, network.end[link])
        gap = _gap_to_link(network, link, at)
        if distance(at, end) < AT_WAYPOINT:
            passed, gap_to_beat = index + 1, math.inf
        elif gap < gap_to_beat:
            passed = index
            # A later link must fit far better, unless the bot may have turned back along this one.
            has_turned = _may_have_turned_at(end, was_at, at, seconds)
            gap_to_beat = gap + _OFF_THE_LINE + _ROUNDING if has_turned else gap / 2 - _ROUNDING
        seconds_ahead += network.seconds[link] if index else 0.0
        if seconds_ahead > 2 * seconds + _SPARE_SECONDS or gap_to_beat < 0:
            break  # The bot cannot have come so far, and the route may return this way later.
        is_on_this_walk = passed == index and network.on_foot[link]
        if is_on_this_walk and not _may_have_met(end, was_at, at, seconds):
            break  # The way out to a stop is short, and the way back must not be taken for it.
    return passed


@inlined
def _may_have_met(end: Vector, was_at: Vector, at: Vector, seconds: float) -> bool:
    """Returns whether the bot can have come by `end` since its last request."""
    longest = max(RUN_SPEED * seconds, _RIGHT_ANGLE * distance(was_at, at)) + 2 * _PASSING
    return distance(was_at, end) + distance(end, at) <= longest


@inlined
def _may_have_turned_at(end: Vector, was_at: Vector, at: Vector, seconds: float) -> bool:
    """Returns whether the bot may have turned back at `end`, which position alone cannot tell."""
    gap_before, gap = distance(was_at, end), distance(at, end)
    has_had_time = gap_before + gap <= RUN_SPEED * seconds + 2 * _PASSING
    return gap > gap_before - _STANDING_STILL and has_had_time


@subroutine
def trim(network: Network, route: Path, passed: int, at: Vector) -> None:
    """Removes the links that the bot has passed, and the stops that it has made."""
    summary = route.summary
    summary.link_count -= passed
    copy(route.links[passed:], route.links, summary.link_count)
    summary.first = summary.last
    summary.links_begun = 0
    if summary.link_count:
        link = route.links[0]
        start, end = _ends(network, link)
        is_under_way = share_along(start, end, at) * network.length[link] > _UNDER_WAY
        if network.is_lift[link] and _is_waiting_to_ride(start, end, at):
            is_under_way = False
        summary.links_begun = 1 if is_under_way else 0
        summary.first = network.end[link] if is_under_way else network.start[link]
    made = stops_made(route, passed)
    summary.stop_count -= made
    copy(route.stops[made:], route.stops, summary.stop_count)
    for stop in route.stops[: summary.stop_count]:
        stop.links_before -= passed


@subroutine
def stops_made(route: Path, passed: int) -> int:
    made = 0
    while made < route.summary.stop_count and route.stops[made].links_before <= passed:
        made += 1
    return made


@inlined
def _ends(network: Network, link: int) -> tuple[Vector, Vector]:
    return row(network.position, network.start[link]), row(network.position, network.end[link])


@subroutine
def _gap_to_link(network: Network, link: int, at: Vector) -> float:
    """Returns how far `at` is from the way that a bot takes along the link."""
    start, end = _ends(network, link)
    if network.length[link] == 0:
        return distance(at, start)
    gap = distance(at, nearest_on_segment(start, end, at))
    if not network.on_foot[link]:
        if _has_left(network, link, at):
            return math.inf
        # Jumps, falls and rides leave the straight line, but only upward or downward.
        above, below = at[2] - max(start[2], end[2]), min(start[2], end[2]) - at[2]
        slack = _OFF_THE_LINE + max(above / 2, 2 * below, 0.0)
        start, end = (start[0], start[1], at[2]), (end[0], end[1], at[2])
        flat = distance(at, nearest_on_segment(start, end, at))
        gap = min(gap, flat + slack)
    return gap


@subroutine
def _has_left(network: Network, link: int, at: Vector) -> bool:
    """Returns whether the bot is under or over a jump, ride or flight, and cannot be making it."""
    start, end = _ends(network, link)
    from_start = math.hypot(at[0] - start[0], at[1] - start[1])
    to_end = math.hypot(at[0] - end[0], at[1] - end[1])
    if network.is_lift[link]:
        # The shaft is at the lower end of a lift that rises, so the walk is on the upper floor.
        is_upward = end[2] > start[2]
        in_shaft = (from_start if is_upward else to_end) < _SHAFT
        is_level = abs(end[2] - start[2]) < 2 * _SAME_FLOOR
        return not (is_level or in_shaft or abs(at[2] - max(start[2], end[2])) < _SAME_FLOOR)
    if network.is_pad[link]:  # A flight keeps above the straight line.
        line = start[2] + (end[2] - start[2]) * from_start / max(from_start + to_end, 1.0)
        return from_start > _SHAFT and at[2] < line - _SAME_FLOOR
    return end[2] - at[2] > to_end * _STEEPEST_SLOPE + DOUBLE_JUMP_HEIGHT + _SAME_FLOOR


@inlined
def _is_waiting_to_ride(start: Vector, end: Vector, at: Vector) -> bool:
    """Returns whether the bot is still at the foot of a ride up."""
    return end[2] - start[2] > 2 * _SAME_FLOOR and at[2] - start[2] < _SAME_FLOOR / 2


@subroutine
def note_passes(request: Request, bot: BotMemory, links_passed: int) -> None:
    """Counts the waypoints that the bot has come by since its last request.

    A bot that keeps changing route finishes no link, so the ground that it covered counts too.
    """
    network, was_at, at = request.world.network, position_of(bot.summary), position_of(request.bot)
    before, now = bot.summary.waypoint, request.location.waypoint
    for link in bot.route.links[: max(links_passed, 0)]:
        end = network.end[link]
        bot.passes[end] += not _is_at(network, end, was_at)
        before, now = -1 if before == end else before, -1 if now == end else now
    if before >= 0 and before != now:
        bot.passes[before] += _comes_by(network, before, was_at, at)
    if now >= 0 and bot.summary.waypoint >= 0:
        bot.passes[now] += _comes_by(network, now, was_at, at)


@subroutine
def would_circle(request: Request, bot: BotMemory, path: Path) -> bool:
    """Returns whether the path passes any waypoint too often, counting the trip so far.

    It refuses a detour through a waypoint visited twice, to keep the third visit for the goal.
    """
    network, summary = request.world.network, path.summary
    is_on_its_way_in = not _is_at(network, summary.first, position_of(request.bot))
    circles = is_on_its_way_in and bot.passes[summary.first] >= _MOST_PASSES - 1
    links = path.links[: summary.link_count]
    for link in links:
        circles |= bot.passes[network.end[link]] >= _MOST_PASSES - 1
    for link in links:
        bot.passes[network.end[link]] += 1
        circles |= bot.passes[network.end[link]] > _MOST_PASSES
    for link in links:
        bot.passes[network.end[link]] -= 1
    return circles


@inlined
def _is_at(network: Network, waypoint: int, position: Vector) -> bool:
    return distance(position, row(network.position, waypoint)) < _PASSING


@subroutine
def _comes_by(network: Network, waypoint: int, was_at: Vector, at: Vector) -> bool:
    nearest = nearest_on_segment(was_at, at, row(network.position, waypoint))
    return _is_at(network, waypoint, nearest) and not _is_at(network, waypoint, was_at)
