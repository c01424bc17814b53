"""A spur's junction lies on a walk, so the links through it cover that walk's ground."""

from collections import defaultdict

from defilade.planner.maps.graph import Graph

Ends = tuple[int, int]


def overlapping_links(graph: Graph) -> dict[Ends, list[Ends]]:
    """Returns the halves of each walk that has a junction, and the whole walk for each half."""
    overlaps: dict[Ends, list[Ends]] = defaultdict(list)
    for link in graph.links:
        if graph.waypoints[link.end].is_added:
            for end in graph.links_from[link.end].keys() & graph.links_from[link.start].keys():
                for half in ((link.start, link.end), (link.end, end)):
                    overlaps[link.start, end].append(half)
                    overlaps[half].append((link.start, end))
    return dict(overlaps)
