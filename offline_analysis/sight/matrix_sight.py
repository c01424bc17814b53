"""Sight from the engine's own matrix, fitted to a graph."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from defilade.base.errors import DefiladeError
from defilade.offline_analysis.sight.sight_points import Layout, inner_positions
from defilade.offline_analysis.sources.readers.visibility_matrix import VisibilityMatrix
from defilade.planner.maps.graph import Graph, WaypointKind
from defilade.planner.maps.sight.sight import Sight

_MOVED = 20.0


def sight_from_matrix(graph: Graph, matrix: VisibilityMatrix) -> Sight:
    """Returns the graph's sight. Where the matrix has no point, its nearest point is used."""
    order = _waypoint_rows(graph.as_in_game, matrix)
    added = [waypoint.position for waypoint in graph.waypoints if waypoint.is_added]
    order += [int(np.linalg.norm(matrix.points - spot, axis=1).argmin()) for spot in added]
    owners = [(index, index) for index in range(len(order))]
    on_link: dict[frozenset[int], list[int]] = defaultdict(list)
    for row, (first, second) in enumerate(matrix.between):
        a, b = graph.find(first), graph.find(second or "")
        if a is not None and b is not None and a != b:
            on_link[frozenset((a, b))].append(len(order))
            order.append(row)
            owners.append((a, b))
    points = matrix.points[order]
    for index, position in enumerate(added, start=len(graph.as_in_game.waypoints)):
        points[index] = position
    nearest = KDTree(points)
    inner: dict[tuple[int, int], Sequence[int]] = {}
    for link in graph.links:
        if graph.length_of(link) and (own := on_link.get(frozenset((link.start, link.end)))):
            gaps = np.linalg.norm(points[own] - points[link.start], axis=1)
            inner[link.start, link.end] = [own[index] for index in np.argsort(gaps)]
        elif path := inner_positions(graph, link):
            inner[link.start, link.end] = nearest.query(path)[1].tolist()
    seen = np.unpackbits(matrix.bits[order], axis=1, bitorder="little")[:, order]
    bits = np.packbits(seen | seen.T | np.eye(len(order), dtype=np.uint8), 1, bitorder="little")
    return Layout(points, np.array(owners, np.int32), inner).with_bits(graph, bits)


def _waypoint_rows(graph: Graph, matrix: VisibilityMatrix) -> list[int]:
    rows = {name.lower(): row for row, (name, other) in enumerate(matrix.between) if other is None}
    faults = []
    for waypoint in graph.waypoints:
        row = rows.get(waypoint.name.lower())
        if row is None:
            faults.append(f"it lacks {waypoint.name}")
        elif waypoint.kind is WaypointKind.LIFT_CENTER:
            continue  # The matrix has it wherever its lift was at the time.
        elif math.dist(waypoint.position, matrix.points[row]) > _MOVED:
            faults.append(f"it has {waypoint.name} elsewhere")
    if faults:
        same_name = matrix.map_name.lower() == graph.name.lower()
        source = f"another version of {graph.name}" if same_name else matrix.map_name
        message = f"The matrix is of {source}, and does not fit {len(faults)} waypoints"
        raise DefiladeError("mismatched_sources", f"{message} of {graph.name}: {faults[0]}.")
    return [rows[waypoint.name.lower()] for waypoint in graph.waypoints]
