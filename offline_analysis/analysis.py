"""Runs the analysis: source files go in, and a map with sight, shortcuts and scores comes out."""

from dataclasses import dataclass, replace

import numpy as np

from defilade.base.errors import DefiladeError
from defilade.base.limits import check_amount
from defilade.base.progress import Progress, silent
from defilade.bridge.network.control import ControlClient
from defilade.offline_analysis.inspection.faults import geometry_faults
from defilade.offline_analysis.scores import traffic
from defilade.offline_analysis.scores.leaps import with_hops
from defilade.offline_analysis.scores.scoring import scored
from defilade.offline_analysis.shortcuts.adding import with_shortcuts
from defilade.offline_analysis.shortcuts.keep_out import KeepOut
from defilade.offline_analysis.shortcuts.spurs import with_spurs
from defilade.offline_analysis.sight.cast_sight import cast_sight
from defilade.offline_analysis.sight.matrix_sight import sight_from_matrix
from defilade.offline_analysis.sight.raycast import Caster, best_caster
from defilade.offline_analysis.sight.server_sight import bake_sight
from defilade.offline_analysis.sight.sight_points import lay_out
from defilade.offline_analysis.sources.sources import Sources
from defilade.planner.maps.collision.geometry import Blocks
from defilade.planner.maps.graph import Graph, Way
from defilade.planner.maps.network import all_pairs, build_network
from defilade.planner.maps.sight.sight import Sight, open_sight
from defilade.planner.maps.tactical_map import TacticalMap


@dataclass(frozen=True)
class AnalysisOptions:
    waypoints_only: bool = False
    add_ways: bool = False
    traffic_exponent: float = 0.5
    shortcuts: bool = True

    def __post_init__(self) -> None:
        check_amount("traffic exponent", self.traffic_exponent, 10)


def analyze(
    sources: Sources,
    progress: Progress = silent,
    options: AnalysisOptions | None = None,
    server: ControlClient | None = None,
) -> TacticalMap:
    """Returns the analysed map. Sight is from the matrix, else the server, else the geometry."""
    options = options or AnalysisOptions()
    if server:
        sources.add_graph(server.graph(), f"the server at {server.address}")
    if (graph := sources.graph) is None:
        message = f"{sources.why_no_graph} Add a .ut2 file or a GameBots handshake, or --server."
        raise DefiladeError("missing_source", message)
    _check_fit(graph, sources)
    graph, ways = _with_players_ways(graph, sources, options)
    if any(pickup.waypoint is None for pickup in graph.pickups):
        bare = TacticalMap(
            graph, open_sight(graph), geometry=sources.geometry, hazards=sources.hazards
        )
        graph = with_spurs(bare)
    caster = None
    if sources.geometry and not (sources.matrix or server):
        caster = best_caster(*sources.geometry.facing(Blocks.SIGHT))
    sight, sight_source = _sight(graph, sources, server, caster, options, progress)
    origin = sources.origin | {"sight": sight_source}
    if sources.traces:
        origin["traffic"] = f"{len(sources.traces)} traces, exponent {options.traffic_exponent:g}"
    world = TacticalMap(
        graph,
        sight,
        geometry=sources.geometry,
        origin=origin,
        missing_ways=ways,
        hazards=sources.hazards,
    )
    if world.geometry:
        solids = world.solids
        world = replace(world, graph=with_hops(graph, solids))
        if options.shortcuts:
            keep_out = KeepOut(world, solids, sources.missing_at)
            world = with_shortcuts(
                world, solids, keep_out, caster, progress, options.waypoints_only
            )
    scores, link_scores = scored(world, sources, options.traffic_exponent, progress)
    missing = _missing_geometry(sources, has_engines_sight=bool(sources.matrix or server))
    warnings = (*missing, *sources.warnings, *_geometry_warnings(world.without_shortcuts, sources))
    if stranded := [pickup.name for pickup in graph.pickups if pickup.waypoint is None]:
        warning = f"Pickups that no run from the graph leads to: {len(stranded)}"
        warnings += (f"{warning}, such as {stranded[0]}. No route stops for them.",)
    return replace(world, scores=scores, link_scores=link_scores, warnings=warnings)


