"""What a whole path costs at the present prices: onto the graph, along it, and off to the goal."""

from typing import NamedTuple

import numpy as np

from defilade.base.compiled import as_int64, inlined, subroutine
from defilade.planner.maps.locator import AT_WAYPOINT
from defilade.planner.maps.network import share_of_link
from defilade.planner.maps.path import Path
from defilade.planner.pricing.link_prices import Prices, price_of, price_of_part
from defilade.planner.pricing.surcharges import cost_of_dangers_ahead, failure_cost, way_in_cost
from defilade.planner.request.tables import StretchRow
from defilade.planner.terms.situational_terms import LinkPart
from defilade.ut2004.game import RUN_SPEED
from defilade.ut2004.vectors import distance, position_of, row

NO_GOAL = -1


class Stretch(NamedTuple):
    """A part of a route that is not a whole link."""

    cost: float
    seconds: float
    length: float


@subroutine
def link_cost(prices: Prices, link: int) -> float:
    return np.float64(prices.scene.world.network.seconds[link] + price_of(prices, link))


@subroutine
def approach(prices: Prices, link: int, waypoint: int) -> Stretch:
    """Returns the rest of `link`, which ends at `waypoint`. With a link of -1, it runs straight."""
    scene, network = prices.scene, prices.scene.world.network
    start, end = position_of(scene.request.bot), row(network.position, waypoint)
    gap = distance(start, end)
    if link < 0:
        gap = gap if gap > AT_WAYPOINT else 0.0
        return Stretch(cost=gap / RUN_SPEED, seconds=gap / RUN_SPEED, length=gap)
    share_left = share_of_link(network, link, gap)
    seconds = share_left * np.float64(network.seconds[link])
    cost = seconds + price_of_part(prices, LinkPart(link, start, end), seconds)
    if prices.settings.has_surcharges:
        cost += failure_cost(scene, link) + way_in_cost(scene, link, seconds)
        cost += cost_of_dangers_ahead(scene, link, max(1 - share_left, 0.0))
    return Stretch(cost=cost, seconds=seconds, length=gap)


@subroutine
def ending(prices: Prices, goal: int) -> Stretch:
    """Returns the stretch from a goal's waypoint to the goal itself. `goal` is a goal's index."""
    request = prices.scene.request
    if request.is_walled_off[goal]:
        return Stretch(cost=np.inf, seconds=0.0, length=0.0)
    if not request.counts.is_exact:
        return Stretch(cost=0.0, seconds=0.0, length=0.0)
    return _last_stretch(prices, request.last_stretches[goal])


@subroutine
def cheapest_goal(prices: Prices, waypoint: int) -> int:
    """Returns the cheapest of the request's goals that use this waypoint, or `NO_GOAL`."""
    request, cheapest, least = prices.scene.request, NO_GOAL, np.inf
    for goal in range(request.header.goal_count):
        if request.goals[goal] == waypoint:
            cost = ending(prices, goal).cost
            if cheapest == NO_GOAL or cost < least:
                cheapest, least = goal, cost
    return cheapest


@subroutine
def measure_path(prices: Prices, path: Path) -> None:
    """Sets the path's goal, seconds, length and harm, and its cost without that of its links."""
    summary, world = path.summary, prices.scene.world
    summary.harm = summary.ending_seconds = 0.0
    if summary.is_direct:
        summary.goal = NO_GOAL
        _begin_with(path, _last_stretch(prices, prices.scene.request.direct))
        return
    first_link = as_int64(path.links[0]) if summary.links_begun else -1
    _begin_with(path, approach(prices, first_link, summary.first))
    for link in path.links[summary.links_begun : summary.link_count]:
        summary.seconds += world.network.seconds[link]
        summary.length += world.network.length[link]
        summary.harm += world.harm.by_link[link]
    summary.goal = cheapest_goal(prices, summary.last)
    if summary.goal != NO_GOAL:
        last = ending(prices, summary.goal)
        summary.cost += last.cost
        summary.seconds += last.seconds
        summary.length += last.length
        summary.ending_seconds = last.seconds


@subroutine
def cost_path(prices: Prices, path: Path) -> None:
    """Sets all that `measure_path` does, and the whole cost."""
    summary = path.summary
    measure_path(prices, path)
    for link in path.links[summary.links_begun : summary.link_count]:
        summary.cost += link_cost(prices, as_int64(link))


@inlined
def _begin_with(path: Path, stretch: Stretch) -> None:
    path.summary.cost = stretch.cost
    path.summary.seconds = stretch.seconds
    path.summary.length = stretch.length


@subroutine
def _last_stretch(prices: Prices, run: StretchRow) -> Stretch:
    seconds = run.length / RUN_SPEED
    cost = seconds
    if run.link >= 0 and run.length > 0:
        end = (run.end_x, run.end_y, run.end_z)
        cost += price_of_part(prices, LinkPart(run.link, position_of(run), end), seconds)
        if run.is_on_link and prices.settings.has_surcharges:
            cost += failure_cost(prices.scene, run.link)
    return Stretch(cost=cost, seconds=seconds, length=run.length)
