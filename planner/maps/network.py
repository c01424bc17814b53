"""The graph as flat arrays, and travel costs between all pairs of its waypoints."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph, csr_matrix

from planner.arrays import Flags, Floats, Indices, Longs, offsets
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
    enters_teleporter: Flags
    """Whether the link leads into a teleporter, so that a bot cannot stay at its end."""
    is_teleport: Flags


def build_network(graph: Graph) -> Network:
    links = graph.links
    position = np.array([waypoint.position for waypoint in graph.waypoints], np.float32)
    start = np.array([link.start for link in links], np.int32)
    end = np.array([link.end for link in links], np.int32)
    on_foot = [link.kind in (LinkKind.WALK, LinkKind.DOOR) for link in links]
    walks = {(link.start, link.end): index for index, link in enumerate(links) if on_foot[index]}
    is_teleport = np.array([link.kind is LinkKind.TELEPORT for link in links], np.bool_)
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
        enters_teleporter=np.isin(end, start[is_teleport]) & ~is_teleport,
        is_teleport=is_teleport,
    )


def all_pairs(network: Network, link_costs: Floats) -> Floats:
    """The least total of `link_costs` as `table[start, goal]`: infinite where no route leads."""
    count = len(network.position)
    graph, teleporters = _with_entrances(network, link_costs)
    table = np.empty((count, count), np.float32)
    for first in range(0, count, _ROWS_AT_ONCE):  # scipy's own table would be twice the size.
        starts = np.arange(first, min(first + _ROWS_AT_ONCE, count))
        table[starts] = _least_from(graph, teleporters, starts)
    from_entrances = _least_from(graph, teleporters, count + np.arange(len(teleporters)))
    table[teleporters] = np.minimum(table[teleporters], from_entrances)
    return table


def regions(network: Network) -> Indices:
    """A label for each waypoint, shared by those that can reach each other. 0 is the largest."""
    _, labels = csgraph.connected_components(_sparse(network, network.seconds), connection="strong")
    by_size = np.argsort(-np.bincount(labels), kind="stable")
    ranked: Indices = np.argsort(by_size)[labels].astype(np.int32)
    return ranked


def _least_from(graph: csr_matrix, teleporters: Indices, starts: Longs) -> Floats:
    """Returns a row for each start. A teleporter counts as reached at its entrance too."""
    rows, count = csgraph.dijkstra(graph, indices=starts), graph.shape[0] - len(teleporters)
    rows[:, teleporters] = np.minimum(rows[:, teleporters], rows[:, count:])
    return np.asarray(rows[:, :count], np.float32)


def _with_entrances(network: Network, link_costs: Floats) -> tuple[csr_matrix, Indices]:
    """Returns the graph with a node added for the entrance of each teleporter, and those.

    A bot that walks in is carried off, while one that arrives by teleport must walk away.
    """
    count, teleports = len(network.position), np.flatnonzero(network.is_teleport)
    teleporters, exits = np.unique(network.start[teleports], return_counts=True)
    entrances = count + np.searchsorted(teleporters, network.end)
    ends = np.where(network.enters_teleporter, entrances, network.end)
    parts = (
        np.append(np.where(network.is_teleport, np.inf, link_costs), link_costs[teleports]).astype(
            np.float64
        ),
        np.append(ends, network.end[teleports]),
        np.append(network.first_link, len(ends) + np.cumsum(exits)),
    )
    size = count + len(teleporters)
    return csr_matrix(parts, shape=(size, size)), teleporters


def _sparse(network: Network, link_costs: Floats) -> csr_matrix:
    # Built from its parts, the matrix keeps explicit zeros, and so keeps teleporters.
    count = len(network.position)
    parts = (link_costs.astype(np.float64), network.end, network.first_link)
    return csr_matrix(parts, shape=(count, count))
