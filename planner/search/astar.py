"""A* over a network. It knows nothing of terms, bots or profiles."""

from typing import NamedTuple

import numpy as np

from planner.arrays import Flags, Floats, Indices, Longs
from planner.compiled import inlined, subroutine
from planner.costs.situational_terms import Situation
from planner.maps.network import Network
from planner.search.heap import pop, push


class Search(NamedTuple):
    """Scratch memory for one search at a time, by waypoint."""

    estimate: Floats
    """A lower bound on the cost to the nearest goal. Infinite where no goal can be reached."""
    is_goal: Flags
    cost: Floats
    via: Indices
    """The link by which the waypoint was reached, or -1 for a start."""
    settled: Flags
    heap: Longs


def new_search(network: Network) -> Search:
    count = len(network.position)
    return Search(
        estimate=np.zeros(count, np.float32),
        is_goal=np.zeros(count, np.bool_),
        cost=np.zeros(count, np.float32),
        via=np.zeros(count, np.int32),
        settled=np.zeros(count, np.bool_),
        heap=np.zeros(len(network.end) + 4, np.int64),  # A link is relaxed at most once.
    )


class Entry(NamedTuple):
    """A waypoint at which a route may begin, and what getting there takes. -1 for none."""

    waypoint: int
    cost: float
    seconds: float
    length: float


NO_ENTRY = Entry(-1, 0.0, 0.0, 0.0)


@subroutine
def a_star(
    network: Network,
    link_costs: Floats,
    situation: Situation | None,
    search: Search,
    entries: tuple[Entry, Entry],
) -> int:
    """The cheapest goal to reach from either entry, or -1 if none can be reached.

    With no `situation`, numba compiles a version that spends nothing on one.
    """
    estimate, is_goal, cost, via, settled, heap = search
    cost[:] = np.inf
    settled[:] = False
    size = 0
    for entry in entries:
        if entry.waypoint >= 0 and estimate[entry.waypoint] < np.inf:
            cost[entry.waypoint], via[entry.waypoint] = entry.cost, -1
            size = push(heap, size, entry.cost + estimate[entry.waypoint], entry.waypoint)
    while size:
        here, size = pop(heap, size)
        if is_goal[here]:
            return here
        if settled[here]:
            continue
        settled[here] = True
        for link in range(np.uint32(network.first_link[here]), network.first_link[here + 1]):
            there = np.uint32(network.end[link])
            total = cost[here] + cost_of(network, link_costs, situation, link)
            if total < cost[there] and not settled[there] and estimate[there] < np.inf:
                cost[there], via[there] = total, link
                size = push(heap, size, total + estimate[there], there)
    return -1


@inlined
def cost_of(network: Network, link_costs: Floats, situation: Situation | None, link: int) -> float:
    cost: float = link_costs[link]
    if situation is not None:
        cost += network.seconds[link] * situation.link_rate[link]
    return cost


@subroutine
def trace_back(network: Network, search: Search, goal: int, links: Indices) -> tuple[int, int]:
    """Write the links that lead to `goal` in order. Return their start and their count."""
    start, count = goal, 0
    while search.via[start] >= 0:
        start, count = network.start[search.via[start]], count + 1
    here = goal
    for index in range(count - 1, -1, -1):
        links[index] = search.via[here]
        here = network.start[links[index]]
    return start, count
