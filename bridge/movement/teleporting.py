"""A teleporter acts when it is first touched, so a bot that stands in one must step off and on."""

import math

from defilade.planner.maps.graph import Graph, LinkKind
from defilade.planner.maps.links.triggers import TOUCH_RADIUS
from defilade.ut2004.game import Vector, between

CLEAR_OF_IT = TOUCH_RADIUS + 20.0
_STEP = 2 * TOUCH_RADIUS


def way_off(graph: Graph, teleporter: str) -> Vector | None:
    """Returns a spot just outside it, on a walk that leaves it."""
    for link in graph.links_from[graph.index_of(teleporter)].values():
        start, end = graph.ends_of(link)
        if link.kind is LinkKind.WALK and (length := math.dist(start, end)) > CLEAR_OF_IT:
            return between(start, end, min(_STEP / length, 1.0))
    return None
