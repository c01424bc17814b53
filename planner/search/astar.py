"""A* over a network. It knows nothing of terms, bots or profiles."""

from typing import NamedTuple

import numpy as np

from planner.arrays import Flags, Floats, Indices, Longs
from planner.compiled import fill, inlined, subroutine
from planner.maps.network import Network
from planner.pricing.link_prices import Prices, price_of
from planner.search.heap import pop, push


class Nodes(NamedTuple):
    """What one search knows of each waypoint."""

    estimate: Floats
    """A lower bound on the cost to the nearest goal. Infinite where no goal can be reached."""
    is_goal: Flags
    cost: Floats
    via: Indices
    """The link by which the waypoint was reached, or -1 for a start."""
    settled: Flags
    heap: Longs


def new_nodes(network: Network) -> Nodes:
    count = len(network.position)
    return Nodes(
        estimate=np.zeros(count, np.float32),
        is_goal=np.zeros(count, np.bool_),
        cost=np.zeros(count, np.float32),
        via=np.zeros(count, np.int32),
        settled=np.zeros(count, np.bool_),
        heap=np.zeros(len(network.end) + 4, np.int64),  # A link has one entry at a time.
    )


class Entry(NamedTuple):
    """A waypoint at which a path may begin, or -1, and what getting there takes."""

    waypoint: int
    cost: float
    seconds: float


NO_ENTRY = Entry(-1, 0.0, 0.0)
NO_BUDGET = -1
_PUT_OFF = 1 << 30
"""Added to a link, it marks a heap entry for a link that has not been priced yet."""


@subroutine
def a_star(
    network: Network,
    link_costs: Floats,
    prices: Prices | None,
    nodes: Nodes,
    entries: tuple[Entry, Entry],
    budget: int,
) -> int:
    """Returns the cheapest goal to reach from either entry, or -1 if none can be reached.

    Once `budget` waypoints are expanded, it returns the one that seems nearest to a goal.
    A link costs `link_costs` plus its price. With no `prices`, numba compiles that part away.
    """
    estimate, cost, via, heap = nodes.estimate, nodes.cost, nodes.via, nodes.heap
    first_link, end, settled = network.first_link, network.end, nodes.settled
    fill(cost, np.inf)
    fill(settled, False)
    size = 0
    for entry in entries:
        if entry.waypoint >= 0 and entry.cost + np.float64(estimate[entry.waypoint]) < np.inf:
            cost[entry.waypoint], via[entry.waypoint] = entry.cost, -1
            size = push(
                heap, size, entry.cost + np.float64(estimate[entry.waypoint]), entry.waypoint
            )
    while size:
        here, size = pop(heap, size)
        if prices is not None and here >= _PUT_OFF:
            late = here - _PUT_OFF
            total = cost[network.start[late]] + link_costs[late]
            if not settled[end[late]]:
                size = _offer(nodes, size, late, end[late], total + price_of(prices, late))
            continue
        if nodes.is_goal[here]:
            return here
        if settled[here]:
            continue
        settled[here] = True
        if budget == 0:
            return _nearest_to_a_goal(nodes)
        budget -= 1
        so_far = cost[here]
        for link in range(first_link[here], first_link[here + 1]):
            there = end[link]
            total = so_far + link_costs[link]
            if total >= cost[there] or settled[there] or estimate[there] == np.inf:
                continue
            if prices is None:
                cost[there], via[there] = total, link
                size = push(heap, size, total + estimate[there], there)
            elif total + estimate[there] > so_far + estimate[here]:
                # It leads no nearer, so the search will probably end before its price matters.
                size = push(heap, size, total + estimate[there], _PUT_OFF + link)
            else:
                size = _offer(nodes, size, link, there, total + price_of(prices, link))
    return -1


@inlined
def _offer(nodes: Nodes, size: int, link: int, there: int, total: float) -> int:
    if total < nodes.cost[there]:
        nodes.cost[there], nodes.via[there] = total, link
        return push(nodes.heap, size, total + nodes.estimate[there], there)
    return size


@subroutine
def _nearest_to_a_goal(nodes: Nodes) -> int:
    """Prefers a waypoint that a link led to, so that a partial route always leads somewhere."""
    best, least = -1, (True, np.inf)
    for waypoint in range(len(nodes.cost)):
        rank = (nodes.via[waypoint] < 0, np.float64(nodes.estimate[waypoint]))
        if nodes.settled[waypoint] and (best < 0 or rank < least):
            best, least = waypoint, rank
    return best


@subroutine
def trace_back(network: Network, nodes: Nodes, goal: int, links: Indices) -> tuple[int, int]:
    """Writes the links that lead to `goal`, in order. Returns their start and their count."""
    via, starts = nodes.via, network.start
    start, count = goal, 0
    while via[start] >= 0:
        start, count = starts[via[start]], count + 1
    here = goal
    for index in range(count - 1, -1, -1):
        links[index] = via[here]
        here = starts[links[index]]
    return start, count
