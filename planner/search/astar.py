"""A* over a network. It knows nothing of terms, bots or profiles."""

from typing import NamedTuple

import numpy as np

from planner.arrays import Flags, Floats, Indices, Longs
from planner.compiled import as_int64, fill, inlined, subroutine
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
        heap=np.zeros(len(network.end) + count + 4, np.int64),  # One for each link and waypoint.
    )


class Entry(NamedTuple):
    """A waypoint at which a path may begin, or -1, and what getting there takes."""

    waypoint: int
    cost: float
    seconds: float


NO_ENTRY = Entry(-1, 0.0, 0.0)
NO_BUDGET = -1
_PUT_OFF = 1 << 30
"""Added to a waypoint, it marks the heap entry for those of its links that were put off."""
_ROUNDING = np.float32(1e-3)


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

    A link costs `link_costs` plus its price, if there are `prices`. Once `budget` waypoints are
    expanded, it returns the one that seems nearest to a goal.

    Expansion is partial: links that lead no nearer are put off until their turn, which rarely
    comes, since the estimates are close.
    """
    fill(nodes.cost, np.inf)
    fill(nodes.settled, False)
    size = 0
    for entry in entries:
        if entry.waypoint >= 0:
            size = _offer(nodes, size, entry.waypoint, as_int64(-1), np.float32(entry.cost))
    while size:
        popped, size = pop(nodes.heap, size)
        here = popped % _PUT_OFF
        limit = np.float32(np.inf)
        if popped < _PUT_OFF:
            if nodes.is_goal[here]:
                return here
            if nodes.settled[here]:
                continue
            nodes.settled[here] = True
            if budget == 0:
                return _nearest_to_a_goal(nodes)
            budget -= 1
            limit = nodes.cost[here] + nodes.estimate[here] + _ROUNDING
        least_put_off = np.float32(np.inf)
        for link in range(network.first_link[here], network.first_link[here + 1]):
            there = as_int64(network.end[link])
            cost = nodes.cost[here] + link_costs[link]
            if cost >= nodes.cost[there] or nodes.settled[there]:
                continue
            if cost + nodes.estimate[there] > limit:
                least_put_off = min(least_put_off, cost + nodes.estimate[there])
                continue
            if prices is not None:
                cost += price_of(prices, link)
            size = _offer(nodes, size, there, link, cost)
        if least_put_off < np.inf:
            size = push(nodes.heap, size, least_put_off, here + _PUT_OFF)
    return -1


@inlined
def _offer(nodes: Nodes, size: int, waypoint: int, link: int, cost: np.float32) -> int:
    """Takes this way to the waypoint if it is the cheapest yet. Returns the heap's new size."""
    if cost >= nodes.cost[waypoint] or nodes.estimate[waypoint] == np.inf:
        return size
    nodes.cost[waypoint] = cost
    nodes.via[waypoint] = link
    return push(nodes.heap, size, cost + nodes.estimate[waypoint], waypoint)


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