def _check_fit(graph: Graph, sources: Sources) -> None:
    for name, trace in sources.traces.items():
        traffic.check_fit(graph, trace[::10, 1:], name)
    for name, wounds in sources.wounds.items():
        # A recording may run on through other levels.
        own = sources.wounds[name] = [
            w for w in wounds if w.level.lower() in (graph.name.lower(), "")
        ]
        if own:
            traffic.check_fit(graph, np.array([wound.position for wound in own]), name)
        elif wounds:
            message = f"{name} was recorded on {wounds[0].level}, not on {graph.name}."
            raise DefiladeError("mismatched_sources", message)


def _with_players_ways(
    graph: Graph, sources: Sources, options: AnalysisOptions
) -> tuple[Graph, tuple[Way, ...]]:
    """Returns the graph, with players' ways added if wanted, and the ways that it still lacks."""
    if not sources.traces:
        if options.add_ways:
            raise DefiladeError("missing_source", "--add-ways needs --traces.")
        return graph, ()
    network = build_network(graph)
    table = all_pairs(network, network.seconds)
    ways = traffic.missing_ways(graph, table, list(sources.traces.values()))
    if options.add_ways:
        graph = traffic.with_ways(graph, ways)
    return graph, tuple(way for way in ways if way.end not in graph.links_from[way.start])


def _sight(
    graph: Graph,
    sources: Sources,
    server: ControlClient | None,
    caster: Caster | None,
    options: AnalysisOptions,
    progress: Progress,
) -> tuple[Sight, str]:
    if sources.matrix:
        if options.waypoints_only:
            message = "--waypoints-only saves rays, and a matrix needs none. Leave it out."
            raise DefiladeError("bad_value", message)
        return sight_from_matrix(graph, sources.matrix), sources.origin["sight"]
    layout = lay_out(graph, along_links=not options.waypoints_only)
    if server:
        # Saved answers are keyed on all points, so that a full run can resume a short one.
        points = lay_out(graph).points
        bits = bake_sight(server, graph.name, points, len(layout.points), progress)
        source = f"rays cast by the server at {server.address}"
    elif caster:
        bits, source = cast_sight(caster, layout.points, progress), f"rays cast with {caster.name}"
    else:
        message = "No source gives sight. Add a .ut2 file, a matrix or a mesh, or --server."
        raise DefiladeError("missing_source", message)
    return layout.with_bits(graph, bits), source + ", waypoints only" * options.waypoints_only


def _missing_geometry(sources: Sources, *, has_engines_sight: bool) -> list[str]:
    if not sources.missing_packages:
        return []
    if has_engines_sight:
        harm = "from floors, cover scores and single rays. Baked sight is the engine's, and whole."
        stand_in = "Pogamut's .obj of the level"
    else:
        harm = "from sight, floors and cover scores."
        stand_in = "Pogamut's .obj or matrix of the level"
    advice = f"{stand_in}, given with the .ut2, can stand in."
    return [f"Geometry is missing {harm} {sources.missing_packages} {advice}"]


def _geometry_warnings(world: TacticalMap, sources: Sources) -> list[str]:
    faults = geometry_faults(world)
    floating, blocked = len(faults.get("no_floor", ())), len(faults.get("through_walls", ()))
    is_apart = sources.origin.get("geometry") != sources.origin.get("graph")
    if is_apart and floating > len(world.graph.waypoints) / 2:
        message = f"Most waypoints of {world.name} have no floor in {sources.origin['geometry']}."
        advice = "Is it of another map, or a Pogamut mesh without its .scale and .centre?"
        raise DefiladeError("mismatched_sources", f"{message} {advice}")
    if not (floating or blocked):
        return []
    found = {"Waypoints with no floor": floating, "Links through walls": blocked}
    counts = " ".join(f"{fault}: {count}." for fault, count in found.items() if count)
    return [f"{counts} The geometry may be incomplete. `defilade inspect` lists them."]
