"""What `inspect` says about a map."""

from collections import Counter
from typing import Any

import numpy as np

from defilade.offline_analysis.inspection.faults import geometry_faults, graph_faults
from defilade.offline_analysis.scores.catalog import SCORES
from defilade.planner.maps.collision.hazards import Volume
from defilade.planner.maps.graph import WaypointKind
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import BODY_HALF_HEIGHT, BODY_RADIUS


def summarize(world: TacticalMap) -> dict[str, Any]:
    shortcut_count, point_count = len(world.graph.shortcuts), len(world.sight.points)
    world = world.without_shortcuts
    graph = world.graph
    return {
        "name": world.name,
        "waypoints": len(graph.waypoints),
        "links": len(graph.all_links),
        "usable_links": len(graph.links),
        "shortcuts": shortcut_count,
        "pickups": len(graph.pickups),
        "starts": len(graph.of_kind(WaypointKind.START)),
        "sight_points": point_count,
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
        "hazards": _hazards(world) if world.hazards.is_known else None,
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


def _hazards(world: TacticalMap) -> dict[str, Any]:
    hazards = world.hazards
    by_height = sorted(hazards.kill_zs, key=lambda kill_z: -kill_z.height)
    return {
        "volumes": [_volume(world, volume) for volume in hazards.volumes],
        "kill_z": [{"height": z.height, "damage_type": z.damage_type} for z in by_height],
        "waypoints_below_kill_z": [
            waypoint.name
            for waypoint in world.graph.waypoints
            if hazards.kill_z_above(waypoint.position)
        ],
    }


def _volume(world: TacticalMap, volume: Volume) -> dict[str, Any]:
    return {
        "name": volume.name,
        "is_water": volume.is_water,
        "damage_per_second": volume.damage_per_second if volume.causes_pain else 0.0,
        "damage_type": volume.damage_type,
        "kills_on_entry": volume.kills_on_entry,
        "gravity": volume.gravity,
        "low": [round(value) for value in volume.low],
        "high": [round(value) for value in volume.high],
        "waypoints": [
            waypoint.name
            for waypoint in world.graph.waypoints
            if volume.touches(waypoint.position, BODY_RADIUS, BODY_HALF_HEIGHT)
        ],
    }
