"""How much of a route some enemies can see."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from defilade.base.arrays import Flags, Floats
from defilade.planner.maps.graph import LinkKind
from defilade.planner.maps.places import Place
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.route import Route


def watched_points(world: TacticalMap, enemies: Sequence[Place]) -> Flags:
    watched = np.zeros(len(world.sight.points), np.bool_)
    for enemy in enemies:
        watched |= world.sight.seen_from(world.locate(enemy)[0])
    return watched


def link_indices(world: TacticalMap, route: Route) -> Iterator[int]:
    network = world.network
    for start, end in pairwise(map(world.graph.index_of, route.waypoints)):
        first, stop = network.first_link[start : start + 2]
        yield int(first + np.flatnonzero(network.end[first:stop] == end)[0])


def length_in_view(world: TacticalMap, route: Route, watched: Flags) -> float:
    lengths = world.network.length * world.sight.link_means(watched)
    return float(lengths[list(link_indices(world, route))].sum())


def stretches_in_view(world: TacticalMap, route: Route, watched: Flags) -> Iterator[Floats]:
    """Yields the two ends of each piece of the route that is in view."""
    for link in link_indices(world, route):
        if world.graph.links[link].kind is not LinkKind.TELEPORT:
            start, end = world.network.position[
                [world.network.start[link], world.network.end[link]]
            ]
            samples = world.sight.along(link)
            for index in np.flatnonzero(watched[samples]):
                shares = np.clip((index + np.array([[-0.5], [0.5]])) / (len(samples) - 1), 0, 1)
                yield start + shares * (end - start)
