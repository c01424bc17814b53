"""Whether two graphs are of one version of one level."""

import math

from defilade.base.errors import DefiladeError
from defilade.planner.maps.graph import Graph, WaypointKind

_MOVED = 20.0


def difference(known: Graph, other: Graph) -> str | None:
    """Returns the first difference between `other` and `known` in words, or None.

    What the analysis added to either does not count.
    """
    if known.name.lower() != other.name.lower():
        return f"it is {other.name}, not {known.name}"
    version = f"it is another version of {known.name}"
    known, other = known.as_in_game, other.as_in_game
    if len(known.waypoints) != len(other.waypoints):
        return f"{version}, with {len(other.waypoints)} waypoints and not {len(known.waypoints)}"
    indices = []
    for waypoint in other.waypoints:
        if (index := known.find(waypoint.name)) is None:
            return f"{version}, with the new waypoint {waypoint.name}"
        has_moved = math.dist(waypoint.position, known.waypoints[index].position) > _MOVED
        if has_moved and waypoint.kind is not WaypointKind.LIFT_CENTER:
            return f"{version}, in which {waypoint.name} has moved"
        indices.append(index)
    links = {(link.start, link.end) for link in known.all_links}
    for link in other.all_links:
        if (indices[link.start], indices[link.end]) not in links:
            return f"{version}, with a new link from {other.waypoints[link.start].name}"
    return None


def check_same_level(known: Graph, other: Graph, other_source: str) -> None:
    if fault := difference(known, other):
        raise DefiladeError("mismatched_sources", f"{other_source} does not fit: {fault}.")
