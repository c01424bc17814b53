"""Points A* at its goals, with a lower bound on each waypoint's cost to the nearest.

No route has less travel time, or less of a static term, than that term's table says. So the
weighted sum of the tables never overestimates, teleporters or not. Other terms only add.
"""

import numpy as np

from defilade.base.arrays import Floats
from defilade.base.compiled import as_int64, fill, subroutine
from defilade.planner.pricing.path_costs import ending
from defilade.planner.search.tables import Search

EXACT = 1.0
"""The heuristic weight at which A* finds the cheapest path."""


@subroutine
def heuristic_weight(search: Search, goal: int) -> float:
    """Returns one weight for a whole search, which then costs at most so many times the best."""
    settings = search.request.settings
    if settings.heuristic_growth_seconds == 0:
        return settings.heuristic_weight
    seconds = np.float64(search.world.seconds_from[search.request.location.origin, goal])
    growth = min(seconds / settings.heuristic_growth_seconds, 1.0)
    return 1 + (settings.heuristic_weight - 1) * growth


@subroutine
def aim_at(search: Search, goal: int, weight: float) -> None:
    fill(search.nodes.finish, np.inf)
    search.nodes.finish[goal] = 0
    _estimate(search, goal, weight, search.nodes.estimate)


@subroutine
def aim_at_goals(search: Search, weight: float) -> None:
    """Any of the request's goals will do."""
    request, nodes = search.request, search.nodes
    fill(nodes.finish, np.inf)
    fill(nodes.estimate, np.inf)
    to_goal = nodes.cost  # It is free until the search begins.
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
