"""A* over a network. It knows nothing of terms, bots or profiles."""

from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Flags, Floats, Indices, Longs
from defilade.base.compiled import as_int64, fill, inlined, subroutine
from defilade.planner.maps.network import Network
from defilade.planner.pricing.link_prices import Prices, price_of
from defilade.planner.search.heap import pop, push


class Nodes(NamedTuple):
    """What one search knows of each waypoint."""

    estimate: Floats
    """A lower bound on the cost to the nearest goal. Infinite where no goal can be reached."""
    finish: Floats
    """What it costs to end the path at each waypoint. Infinite for all but the goals."""
    cost: Floats
    via: Indices
    """The link by which the waypoint was reached, or -1 for a start.

    If that link ends at a teleporter, the bot came on through it. If the bot began on such a
    link, this is `_CARRIED` less the teleport link.
    """
    settled: Flags
    heap: Longs


def new_nodes(network: Network) -> Nodes:
    count = len(network.position)
    return Nodes(
        estimate=np.zeros(count, np.float32),
        finish=np.zeros(count, np.float32),
        cost=np.zeros(count, np.float32),
        via=np.zeros(count, np.int32),
        settled=np.zeros(count, np.bool_),
        heap=np.zeros(4 * len(network.end) + 2 * count + 4, np.int64),
    )


class StartNode(NamedTuple):
    """A waypoint at which a path may begin, or -1, and what getting there takes."""

    waypoint: int
    cost: float
    seconds: float
    link: int
    """The link that the bot is on, which leads to the waypoint, or -1."""


NO_START = StartNode(-1, 0.0, 0.0, -1)
NO_BUDGET = -1
_CARRIED = -2
# A heap entry is a waypoint plus one of these: its expansion, its other links, or ending there.
_EXPAND, _DEFERRED, _FINISH = 0, 1 << 28, 2 << 28
_ROUNDING = np.float32(1e-3)


@subroutine
def a_star(
    network: Network,
    link_costs: Floats,
    prices: Prices | None,
    nodes: Nodes,
    start_nodes: tuple[StartNode, StartNode],
    budget: int,
) -> int:
    """Returns the cheapest goal to reach from either start, or -1 if none can be reached.

    A link costs `link_costs` plus its price, if there are `prices`. Once `budget` waypoints are
    expanded, it returns the one that seems nearest to a goal.

    Expansion is partial. A link that would raise the estimated total is not priced yet, and its
    waypoint is queued again at the least such total.
    """
    fill(nodes.cost, np.inf)
    fill(nodes.settled, False)
    size = 0
    for start in start_nodes:
        if start.waypoint >= 0:
            size = _offer_start(network, nodes, size, start)
    while size:
        popped, size = pop(nodes.heap, size)
        here = popped % _DEFERRED
        limit = np.float32(np.inf)
        if popped - here == _FINISH:
            return here
        if popped - here == _EXPAND:
            if nodes.finish[here] == 0:
                return here
            if nodes.settled[here]:
                continue
            nodes.settled[here] = True
            if nodes.finish[here] < np.inf:
                size = push(nodes.heap, size, nodes.cost[here] + nodes.finish[here], here + _FINISH)
            if budget == 0:
                return _nearest_to_a_goal(nodes)
            budget -= 1
            limit = nodes.cost[here] + nodes.estimate[here] + _ROUNDING
        least_deferred = np.float32(np.inf)
        for link in range(network.first_link[here], network.first_link[here + 1]):
            there = as_int64(network.end[link])
            cost = nodes.cost[here] + link_costs[link]
            if network.is_teleport[link] and nodes.via[here] != -1:
                continue  # A bot that has come out of a teleporter must step off it first.
            is_carried = network.enters_teleporter[link] and nodes.finish[there] != 0
            if not is_carried and (cost >= nodes.cost[there] or nodes.settled[there]):
                continue
            if cost + nodes.estimate[there] > limit:
                least_deferred = min(least_deferred, cost + nodes.estimate[there])
                continue
            if prices is not None:
                cost += price_of(prices, link)
            if is_carried:
                size = _offer_exits(network, link_costs, prices, nodes, size, link, cost)
            else:
                size = _offer(nodes, size, there, link, cost)
        if least_deferred < np.inf:
            size = push(nodes.heap, size, least_deferred, here + _DEFERRED)
    return -1


@subroutine
def _offer_start(network: Network, nodes: Nodes, size: int, start: StartNode) -> int:
    here, cost = start.waypoint, np.float32(start.cost)
    if start.link < 0 or not network.enters_teleporter[start.link] or nodes.finish[here] == 0:
        return _offer(nodes, size, here, as_int64(-1), cost)
    for link in range(network.first_link[here], network.first_link[here + 1]):
        if network.is_teleport[link]:
            size = _offer(nodes, size, as_int64(network.end[link]), _CARRIED - link, cost)
    return size


@subroutine
def _offer_exits(
    network: Network,
    link_costs: Floats,
    prices: Prices | None,
    nodes: Nodes,
    size: int,
    way_in: int,
    cost: np.float32,
) -> int:
    """A link into a teleporter leads to its exits, since no bot can walk in and out again."""
    teleporter = network.end[way_in]
    for link in range(network.first_link[teleporter], network.first_link[teleporter + 1]):
        there = as_int64(network.end[link])
        if network.is_teleport[link]:
            total = cost + link_costs[link]
            if prices is not None:
                total += price_of(prices, link)
            # An exit's estimate is that of a bot that could enter it, so it may settle too soon.
            if total < nodes.cost[there]:
                nodes.settled[there] = False
            size = _offer(nodes, size, there, way_in, total)
    return size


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
    """Returns the settled waypoint nearest to a goal, and a start only if there is no other."""
    best, least = -1, (True, np.inf)
    for waypoint in range(len(nodes.cost)):
        rank = (nodes.via[waypoint] == -1, np.float64(nodes.estimate[waypoint]))
        if nodes.settled[waypoint] and (best < 0 or rank < least):
            best, least = waypoint, rank
    return best


@subroutine
def trace_back(network: Network, nodes: Nodes, goal: int, links: Indices) -> tuple[int, int]:
    """Writes the links that lead to `goal`, in order. Returns their start and their count."""
    here, count = goal, 0
    while nodes.via[here] != -1:
        link = as_int64(nodes.via[here])
        if link <= _CARRIED:
            links[count] = _CARRIED - link
            here, count = as_int64(network.start[links[count]]), count + 1
            break
        if network.end[link] != here:
            links[count] = _teleport_link(network, as_int64(network.end[link]), here)
            count += 1
        links[count] = link
        here, count = as_int64(network.start[link]), count + 1
    for index in range(count // 2):
        links[index], links[count - 1 - index] = links[count - 1 - index], links[index]
    return here, count


@subroutine
def _teleport_link(network: Network, start: int, end: int) -> int:
    link = as_int64(network.first_link[start])
    while network.end[link] != end:
        link += 1
    return link
