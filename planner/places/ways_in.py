"""The ways by which players come to a place."""

from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Doubles, Longs
from defilade.planner.maps.tactical_map import TacticalMap

_OUTSKIRTS_SECONDS = 2.0


class WaysIn(NamedTuple):
    waypoints: Longs
    """The last waypoint of each way that is still 2 s from the place, the busiest first."""
    shares: Doubles
    """The share of the level's waypoints whose quickest route to the place comes by each."""


def find_ways_in(world: TacticalMap, place: int) -> WaysIn:
    network, seconds = world.network, world.travel_table[:, place]
    is_outside = np.isfinite(seconds) & (seconds >= _OUTSKIRTS_SECONDS)
    links = np.flatnonzero(is_outside[network.start] & np.isfinite(seconds[network.end]))
    slowest_first = links[np.argsort(-(network.seconds + seconds[network.end])[links])]
    onward = np.arange(len(seconds))
    onward[network.start[slowest_first]] = network.end[slowest_first]  # The quickest is last.
    way_in = np.where(is_outside[onward], onward, np.arange(len(seconds)))
    for _ in range(len(seconds).bit_length()):  # Each round looks twice as far along the routes.
        way_in = way_in[way_in]
    waypoints, counts = np.unique(way_in[is_outside], return_counts=True)
    busiest = np.argsort(-counts, kind="stable")
    return WaysIn(waypoints[busiest], counts[busiest] / max(counts.sum(), 1))
