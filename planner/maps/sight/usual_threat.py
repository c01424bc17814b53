"""How exposed each link is to enemies that nobody has seen, from where players tend to be."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Doubles, Floats
from defilade.planner.maps.graph import Graph, WaypointKind
from defilade.planner.maps.network import Network
from defilade.planner.maps.sight.sight import Sight

_MOST_DESTINATIONS, _WATCHERS = 40, 128
_PRIZES = ("weapon", "armor", "health", "double_damage")
_ON_THE_WAY = 1.05
_ROAMING = 0.3  # The share of its time that a player spends anywhere at all.
_HALF_RANGE = 1500.0
_FAR_FROM_COVER_SECONDS = 2.0


class UsualThreat(NamedTuple):
    watched: Floats
    """The chance that a player sees the link, with a far one counted for less."""
    openness: Floats
    """From 0 beside cover to 1 far from it. It is 0 on a map with no such score."""


def usual_threat(
    graph: Graph, sight: Sight, network: Network, travel: Floats, scores: Mapping[str, Floats]
) -> UsualThreat:
    shares = (np.arange(_WATCHERS) + 0.5) / _WATCHERS
    watchers = np.searchsorted(np.cumsum(occupancy(graph, travel)), shares)
    watched = np.zeros(len(sight.points), np.float32)
    for watcher in watchers.tolist():
        seen = np.flatnonzero(sight.seen_from(watcher))
        gaps_squared = np.square(sight.points[seen] - sight.points[watcher]).sum(axis=1)
        watched[seen] += 1 / (1 + gaps_squared / _HALF_RANGE**2) / _WATCHERS
    return UsualThreat(sight.link_means(watched), openness(network, scores))


def occupancy(graph: Graph, travel: Floats) -> Doubles:
    """Returns the share of a player's time at each waypoint, as it runs between destinations."""
    kinds = (WaypointKind.START, WaypointKind.FLAG_BASE)
    places = {index for kind in kinds for index in graph.of_kind(kind)}
    places |= {p.waypoint for p in graph.pickups if p.waypoint is not None and p.kind in _PRIZES}
    targets = sorted(places)[:: len(places) // _MOST_DESTINATIONS + 1]
    to_targets, visits = np.ascontiguousarray(travel[:, targets].T), np.zeros(len(travel))
    for start in targets:
        direct = travel[start, targets][:, None]
        is_on_the_way = (travel[start] + to_targets <= _ON_THE_WAY * direct) & np.isfinite(direct)
        visits += is_on_the_way.sum(axis=0)
    weights = (1 - _ROAMING) * visits / max(visits.sum(), 1) + _ROAMING / len(visits)
    shares: Doubles = weights / weights.sum()
    return shares


def openness(network: Network, scores: Mapping[str, Floats]) -> Floats:
    to_cover = scores.get("cover_time", np.zeros(len(network.position), np.float32))
    means = (to_cover[network.start] + to_cover[network.end]) / 2
    return np.clip(means / _FAR_FROM_COVER_SECONDS, 0, 1).astype(np.float32)
