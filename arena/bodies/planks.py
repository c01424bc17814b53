"""Stand-in floors for the few waypoints whose own is in a package that is missing."""

import numpy as np

from defilade.offline_analysis.inspection.faults import geometry_faults
from defilade.planner.maps.collision.geometry import Blocks, Geometry
from defilade.planner.maps.graph import LinkKind
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import BODY_HALF_HEIGHT, Vector, flat_distance

_HALF_WIDTH = 48.0
_UNDER_A_WAYPOINT = BODY_HALF_HEIGHT + 3  # The editor sets waypoints this high.


def planks(world: TacticalMap) -> Geometry:
    """A plank along each walk to or from a waypoint with no floor: the engine walked there."""
    graph = world.graph
    floorless = {graph.index_of(name) for name in geometry_faults(world)["no_floor"]}
    walks = {
        (min(link.start, link.end), max(link.start, link.end))
        for link in graph.links
        if link.kind is LinkKind.WALK and not floorless.isdisjoint((link.start, link.end))
    }
    ends = [(graph.waypoints[a].position, graph.waypoints[b].position) for a, b in sorted(walks)]
    return Geometry.joined([_plank(start, end) for start, end in ends])


def _plank(start: Vector, end: Vector) -> Geometry:
    ahead = np.subtract(end, start) * _HALF_WIDTH / max(flat_distance(start, end), 1.0)
    aside = np.array([-ahead[1], ahead[0], 0.0])
    near, far = start - ahead, end + ahead
    corners = np.array([near - aside, near + aside, far + aside, far - aside])
    corners[:, 2] -= _UNDER_A_WAYPOINT
    return Geometry.of(corners[[[0, 1, 2], [0, 2, 3]]], Blocks.PAWNS)
