"""Points A* at its goals, with a lower bound on each waypoint's cost to the nearest.

No route has less travel time, or less of a static term, than that term's table says. So the
weighted sum of the tables never overestimates, teleporters or not. Other terms only add.
"""

import numpy as np

from planner.arrays import Floats
from planner.compiled import as_int64, fill, subroutine
from planner.search.tables import Search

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
    fill(search.nodes.is_goal, False)
    search.nodes.is_goal[goal] = True
    _estimate(search, goal, weight, search.nodes.estimate)


@subroutine
def aim_at_goals(search: Search, weight: float) -> None:
    """Any of the request's goals will do."""
    request, nodes = search.request, search.nodes
    aim_at(search, as_int64(request.goals[0]), weight)
    to_goal = nodes.cost  # It is free until the search begins.
    for goal in request.goals[1 : request.header.goal_count]:
        nodes.is_goal[goal] = True
        _estimate(search, as_int64(goal), weight, to_goal)
        for waypoint in range(len(to_goal)):
            nodes.estimate[waypoint] = min(nodes.estimate[waypoint], to_goal[waypoint])


@subroutine
def _estimate(search: Search, goal: int, weight: float, estimates: Floats) -> None:
    scale, seconds = np.float32(weight), search.world.seconds_to[goal]
    for waypoint in range(len(estimates)):
        estimates[waypoint] = scale * seconds[waypoint]
    for term, term_weight in enumerate(search.prices.applied.static):
        if term_weight > 0:
            least = search.prices.static.least_to[term, goal]
            for waypoint in range(len(estimates)):
                estimates[waypoint] += scale * term_weight * least[waypoint]
