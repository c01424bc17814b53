"""Adds shortcuts, with their sight, to a map that is not yet scored."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from defilade.base.arrays import Doubles
from defilade.base.progress import Progress
from defilade.offline_analysis.shortcuts.choosing import choose_shortcuts
from defilade.offline_analysis.shortcuts.keep_out import KeepOut
from defilade.offline_analysis.shortcuts.sampling import NO_POINT, inner_samples, match_points
from defilade.offline_analysis.shortcuts.straight_run import straight_run
from defilade.offline_analysis.sight.cast_sight import cast_sight
from defilade.offline_analysis.sight.raycast import Caster
from defilade.offline_analysis.sight.sight_points import Layout
from defilade.planner import limits
from defilade.planner.maps.collision.box_tree import BoxTree
from defilade.planner.maps.graph import Link
from defilade.planner.maps.locator import FARTHEST_SNAP
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import Vector

_NEW_POINTS_SHARE = 0.12
"""The most new sight points, as a share of the level's own. That makes a quarter more rays."""
_NEW_POINTS_ANYWAY = 100
_FARTHEST_FROM_THE_LEVELS_POINTS = FARTHEST_SNAP / 2
"""A bot on a shortcut must not be off the map."""


def with_shortcuts(
    world: TacticalMap,
    solids: BoxTree,
    keep_out: KeepOut,
    caster: Caster | None,
    progress: Progress,
    waypoints_only: bool,
) -> TacticalMap:
    """Returns the map with shortcuts. With no `caster`, no sight points are added for them."""
    level_points = KDTree(world.sight.points)

    def track_between(start: Vector, end: Vector) -> Doubles | None:
        track = straight_run(solids, start, end)
        if not len(track) or keep_out.is_entered_by(track):
            return None
        is_near = level_points.query(track)[0].max() < _FARTHEST_FROM_THE_LEVELS_POINTS
        return track if is_near else None

    progress("Finding shortcuts", 0, 1)
    tracks = choose_shortcuts(world, track_between)
    progress("Finding shortcuts", 1, 1)
    if not tracks:
        return world
    samples = {
        link: track[:0] if waypoints_only else inner_samples(track)
        for link, track in tracks.items()
    }
    return _with_sight(world, samples, solids, caster, progress)


def _with_sight(
    world: TacticalMap,
    samples: dict[Link, Doubles],
    solids: BoxTree,
    caster: Caster | None,
    progress: Progress,
) -> TacticalMap:
    """Returns the map with these shortcuts, a sight point for each sample, and the new rays.

    A shortcut is left out if one of its samples has no point near enough to stand for it.
    """
    sight, count = world.sight, len(world.sight.points)
    most_new = max(int(_NEW_POINTS_SHARE * count), _NEW_POINTS_ANYWAY) if caster else 0
    positions = np.concatenate(list(samples.values())).astype(np.float32)
    lengths = [len(run) for run in samples.values()]
    point_of, new = match_points(
        solids, sight.points, positions, min(most_new, limits.SIGHT_POINTS - count)
    )
    runs = dict(zip(samples, np.split(point_of, np.cumsum(lengths)[:-1]), strict=True))
    kept = tuple(link for link, run in runs.items() if NO_POINT not in run)
    if not kept:
        return world
    inner = {
        (link.start, link.end): sight.along(index)[1:-1].tolist()
        for index, link in enumerate(world.graph.links)
    }
    inner |= {(link.start, link.end): runs[link].tolist() for link in kept}
    owners = np.repeat(np.array([(link.start, link.end) for link in samples], np.int32), lengths, 0)
    points = np.concatenate([sight.points, positions[new]])
    layout = Layout(points, np.concatenate([sight.between, owners[new]]), inner)
    bits = cast_sight(caster, points, progress, sight.bits) if caster else sight.bits
    graph = replace(world.graph, shortcuts=kept)
    return replace(world, graph=graph, sight=layout.with_bits(graph, bits))
