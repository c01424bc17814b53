"""One whole query in compiled code: snap, weigh, price and search."""

import numpy as np

from planner.compiled import Pinned, kernel, subroutine, whole
from planner.costs.situational_terms import Scene, price_situation
from planner.costs.static_costs import lower_estimates, price_links
from planner.costs.weighting import Weighting, evaluate_weights
from planner.game import RUN_SPEED
from planner.maps.locator import AT_WAYPOINT, FARTHEST_SNAP, link_at, nearest_point, waypoint_at
from planner.search.astar import NO_ENTRY, Entry, a_star, cost_of, trace_back
from planner.search.workspace import Workspace
from planner.vectors import distance, row

FOUND, UNREACHABLE, OFF_MAP = range(3)

Outcome = tuple[int, int, int, float, float, float]
"""Status; the first waypoint, or the place that is off the map; links; length; seconds; cost."""


@kernel
def find_route(
    pinned: Pinned[Workspace], weighting: Pinned[Weighting], goal_count: int, enemy_count: int
) -> Outcome:
    return _find_route(pinned.value, weighting.value, goal_count, enemy_count)


@subroutine
def _find_route(work: Workspace, weighting: Weighting, goal_count: int, enemies: int) -> Outcome:
    network, search = work.network, work.search
    evaluate_weights(weighting, work.inputs, work.weights)
    static_weights = work.weights[: len(work.static.measures) - 1]
    for enemy in range(enemies):
        work.enemy_points[enemy] = _point_of(work, 1 + goal_count + enemy)[0]
    scene = Scene(network, work.link_views, work.enemy_points[:enemies])
    price_links(work.static, static_weights, work.link_costs)
    price_situation(scene, work.weights[len(static_weights) :], work.situation)

    search.estimate[:] = np.inf
    search.is_goal[:] = False
    for place in range(1 + goal_count):
        point, gap = _point_of(work, place)
        if gap > FARTHEST_SNAP:
            return OFF_MAP, place, 0, 0.0, 0.0, 0.0
        if place == 0:
            entries = _entries(work, point)
        else:
            goal = waypoint_at(network, work.locator, point, row(work.places, place))
            search.is_goal[goal] = True
            lower_estimates(work.static, static_weights, goal, search.estimate, search.cost)

    goal = a_star(network, work.link_costs, work.situation, search, entries)
    if goal < 0:
        return UNREACHABLE, 0, 0, 0.0, 0.0, 0.0
    first, count = trace_back(network, search, goal, work.route_links)
    _, _, seconds, length = entries[0] if entries[0].waypoint == first else entries[1]
    for link in work.route_links[:count]:
        seconds += network.seconds[link]
        length += network.length[link]
    return FOUND, first, count, length, seconds, float(search.cost[goal])


@subroutine
def _point_of(work: Workspace, place: int) -> tuple[int, float]:
    if work.places[place, 3] >= 0:
        return int(work.places[place, 3]), 0.0
    return nearest_point(work.locator, row(work.places, place))


@subroutine
def _entries(work: Workspace, point: int) -> tuple[Entry, Entry]:
    """A bot in mid-link may go on or turn back, and pays its share of the link either way."""
    position = row(work.places, 0)
    link = link_at(work.network, work.locator, point, position)
    if link >= 0:
        return _entry_along(work, link), _entry_along(work, work.network.way_back[link])
    gap = distance(position, row(work.network.position, point))
    gap = gap if gap > AT_WAYPOINT else 0.0
    return Entry(point, gap / RUN_SPEED, gap / RUN_SPEED, gap), NO_ENTRY


@subroutine
def _entry_along(work: Workspace, link: int) -> Entry:
    if link < 0:
        return NO_ENTRY
    network = work.network
    end = whole(network.end[link])
    gap = distance(row(work.places, 0), row(network.position, end))
    share = gap / max(network.length[link], 1.0)
    cost = cost_of(network, work.link_costs, work.situation, link)
    return Entry(end, share * cost, share * network.seconds[link], gap)
