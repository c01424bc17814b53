"""Works out every score that the sources can give."""

from collections.abc import Callable

import numpy as np

from defilade.base.arrays import Floats
from defilade.base.progress import Progress, on_all_cores
from defilade.offline_analysis.scores import cover, from_sight, from_wounds, positions, room
from defilade.offline_analysis.scores.leaps import leaps
from defilade.offline_analysis.scores.traffic import count_votes
from defilade.offline_analysis.sight.raycast import best_caster
from defilade.offline_analysis.sources.sources import Sources
from defilade.planner.maps.collision.geometry import Blocks, Geometry
from defilade.planner.maps.tactical_map import TacticalMap

Scores = dict[str, Floats]
Both = tuple[Scores, Scores]
"""The scores of waypoints, and the scores of links."""


def scored(
    world: TacticalMap, sources: Sources, traffic_exponent: float, progress: Progress
) -> Both:
    """Returns all scores. Shortcuts change none for waypoints or for the level's own links."""
    level = world.without_shortcuts
    jobs: list[Callable[[], Both]] = [
        lambda: _from_sight(world),
        lambda: (positions.position_scores(level), {}),
    ]
    if geometry := world.geometry:
        jobs += [lambda: _from_room(world), lambda: _from_cover(level, geometry)]
    if sources.traces:
        jobs.append(lambda: _from_traces(world, sources, traffic_exponent))
    if wounds := [wound for recording in sources.wounds.values() for wound in recording]:
        jobs.append(lambda: ({"danger": from_wounds.danger(level, wounds)}, {}))
    by_waypoint: Scores = {}
    by_link: Scores = {}
    for waypoint_scores, link_scores in on_all_cores(lambda job: job(), jobs, "Scoring", progress):
        by_waypoint |= waypoint_scores
        by_link |= link_scores
    return by_waypoint, by_link


def _from_sight(world: TacticalMap) -> Both:
    level = world.without_shortcuts
    seen = from_sight.visibility(world.sight, len(level.sight.points))
    by_waypoint = {
        "visibility": seen[: len(world.graph.waypoints)],
        "cover_time": from_sight.cover_time(level.network, level.sight),
    }
    return by_waypoint, {"visibility": world.sight.link_means(seen)}


def _from_room(world: TacticalMap) -> Both:
    solids = world.without_shortcuts.solids
    feet = room.feet_under(solids, world.network.position)
    tightness = world.sight.link_means(room.tightness(solids, world.sight.points))
    return room.room_scores(solids, feet), {
        "tightness": tightness * world.network.on_foot,
        **leaps(world.graph),
    }


def _from_cover(world: TacticalMap, geometry: Geometry) -> Both:
    shields = best_caster(*geometry.facing(Blocks.SHOTS))
    feet = room.feet_under(world.solids, world.network.position)
    scores = cover.cover_scores(shields, feet, world.travel_table)
    return scores | {"open_sky": cover.open_sky(shields, geometry, feet)}, {}


def _from_traces(world: TacticalMap, sources: Sources, exponent: float) -> Both:
    votes = count_votes(world.graph, list(sources.traces.values()))
    # A player who runs along a shortcut also runs along the links beside it.
    own_votes = votes * world.is_own_link
    leaving = np.bincount(world.network.start, own_votes, len(world.graph.waypoints))
    rarity = (1 + votes) ** np.float32(-exponent)
    return {"traffic": leaving.astype(np.float32)}, {"votes": votes, "rarity": rarity}
