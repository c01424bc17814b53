"""The offline stage: sources in, a scored map out."""

from offline_analysis.cast_sight import cast_sight
from offline_analysis.matrix_sight import sight_from_matrix
from offline_analysis.progress import Progress, silent
from offline_analysis.raycast import best_caster
from offline_analysis.scores.from_sight import cover_time, visibility
from offline_analysis.sight_points import lay_out
from offline_analysis.sources import Sources
from planner.errors import DefiladeError
from planner.maps.geometry import Blocks, Geometry
from planner.maps.graph import Graph
from planner.maps.network import build_network
from planner.maps.tactical_map import TacticalMap


def analyze(sources: Sources, progress: Progress = silent) -> TacticalMap:
    """Where both are given, sight comes from the engine's matrix and not from the triangles."""
    graph, geometry, origin = sources.graph, sources.geometry, dict(sources.origin)
    if graph is None:
        raise DefiladeError("missing_source", "No source has waypoints. Add a GameBots handshake.")
    if geometry is not None:
        _check_fit(graph, geometry)
    if sources.matrix is not None:
        sight = sight_from_matrix(graph, sources.matrix)
    elif geometry is not None:
        caster, layout = best_caster(geometry.blocking(Blocks.SIGHT)), lay_out(graph)
        sight = layout.with_bits(graph, cast_sight(caster, layout.points, progress))
        origin["sight"] = f"rays cast with {caster.name}"
    else:
        message = "No source gives sight. Add a visibility matrix or a mesh."
        raise DefiladeError("missing_source", message)
    seen = visibility(sight)
    return TacticalMap(
        graph=graph,
        sight=sight,
        scores={
            "visibility": seen[: len(graph.waypoints)],
            "cover_time": cover_time(build_network(graph), sight, progress),
        },
        link_scores={"visibility": sight.link_means(seen)},
        geometry=geometry,
        origin=origin,
        warnings=tuple(sources.warnings),
    )


def _check_fit(graph: Graph, geometry: Geometry) -> None:
    low, high = geometry.triangles.min(axis=(0, 1)), geometry.triangles.max(axis=(0, 1))
    positions = build_network(graph).position
    inside = ((positions > low - 200) & (positions < high + 200)).all(axis=1)
    if inside.mean() < 0.5:
        message = f"Most waypoints of {graph.name} lie outside the mesh. Is it of another map,"
        raise DefiladeError("mismatched_sources", f"{message} or without its .scale and .centre?")
