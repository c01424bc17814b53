"""Finds the hops of each jump and drop. A hop is a gap or obstacle that needs a jump."""

from dataclasses import replace

import msgspec
import numpy as np

from defilade.base.arrays import Doubles, Floats
from defilade.base.compiled import kernel
from defilade.planner.maps.collision.box_tree import BoxTree
from defilade.planner.maps.collision.rays import cast, unit_normal
from defilade.planner.maps.graph import Graph, Link, LinkKind
from defilade.planner.maps.links.hops import Surface, find_hops, soundings, weakest_arc
from defilade.ut2004.game import RUN_SPEED, Vector, between, flat_distance
from defilade.ut2004.vectors import row


def with_hops(graph: Graph, solids: BoxTree) -> Graph:
    """Returns the graph, with `hops` on each jump and drop whose floor explains it."""

    def with_its_hops(link: Link) -> Link:
        if link.unusable or link.kind not in (LinkKind.JUMP, LinkKind.DROP):
            return link
        start, end = graph.ends_of(link)
        hops = find_hops(start, end, _surfaces(solids, start, end))
        return msgspec.structs.replace(link, hops=hops)

    return replace(graph, all_links=tuple(map(with_its_hops, graph.all_links)))


def leaps(graph: Graph) -> dict[str, Floats]:
    """Returns the take-off of each link's first hop, and `leap`: its count of jumps, 0 to 2."""
    leap, take_off = np.zeros((2, len(graph.links)), np.float32)
    for index, link in enumerate(graph.links):
        if link.hops:
            hop = link.hops[0]
            arc = weakest_arc(hop, hop.take_off, RUN_SPEED)
            leap[index] = 2 if arc is None or arc.is_double else 1
            take_off[index] = flat_distance(graph.ends_of(link)[0], hop.take_off)
    return {"leap": leap, "take_off": take_off}


def _surfaces(solids: BoxTree, start: Vector, end: Vector) -> list[Surface]:
    rays = soundings(start, end)
    tops, bottoms = np.array([ray.top for ray in rays]), np.array([ray.bottom for ray in rays])
    return [
        Surface(ray.column, between(ray.top, ray.bottom, share)[2], normal_z)
        for ray, (share, normal_z) in zip(
            rays, _strike(solids, tops, bottoms).tolist(), strict=True
        )
        if share < 1
    ]


@kernel
def _strike(solids: BoxTree, starts: Doubles, ends: Doubles) -> Doubles:
    """Returns for each ray, the share that is clear and the Z of the normal that it meets."""
    found = np.zeros((len(starts), 2))
    for ray in range(len(starts)):
        share, triangle = cast(solids, row(starts, ray), row(ends, ray), False)
        found[ray, 0] = share
        if triangle >= 0:
            found[ray, 1] = unit_normal(solids, triangle)[2]
    return found
