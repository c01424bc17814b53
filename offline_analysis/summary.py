"""What `inspect` says about a map."""

from collections import Counter
from typing import Any

import numpy as np

from offline_analysis.faults import geometry_faults, graph_faults
from offline_analysis.scores.catalog import SCORES
from planner.maps.graph import WaypointKind
from planner.maps.tactical_map import TacticalMap


def summarize(world: TacticalMap) -> dict[str, Any]:
    graph = world.graph
    return {
        "name": world.name,
        "waypoints": len(graph.waypoints),
        "links": len(graph.all_links),
        "usable_links": len(graph.links),
        "pickups": len(graph.pickups),
        "starts": len(graph.of_kind(WaypointKind.START)),
        "sight_points": len(world.sight.points),
        "triangles": len(world.geometry.triangles) if world.geometry else 0,
        "connected_pairs": round(float(np.isfinite(world.travel_table).mean()), 4),
        "link_kinds": dict(Counter(link.kind.value for link in graph.links).most_common()),
        "unusable_links": dict(Counter(link.unusable for link in graph.all_links if link.unusable)),
        "scores": {
            name: {
                "min": round(float(values.min()), 3),
                "median": round(float(np.median(values)), 3),
                "max": round(float(values.max()), 3),
            }
            for name, values in world.scores.items()
            if name in SCORES
        },
        "absent_scores": {n: score.needs for n, score in SCORES.items() if n not in world.scores},
        "faults": graph_faults(world) | geometry_faults(world),
        "missing_ways": [
            {
                "from": graph.waypoints[way.start].name,
                "to": graph.waypoints[way.end].name,
                "uses": way.uses,
            }
            for way in world.missing_ways
        ],
        "origin": dict(world.origin),
        "warnings": list(world.warnings),
    }
