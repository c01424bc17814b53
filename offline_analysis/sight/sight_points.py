"""Where sight is kept: at waypoints, and about every 100 uu along links."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np

from defilade.base.arrays import Bytes, Floats, Indices
from defilade.base.limits import check_count
from defilade.planner import limits
from defilade.planner.maps.graph import Graph, Link, LinkKind, WaypointKind
from defilade.planner.maps.sight.sight import Sight
from defilade.ut2004.game import Vector, between, flat_distance

SPACING = 100.0


@dataclass(frozen=True, eq=False)
class Layout:
    """The points of a `Sight`, before it is known which see each other."""

    points: Floats
    between: Indices
    inner_samples: Mapping[tuple[int, int], Sequence[int]]
    """The points strictly inside each link, from its start to its end."""

    def with_bits(self, graph: Graph, bits: Bytes) -> Sight:
        runs = [
            [link.start, *self.inner_samples.get((link.start, link.end), ()), link.end]
            for link in graph.links
        ]
        first = np.array([0, *accumulate(map(len, runs))], np.int32)
        return Sight(self.points, self.between, bits, first, np.fromiter(chain(*runs), np.int32))


def lay_out(graph: Graph, *, along_links: bool = True) -> Layout:
    points = [waypoint.position for waypoint in graph.waypoints]
    owners = [(index, index) for index in range(len(points))]
    inner: dict[tuple[int, int], Sequence[int]] = {}
    for link in graph.links if along_links else ():
        if (link.end, link.start) in inner:
            inner[link.start, link.end] = inner[link.end, link.start][::-1]
            continue
        count = len(points) + graph.length_of(link) / SPACING
        check_count(int(count), limits.SIGHT_POINTS, "sight points")
        path = inner_positions(graph, link)
        inner[link.start, link.end] = range(len(points), len(points) + len(path))
        # Integers are shorter to send to a server.
        points += ((round(x), round(y), round(z)) for x, y, z in path)
        owners += [(link.start, link.end)] * len(path)
    return Layout(np.array(points, np.float32), np.array(owners, np.int32), inner)


def inner_positions(graph: Graph, link: Link) -> list[Vector]:
    pieces = round(graph.length_of(link) / SPACING)
    return [position_along(graph, link, piece / pieces) for piece in range(1, pieces)]


def position_along(graph: Graph, link: Link, share: float) -> Vector:
    """Returns where a bot is at that share of the link, going round ledges and lift shafts."""
    start, end = graph.ends_of(link)
    if link.kind is LinkKind.LIFT:
        if graph.waypoints[link.start].kind is not WaypointKind.LIFT_CENTER:
            start, end, share = end, start, 1 - share
        corner = (start[0], start[1], end[2])
        ride, walk = math.dist(start, corner), flat_distance(start, end)
        done = share * (ride + walk)
        if done < ride:
            return between(start, corner, done / ride)
        return between(corner, end, (done - ride) / max(walk, 1e-9))
    x, y, z = between(start, end, share)
    if link.kind in (LinkKind.DROP, LinkKind.JUMP, LinkKind.PAD):
        z += abs(end[2] - start[2]) * share * (1 - share)
    return x, y, z
