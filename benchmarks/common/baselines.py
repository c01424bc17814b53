"""Plain A* with the straight-line heuristic, from two libraries, each at its fastest."""

import math
from functools import partial

import networkx
import rustworkx

from benchmarks.common.timing import Method
from defilade.planner.maps.network import Network


def rustworkx_a_star(network: Network) -> Method:
    """Returns rustworkx's search. Its callbacks are built-ins, so it makes no Python frame."""
    positions = [tuple(position) for position in network.position.tolist()]
    graph = rustworkx.PyDiGraph()
    graph.add_nodes_from(positions)
    graph.add_edges_from(_links(network))

    def set_up(query):
        goal = positions[query.goal]
        search = rustworkx.digraph_astar_shortest_path
        return partial(search, graph, query.start, goal.__eq__, float, partial(math.dist, goal))

    return set_up


def networkx_a_star(network: Network) -> Method:
    positions = [tuple(position) for position in network.position.tolist()]
    graph = networkx.DiGraph()
    graph.add_weighted_edges_from(_links(network))

    def straight_line(a, b):
        return math.dist(positions[a], positions[b])

    return lambda query: partial(networkx.astar_path, graph, query.start, query.goal, straight_line)


def _links(network: Network) -> list[tuple[int, int, float]]:
    columns = (network.start.tolist(), network.end.tolist(), network.length.tolist())
    return list(zip(*columns, strict=True))
