"""Chooses the shortcuts that are worth having, as a greedy spanner.

Pairs of waypoints are tried from the nearest up. A pair gets a shortcut only if the links and the
shortcuts so far make a clearly longer way.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.spatial import KDTree

from defilade.base.arrays import Doubles, Floats
from defilade.planner import limits
from defilade.planner.maps.graph import Link
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import BODY_HALF_HEIGHT, BODY_RADIUS, RUN_SPEED, Vector

LONGEST = 2400.0
_LEAST_SHARE_SAVED = 0.01
_LEAST_SECONDS_SAVED = 0.02
_MOST_FOR_EACH_WAYPOINT = 16
_MOST_NEIGHBOURS_TRIED = 200


def choose_shortcuts(
    world: TacticalMap, track_between: Callable[[Vector, Vector], Doubles | None]
) -> dict[Link, Doubles]:
    """Returns the shortcuts, each with its track: the positions of a pawn that runs along it."""
    graph, table = world.graph, world.travel_table.copy()
    room = min(limits.LINKS - len(graph.all_links), _MOST_FOR_EACH_WAYPOINT * len(table))
    chosen: dict[Link, Doubles] = {}
    for a, b, seconds in _candidates(world):
        if len(chosen) + 2 > room:
            break
        worthwhile = seconds + max(_LEAST_SHARE_SAVED * seconds, _LEAST_SECONDS_SAVED)
        # A shortcut only shortens a route. It never joins places that the mapper left apart.
        if not worthwhile < max(table[a, b], table[b, a]) < np.inf:
            continue
        track = track_between(graph.waypoints[a].position, graph.waypoints[b].position)
        if track is None:
            continue
        for start, end in ((a, b), (b, a)):  # Both ways, so that a bot that fails can turn back.
            link = Link(
                start, end, radius=BODY_RADIUS, half_height=BODY_HALF_HEIGHT, seconds=seconds
            )
            chosen[link] = track if start == a else track[::-1]
            _shorten(table, link)
    return chosen


def _candidates(world: TacticalMap) -> Iterator[tuple[int, int, float]]:
    """Yields the pairs that see each other and their seconds apart, from the nearest up.

    A pair that the level links either way is skipped, even if that link is unusable.
    """
    positions = world.positions.astype(np.float64)
    listed = {frozenset((link.start, link.end)) for link in world.graph.all_links}
    pairs: dict[tuple[int, int], float] = {}
    for a, near in enumerate(KDTree(positions).query_ball_point(positions, LONGEST)):
        seen = np.array(near)[world.sight.seen_from(a)[near]]
        seconds = np.linalg.norm(positions[seen] - positions[a], axis=1) / RUN_SPEED
        for index in np.argsort(seconds, kind="stable")[:_MOST_NEIGHBOURS_TRIED]:
            if (b := int(seen[index])) != a and frozenset((a, b)) not in listed:
                pairs[min(a, b), max(a, b)] = float(seconds[index])
    for (a, b), apart in sorted(pairs.items(), key=lambda item: (item[1], item[0])):
        yield a, b, apart


def _shorten(table: Floats, link: Link) -> None:
    """Updates the table of travel times between all pairs for a new link."""
    to_end = table[:, link.start] + link.seconds
    starts = np.flatnonzero(to_end < table[:, link.end])
    goals = np.flatnonzero(link.seconds + table[link.end] < table[link.start])
    block = np.ix_(starts, goals)
    table[block] = np.minimum(table[block], to_end[starts, None] + table[link.end, goals])
