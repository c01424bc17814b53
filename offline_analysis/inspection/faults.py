"""Finds the faults of a level that a mapper would want to mend."""

import numpy as np
from scipy.sparse import csgraph, csr_matrix

from defilade.base.arrays import Flags
from defilade.base.compiled import kernel
from defilade.offline_analysis.scores.room import NO_FLOOR_DEPTH, floor_depths
from defilade.planner.maps.collision.box_tree import BoxTree
from defilade.planner.maps.collision.rays import in_sight
from defilade.planner.maps.collision.walking import BLOCKED, deepest_fall
from defilade.planner.maps.graph import Reach
from defilade.planner.maps.network import Network, regions
from defilade.planner.maps.places import checked_position
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import BODY_RADIUS
from defilade.ut2004.vectors import row

Faults = dict[str, list[str]]
_RIM_PROBES = 8
_THIN_BODY = 0.1  # The game allows these walks, so only a wall across the line itself is a fault.


def graph_faults(world: TacticalMap) -> Faults:
    """Returns the waypoints that are cut off from the largest set that all reach each other."""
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
    """Returns waypoints with no floor and links through walls, which suggest missing geometry."""
    if world.geometry is None:
        return {}
    graph = world.graph
    walks = [graph.links[index] for index in np.flatnonzero(_through_walls(world))]
    return {
        "no_floor": _names(world, _has_no_floor(world) & _needs_a_floor(world)),
        "through_walls": [
            f"{graph.waypoints[link.start].name}>{graph.waypoints[link.end].name}" for link in walks
        ],
    }


def _has_no_floor(world: TacticalMap) -> Flags:
    """Returns which waypoints have no floor. A pawn stands while any part of it is over ground."""
    angles = np.linspace(0, 2 * np.pi, _RIM_PROBES, endpoint=False)
    rim = BODY_RADIUS * np.stack([np.cos(angles), np.sin(angles), np.zeros(_RIM_PROBES)], axis=1)
    offsets = np.array([(0, 0, 0), *rim], np.float32)
    depths = [floor_depths(world.solids, world.network.position + offset) for offset in offsets]
    floorless: Flags = np.min(depths, axis=0) >= NO_FLOOR_DEPTH
    return floorless


def _needs_a_floor(world: TacticalMap) -> Flags:
    """Returns which waypoints need a floor: all but those in water or left only by fly or climb."""
    graph = world.graph
    off_the_ground = Reach.FLY | Reach.SWIM | Reach.LADDER
    aloft = {link.start for link in graph.all_links if link.reach & off_the_ground}
    aloft -= {link.start for link in graph.all_links if not link.reach & off_the_ground}
    return np.array(
        [
            index not in aloft and not world.hazards.volume_at(waypoint.position).is_water
            for index, waypoint in enumerate(graph.waypoints)
        ]
    )


def _through_walls(world: TacticalMap) -> Flags:
    network, graph = world.network, world.graph
    blocked = _crosses_a_wall(world.solids, network)
    # A door opens, and a lift moves away.
    has_mover = np.array([waypoint.mover is not None for waypoint in graph.waypoints])
    blocked &= ~(has_mover[network.start] | has_mover[network.end])
    # A hill hides the ends of a walk from each other, but is no wall.
    for index in np.flatnonzero(blocked):
        start, end = (checked_position(position) for position in graph.ends_of(graph.links[index]))
        blocked[index] = deepest_fall(world.solids, start, end, _THIN_BODY) == BLOCKED
    return blocked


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
