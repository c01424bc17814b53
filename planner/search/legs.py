"""Aims A* at a goal, and searches one leg: the part of a path up to its next stop or its end.

The heuristic is the weighted sum of the tables of least travel time and least static terms. No
route has less of any of those, and other terms only add, so it never overestimates.
"""

import numpy as np

from defilade.base.arrays import Floats
from defilade.base.compiled import as_int64, fill, subroutine
from defilade.planner.maps.path import FOUND, NO_PATH, PARTIAL, Path
from defilade.planner.memory.arrival_times import seconds_to_reach
from defilade.planner.pricing.path_costs import approach, cost_path, ending
from defilade.planner.search.astar import NO_BUDGET, NO_START, StartNode, a_star, trace_back
from defilade.planner.search.tables import Search

EXACT = 1.0
"""The heuristic weight at which A* finds the cheapest path."""
_WEIGHT_IN_A_SQUAD = 1.5
"""Every way in to a squad's goal is crowded, so an exact search would try most of the map first."""


@subroutine
def heuristic_weight(search: Search, goal: int) -> float:
    """Returns one weight for a whole search, which then costs at most so many times the best."""
    settings = search.request.settings
    if search.prices.settings.squad_spread > 0:
        return max(settings.heuristic_weight, _WEIGHT_IN_A_SQUAD)
    if settings.heuristic_growth_seconds == 0:
        return settings.heuristic_weight
    seconds = seconds_to_reach(search.prices.scene, goal)
    growth = min(seconds / settings.heuristic_growth_seconds, 1.0)
    return 1 + (settings.heuristic_weight - 1) * growth


@subroutine
def aim_at(search: Search, goal: int, weight: float) -> None:
    fill(search.nodes.finish, np.inf)
    search.nodes.finish[goal] = 0
    _estimate(search, goal, weight, search.nodes.estimate)


@subroutine
def aim_at_goals(search: Search, weight: float) -> None:
    """Aims the search at whichever of the request's goals is cheapest."""
    request, nodes = search.request, search.nodes
    fill(nodes.finish, np.inf)
    fill(nodes.estimate, np.inf)
    to_goal = nodes.cost  # This array is unused until the search begins.
    for index in range(request.header.goal_count):
        goal, finish = as_int64(request.goals[index]), np.float32(ending(search.prices, index).cost)
        nodes.finish[goal] = min(nodes.finish[goal], finish)
        _estimate(search, goal, weight, to_goal)
        for waypoint in range(len(to_goal)):
            nodes.estimate[waypoint] = min(nodes.estimate[waypoint], to_goal[waypoint] + finish)


@subroutine
def _estimate(search: Search, goal: int, weight: float, estimates: Floats) -> None:
    scale, seconds = np.float32(weight), search.world.seconds_to[goal]
    for waypoint in range(len(estimates)):
        estimates[waypoint] = scale * seconds[waypoint]
    for term, term_weight in enumerate(search.prices.applied.static):
        if term_weight > 0 and search.prices.static.is_anywhere[term]:
            least = search.prices.static.least_to[term, goal]
            for waypoint in range(len(estimates)):
                estimates[waypoint] += scale * term_weight * least[waypoint]


@subroutine
def start_nodes(search: Search) -> tuple[StartNode, StartNode]:
    """Returns the ways onto the graph. A bot in mid-link may go on, or turn back."""
    location, ends = search.location, search.prices.scene.link_ends
    to_origin = approach(search.prices, location.link, location.origin)
    onward = StartNode(location.origin, to_origin.cost, to_origin.seconds, location.link)
    if ends.way_back < 0:
        return onward, NO_START
    to_behind = approach(search.prices, ends.way_back, ends.behind)
    return onward, StartNode(ends.behind, to_behind.cost, to_behind.seconds, ends.way_back)


@subroutine
def begin_path(search: Search, path: Path, budget: int) -> None:
    """Makes `path` the leg from the bot to the goal that the search is aimed at."""
    network, nodes, location = search.world.network, search.nodes, search.location
    summary = path.summary
    summary.last = a_star(
        network, network.seconds, search.prices, nodes, start_nodes(search), budget
    )
    summary.link_count = summary.stop_count = 0
    summary.worth = 0.0
    summary.is_direct = False
    summary.links_begun = 1 if location.link >= 0 else 0
    if summary.last < 0:
        summary.status = NO_PATH
        return
    summary.status = FOUND if nodes.finish[summary.last] < np.inf else PARTIAL
    summary.first, count = trace_back(
        network, nodes, summary.last, path.links[summary.links_begun :]
    )
    summary.link_count = summary.links_begun + count
    if summary.links_begun:
        goes_on = summary.first == location.origin
        path.links[0] = location.link if goes_on else search.prices.scene.link_ends.way_back
    cost_path(search.prices, path)


@subroutine
def extend_path(search: Search, path: Path) -> bool:
    """Adds the leg from the path's end to the goal aimed at. Returns whether there is one."""
    network, nodes, summary = search.world.network, search.nodes, path.summary
    start = (StartNode(summary.last, 0.0, 0.0, -1), NO_START)
    summary.last = a_star(
        network, network.seconds, search.prices, nodes, start, as_int64(NO_BUDGET)
    )
    if summary.last < 0:
        return False
    _, count = trace_back(network, nodes, summary.last, path.links[summary.link_count :])
    summary.link_count += count
    return True
