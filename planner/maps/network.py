"""The graph as flat arrays, and travel costs between all pairs of its waypoints."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph, csr_matrix

from defilade.base.arrays import Flags, Floats, Indices, Longs, offsets
from defilade.base.compiled import inlined
from defilade.planner.maps.graph import Graph, LinkKind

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
    is_lift: Flags
    is_pad: Flags
    is_shortcut: Flags
    """Whether the game lacks the link. A request may leave such links out."""
    is_added: Flags
    """Whether the game lacks each waypoint."""


def build_network(graph: Graph) -> Network:
    links = graph.links
    position = np.array([waypoint.position for waypoint in graph.waypoints], np.float32)
    start = np.array([link.start for link in links], np.int32)
    end = np.array([link.end for link in links], np.int32)
    on_foot = [link.kind in (LinkKind.WALK, LinkKind.DOOR) for link in links]
    walks = {(link.start, link.end): index for index, link in enumerate(links) if on_foot[index]}
    is_teleport, is_lift, is_pad = (
        np.array([link.kind is kind for link in links], np.bool_)
        for kind in (LinkKind.TELEPORT, LinkKind.LIFT, LinkKind.PAD)
    )
    is_shortcut = [(link.start, link.end) in graph.shortcut_ends for link in links]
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
        is_lift=is_lift,
        is_pad=is_pad,
        is_shortcut=np.array(is_shortcut, np.bool_),
        is_added=np.array([waypoint.is_added for waypoint in graph.waypoints], np.bool_),
    )


@inlined
def share_of_link(network: Network, link: int, length: float) -> float:
    """Returns `length` as a share of the link's own. A teleport has none, and counts as 1 uu."""
    return length / max(np.float64(network.length[link]), 1.0)


def all_pairs(network: Network, link_costs: Floats) -> Floats:
    """Returns the least total of `link_costs` as `[start, goal]`, infinite where no route leads."""
    count = len(network.position)
    graph, teleporters = with_entrances(network, link_costs)
    table = np.empty((count, count), np.float32)
    for first in range(0, count, _ROWS_AT_ONCE):  # scipy's own table would be twice the size.
        starts = np.arange(first, min(first + _ROWS_AT_ONCE, count))
        table[starts] = _least_from(graph, teleporters, starts)
    from_entrances = _least_from(graph, teleporters, count + np.arange(len(teleporters)))
    table[teleporters] = np.minimum(table[teleporters], from_entrances)
    return table


def regions(network: Network, is_open: Flags | None = None) -> Indices:
    """Returns a label for each waypoint. Mutually reachable waypoints share one; 0 is the largest.

    With `is_open`, only the links that it marks count.
    """
    _, labels = csgraph.connected_components(_adjacency(network, is_open), connection="strong")
    by_size = np.argsort(-np.bincount(labels), kind="stable")
    ranked: Indices = np.argsort(by_size)[labels].astype(np.int32)
    return ranked


def leads_to(network: Network, goal: int, is_open: Flags) -> Flags:
    """Returns whether each waypoint has a route to `goal` over the links that are open."""
    backward = _adjacency(network, is_open).T.tocsr()
    reached = csgraph.breadth_first_order(backward, goal, return_predecessors=False)
    return np.isin(np.arange(len(network.position)), reached)


def _least_from(graph: csr_matrix, teleporters: Indices, starts: Longs) -> Floats:
    """Returns a row for each start. A teleporter counts as reached at its entrance too."""
    rows, count = csgraph.dijkstra(graph, indices=starts), graph.shape[0] - len(teleporters)
    rows[:, teleporters] = np.minimum(rows[:, teleporters], rows[:, count:])
    return np.asarray(rows[:, :count], np.float32)


def with_entrances(network: Network, link_costs: Floats) -> tuple[csr_matrix, Indices]:
    """Returns the graph with an extra node for each teleporter's entrance, and the teleporters.

    A bot that walks in is teleported, while a bot that arrives by teleport must walk away.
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


def _adjacency(network: Network, is_open: Flags | None) -> csr_matrix:
    count, kept = len(network.position), slice(None) if is_open is None else is_open
    starts, ends = network.start[kept], network.end[kept]
    return csr_matrix((np.ones(len(starts)), (starts, ends)), shape=(count, count))
