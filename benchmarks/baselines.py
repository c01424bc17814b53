"""Plain A* with the straight-line heuristic, three ways. Each is as fast as we could make it."""

import math
from functools import partial
from typing import NamedTuple

import networkx
import numpy as np
import rustworkx

from benchmarks.timing import Contender
from planner.compiled import fill, kernel, subroutine
from planner.maps.network import Network
from planner.pinning import borrow, pin, undispatched
from planner.search.astar import NO_ENTRY, Entry, Search, a_star, new_search, trace_back


class _Plain(NamedTuple):
    network: Network
    search: Search
    coordinates: np.ndarray
    links: np.ndarray


def plain_kernel(network: Network) -> Contender:
    coordinates = np.ascontiguousarray(network.position.T)
    links = np.zeros(len(network.position), np.int32)
    pinned = pin(_Plain(network, new_search(network), coordinates, links))
    search = undispatched(_plain_route, pinned, 0, 0)
    return lambda query: partial(search, pinned, query.start, query.goal)


def empty_kernel(network: Network) -> Contender:
    """What calling a kernel and reading the clock cost, to be taken off both kernels' times."""
    pinned = pin(network)
    nothing = undispatched(_nothing, pinned, 0, 0)
    return lambda query: partial(nothing, pinned, query.start, query.goal)


@kernel
def _nothing(pinned, start, goal):
    return start


@kernel
def _plain_route(pinned, start, goal):
    return _search(borrow(pinned), start, goal)


@subroutine
def _search(plain, start, goal):
    network, search, estimate = plain.network, plain.search, plain.search.estimate
    xs, ys, zs = plain.coordinates[0], plain.coordinates[1], plain.coordinates[2]
    x, y, z = xs[goal], ys[goal], zs[goal]
    for w in range(len(xs)):
        dx, dy, dz = xs[w] - x, ys[w] - y, zs[w] - z
        estimate[w] = np.sqrt(dx * dx + dy * dy + dz * dz)
    fill(search.is_goal, False)
    search.is_goal[goal] = True
    a_star(network, network.length, None, search, (Entry(start, 0.0), NO_ENTRY), len(xs))
    return trace_back(network, search, goal, plain.links)[1]


def rustworkx_a_star(network: Network) -> Contender:
    """All three callbacks are built-ins, so that no Python frame is made."""
    positions = [tuple(position) for position in network.position.tolist()]
    graph = rustworkx.PyDiGraph()
    graph.add_nodes_from(positions)
    graph.add_edges_from(_links(network))

    def set_up(query):
        goal = positions[query.goal]
        search = rustworkx.digraph_astar_shortest_path
        return partial(search, graph, query.start, goal.__eq__, float, partial(math.dist, goal))

    return set_up


def networkx_a_star(network: Network) -> Contender:
    positions = [tuple(position) for position in network.position.tolist()]
    graph = networkx.DiGraph()
    graph.add_weighted_edges_from(_links(network))

    def straight_line(a, b):
        return math.dist(positions[a], positions[b])

    return lambda query: partial(networkx.astar_path, graph, query.start, query.goal, straight_line)


def _links(network: Network) -> list[tuple[int, int, float]]:
    columns = (network.start.tolist(), network.end.tolist(), network.length.tolist())
    return list(zip(*columns, strict=True))
