"""Searches that add one leg to a path."""

import numpy as np

from planner import limits
from planner.arrays import Indices
from planner.compiled import fill, inlined, subroutine, whole
from planner.costs.static_costs import estimate_costs
from planner.costs.terms import FIRST_STATIC
from planner.costs.weighting import Strategy
from planner.memory.layout import BotMemory
from planner.search.astar import NO_ENTRY, Entry, a_star, trace_back
from planner.search.path import NO_PATH, PARTIAL, WHOLE, Path
from planner.search.pricing import approach, measure, price, total_up
from planner.search.workspace import Workspace

_EXACT = 1.0


@subroutine
def search_directly(work: Workspace, strategy: Strategy, bot: BotMemory, path: Path) -> float:
    """The best path with no stops. Returns the most seconds that any path may take."""
    goals = work.goals[: work.question.body[0].goals]
    aim(work, goals, heuristic_weight(work, strategy, goals[0]))
    leave_bot(work, path, strategy.budget)
    if path.head[0].status != WHOLE:
        return np.inf
    longest = strategy.max_stretch * _least_seconds(work) + 1e-3
    if path.head[0].seconds > longest and work.footing[0].has_obstacles:
        search_shortest(work, strategy, bot, work.trial)
        longest = strategy.max_stretch * work.trial.head[0].seconds + 1e-3
    if path.head[0].seconds > longest:
        for boldness in (0.5, 0.8, 1.0):
            price(work, strategy, bot, boldness)
            aim(work, goals, _EXACT)
            leave_bot(work, path, limits.WAYPOINTS)
            if path.head[0].seconds <= longest:
                break
        price(work, strategy, bot, 0.0)
        total_up(work, path)
    return longest


@subroutine
def search_shortest(work: Workspace, strategy: Strategy, bot: BotMemory, path: Path) -> None:
    """The quickest path that the bot may take, with its cost at the true prices."""
    price(work, strategy, bot, 1.0)
    aim(work, work.goals[: work.question.body[0].goals], _EXACT)
    leave_bot(work, path, limits.WAYPOINTS)
    price(work, strategy, bot, 0.0)
    if path.head[0].status == WHOLE:
        total_up(work, path)


@inlined
def heuristic_weight(work: Workspace, strategy: Strategy, goal: int) -> float:
    """One weight for the whole search, which then costs at most so many times the best."""
    if strategy.heuristic_growth_seconds == 0:
        return strategy.heuristic_weight
    seconds = work.terrain.travel[work.footing[0].origin, goal]
    growth: float = min(seconds / strategy.heuristic_growth_seconds, 1.0)
    return 1 + (strategy.heuristic_weight - 1) * growth


@inlined
def aim(work: Workspace, goals: Indices, weight: float) -> None:
    search, weights = work.search, work.prices.weights[FIRST_STATIC:]
    estimate, other = search.estimate, search.cost
    fill(search.is_goal, False)
    for index in range(len(goals)):
        search.is_goal[goals[index]] = True
        estimate_costs(work.static, weights, goals[index], weight, other if index else estimate)
        for waypoint in range(len(estimate) if index else 0):
            estimate[waypoint] = min(estimate[waypoint], other[waypoint])


@inlined
def entries(work: Workspace) -> tuple[Entry, Entry]:
    """A bot in mid-link may go on or turn back, and pays its share of the link either way."""
    footing, network = work.footing[0], work.terrain.network
    onward = Entry(footing.origin, approach(work, footing.link, footing.origin)[0])
    if footing.link < 0 or network.way_back[footing.link] < 0:
        return onward, NO_ENTRY
    back, behind = whole(network.way_back[footing.link]), whole(network.start[footing.link])
    return onward, Entry(behind, approach(work, back, behind)[0])


@subroutine
def leave_bot(work: Workspace, path: Path, budget: int) -> None:
    """Make `path` the leg from the bot to the goal aimed at."""
    network, footing, head = work.terrain.network, work.footing[0], path.head[0]
    head.last = a_star(network, network.seconds, work.prices, work.search, entries(work), budget)
    head.stops, head.worth, head.has_lead = 0, 0.0, footing.link >= 0
    if head.last < 0:
        head.status, head.links = NO_PATH, 0
        return
    head.status = WHOLE if work.search.is_goal[head.last] else PARTIAL
    head.first, count = trace_back(network, work.search, head.last, path.links[head.has_lead :])
    head.links = head.has_lead + count
    if head.has_lead:
        goes_on = head.first == footing.origin
        path.links[0] = footing.link if goes_on else network.way_back[footing.link]
    measure(work, path)
    head.cost = work.search.cost[head.last]


@subroutine
def extend(work: Workspace, path: Path) -> bool:
    """Add the leg from the path's end to the goal aimed at. False if there is none."""
    network, head = work.terrain.network, path.head[0]
    start = (Entry(head.last, 0.0), NO_ENTRY)
    budget = whole(limits.WAYPOINTS)
    head.last = a_star(network, network.seconds, work.prices, work.search, start, budget)
    if head.last >= 0:
        head.links += trace_back(network, work.search, head.last, path.links[head.links :])[1]
    return bool(head.last >= 0)


@inlined
def _least_seconds(work: Workspace) -> float:
    footing, network, least = work.footing[0], work.terrain.network, np.inf
    onward = approach(work, footing.link, footing.origin)[1]
    back = whole(network.way_back[footing.link]) if footing.link >= 0 else -1
    for goal in work.goals[: work.question.body[0].goals]:
        least = min(least, onward + work.static.tables[goal, 0, footing.origin])
        if back >= 0:
            behind = whole(network.end[back])
            least = min(
                least, approach(work, back, behind)[1] + work.static.tables[goal, 0, behind]
            )
    return least
