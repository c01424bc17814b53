"""Plain A* with the straight-line heuristic, three ways. Each is as fast as we could make it."""

import math
from functools import partial
from typing import NamedTuple

import networkx
import numpy as np
import rustworkx

from benchmarks.timing import Contender
from planner.compiled import kernel, pin, subroutine
from planner.maps.network import Network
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
    return lambda query: partial(_plain_route, pinned, query.start, query.goal)


def empty_kernel(network: Network) -> Contender:
    """What calling a kernel and reading the clock cost, to be taken off both kernels' times."""
    pinned = pin(network)
    return lambda query: partial(_nothing, pinned, query.start, query.goal)


@kernel
def _nothing(pinned, start, goal):
    return start


@kernel
def _plain_route(pinned, start, goal):
    return _search(pinned.value, start, goal)


@subroutine
def _search(plain, start, goal):
    network, search, (xs, ys, zs) = plain.network, plain.search, _rows(plain.coordinates)
    x, y, z = xs[goal], ys[goal], zs[goal]
    for w in range(len(xs)):
        dx, dy, dz = xs[w] - x, ys[w] - y, zs[w] - z
        search.estimate[w] = np.sqrt(dx * dx + dy * dy + dz * dz)
    search.is_goal[:] = False
    search.is_goal[goal] = True
    a_star(network, network.length, None, search, (Entry(start, 0.0, 0.0, 0.0), NO_ENTRY))
    return trace_back(network, search, goal, plain.links)[1]


@subroutine
def _rows(array):
    return array[0], array[1], array[2]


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
