"""Counts how often a trip has passed each waypoint, so that no choice makes a bot circle."""

from defilade.base.compiled import inlined, subroutine
from defilade.planner.maps.network import Network
from defilade.planner.maps.path import Path
from defilade.planner.memory.layout import BotMemory
from defilade.planner.request.tables import Request
from defilade.ut2004.game import Vector
from defilade.ut2004.vectors import distance, minus, moved, position_of, row, share_along

_PASSING = 50.0
_MOST_PASSES = 3
"""On the way to a stop, between it and the next, and on the way back."""


@subroutine
def note_passes(request: Request, bot: BotMemory, links_passed: int) -> None:
    """Counts the waypoints that the bot has come by since its last request.

    A bot that dithers leaves each route before it finishes a link, so its track counts too.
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

    A bot that has been somewhere twice keeps its last pass for a way that it cannot help taking.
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
    share = share_along(was_at, at, row(network.position, waypoint))
    nearest = moved(was_at, minus(at, was_at), share)
    return _is_at(network, waypoint, nearest) and not _is_at(network, waypoint, was_at)
