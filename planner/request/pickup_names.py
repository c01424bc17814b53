"""Which pickup a bot means when it reports one."""

import math
from collections import defaultdict
from itertools import product

from defilade.base.errors import unknown
from defilade.planner.maps.graph import Graph
from defilade.planner.maps.map_tables import stoppable
from defilade.planner.maps.places import Place, as_place
from defilade.ut2004.game import Vector

NEVER_A_STOP = -1
_AT_PICKUP = 150.0


class PickupNames:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        stops = {pickup.name: index for index, pickup in enumerate(stoppable(graph))}
        # Each pickup is listed in its square of a grid, and in the eight round that.
        self._near: dict[tuple[float, float], list[tuple[Vector, int]]] = defaultdict(list)
        for index, pickup in enumerate(stoppable(graph)):
            column, row = _square_of(pickup.position)
            for square in product((column - 1, column, column + 1), (row - 1, row, row + 1)):
                self._near[square].append((pickup.position, index))
        # Reversed, so that the first of several on one waypoint wins.
        indexed = [(p, stops.get(p.name, NEVER_A_STOP)) for p in reversed(graph.pickups)]
        self._by_name = {pickup.name.lower(): index for pickup, index in indexed}
        self._by_waypoint = {pickup.waypoint: index for pickup, index in indexed}

    def index_of(self, place: Place) -> int:
        """Returns a pickup's index in `stoppable`, from its id, waypoint or position."""
        if not isinstance(place := as_place(place), str):
            return self._find_nearest(place)
        if (index := self._by_name.get(place.rpartition(".")[2].lower())) is not None:
            return index
        if (waypoint := self._graph.find(place)) is None:
            raise unknown("pickup", place, [pickup.name for pickup in self._graph.pickups])
        return self._by_waypoint.get(waypoint, NEVER_A_STOP)

    def _find_nearest(self, position: Vector) -> int:
        near = self._near.get(_square_of(position), ())
        gaps = [(math.dist(position, there), index) for there, index in near]
        return min([*gaps, (_AT_PICKUP, NEVER_A_STOP)])[1]


def _square_of(position: Vector) -> tuple[float, float]:
    return position[0] // _AT_PICKUP, position[1] // _AT_PICKUP
