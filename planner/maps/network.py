"""The graph as flat arrays, and travel costs between all pairs of its waypoints."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph, csr_matrix

from planner.arrays import Flags, Floats, Indices, offsets
from planner.maps.graph import Graph, LinkKind

_ROWS_AT_ONCE = 256


class Network(NamedTuple):
    """Waypoint `w` has the links from `first_link[w]` up to `first_link[w + 1]`."""

    position: Floats
    first_link: Indices
    start: Indices
    end: Indices
    seconds: Floats
    length: Floats
    middle: Floats
    on_foot: Flags
    """Whether a bot can stop anywhere along the link."""
    way_back: Indices
    """The link that walks the same ground the other way, or -1."""


def build_network(graph: Graph) -> Network:
    links = graph.links
    position = np.array([waypoint.position for waypoint in graph.waypoints], np.float32)
    start = np.array([link.start for link in links], np.int32)
    end = np.array([link.end for link in links], np.int32)
    on_foot = [link.kind in (LinkKind.WALK, LinkKind.DOOR) for link in links]
    walks = {(link.start, link.end): index for index, link in enumerate(links) if on_foot[index]}
    return Network(
        position=position,
        first_link=offsets(start, len(position)),
        start=start,
        end=end,
        seconds=np.array([link.seconds for link in links], np.float32),
        length=np.array([graph.length_of(link) for link in links], np.float32),
        middle=(position[start] + position[end]) / 2,
        on_foot=np.array(on_foot, np.bool_),
        way_back=np.array([walks.get((link.end, link.start), -1) for link in links], np.int32),
    )


def all_pairs(network: Network, link_costs: Floats) -> Floats:
    """The least total of `link_costs` as `table[start, goal]`: infinite where no route leads."""
    graph, count = _sparse(network, link_costs), len(network.position)
    table = np.empty((count, count), np.float32)
    for first in range(0, count, _ROWS_AT_ONCE):  # scipy's own table would be twice the size.
        starts = np.arange(first, min(first + _ROWS_AT_ONCE, count))
        table[starts] = csgraph.dijkstra(graph, indices=starts)
    return table


def regions(network: Network) -> Indices:
    """A label for each waypoint, shared by those that can reach each other. 0 is the largest."""
    _, labels = csgraph.connected_components(_sparse(network, network.seconds), connection="strong")
    by_size = np.argsort(-np.bincount(labels), kind="stable")
    ranked: Indices = np.argsort(by_size)[labels].astype(np.int32)
    return ranked


def _sparse(network: Network, link_costs: Floats) -> csr_matrix:
    # Built from its parts, the matrix keeps explicit zeros, and so keeps teleporters.
    count = len(network.position)
    parts = (link_costs.astype(np.float64), network.end, network.first_link)
    return csr_matrix(parts, shape=(count, count))
