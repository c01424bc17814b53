"""What a mapper would want to mend."""

import numpy as np
from scipy.sparse import csgraph, csr_matrix

from offline_analysis.scores.room import NO_FLOOR_DEPTH, floor_depths
from planner.arrays import Flags
from planner.compiled import kernel
from planner.maps.box_tree import BoxTree
from planner.maps.network import Network, regions
from planner.maps.rays import in_sight
from planner.maps.tactical_map import TacticalMap
from planner.vectors import row

Faults = dict[str, list[str]]


def graph_faults(world: TacticalMap) -> Faults:
    """Each is measured against the largest set of waypoints that all reach each other."""
    network, count = world.network, len(world.graph.waypoints)
    main = int(np.argmin(regions(network)))
    leads_in, leads_out = (np.isfinite(t[main]) for t in (world.travel_table.T, world.travel_table))
    links = csr_matrix((np.ones(len(network.end)), network.end, network.first_link), (count, count))
    _, island = csgraph.connected_components(links, connection="weak")
    apart = island != island[main]
    return {
        "islands": _names(world, apart),
        "dead_ends": _names(world, ~leads_in & ~apart),
        "unreachable": _names(world, leads_in & ~leads_out),
    }


def geometry_faults(world: TacticalMap) -> Faults:
    """Empty on a map with no geometry. Faults here often mean that some of it is missing."""
    if world.geometry is None:
        return {}
    network, graph = world.network, world.graph
    blocked = _crosses_a_wall(world.solids, network)
    # A door opens, and a lift moves away.
    has_mover = np.array([waypoint.mover is not None for waypoint in graph.waypoints])
    blocked &= ~(has_mover[network.start] | has_mover[network.end])
    ends = [(graph.waypoints[link.start], graph.waypoints[link.end]) for link in graph.links]
    return {
        "no_floor": _names(world, floor_depths(world.solids, network.position) >= NO_FLOOR_DEPTH),
        "through_walls": [f"{ends[i][0].name}>{ends[i][1].name}" for i in np.flatnonzero(blocked)],
    }


def _names(world: TacticalMap, chosen: Flags) -> list[str]:
    return [world.graph.waypoints[index].name for index in np.flatnonzero(chosen)]


@kernel
def _crosses_a_wall(solids: BoxTree, network: Network) -> Flags:
    blocked = np.zeros(len(network.end), np.bool_)
    for link in range(len(blocked)):
        start, end = (
            row(network.position, network.start[link]),
            row(network.position, network.end[link]),
        )
        blocked[link] = network.on_foot[link] and not in_sight(solids, start, end)
    return blocked
