"""Which pickup a bot means when it reports one."""

from functools import lru_cache

import numpy as np

from planner.errors import unknown
from planner.game import Vector
from planner.maps.graph import Graph
from planner.maps.pickup_table import stoppable
from planner.maps.places import Place, checked_position

NEVER_A_STOP = -1
_AT_PICKUP = 150.0


class PickupNames:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        stops = {pickup.name: index for index, pickup in enumerate(stoppable(graph))}
        self._positions = np.array([p.position for p in stoppable(graph)]).reshape(-1, 3)
        # Reversed, so that the first of several on one waypoint wins.
        indexed = [(p, stops.get(p.name, NEVER_A_STOP)) for p in reversed(graph.pickups)]
        self._by_name = {pickup.name.lower(): index for pickup, index in indexed}
        self._by_waypoint = {pickup.waypoint: index for pickup, index in indexed}
        self._nearest = lru_cache(maxsize=4096)(self._find_nearest)

    def index_of(self, place: Place) -> int:
        """Its index among the stoppable pickups, from its id, its waypoint's id or its position."""
        if not isinstance(place, str):
            return self._nearest(checked_position(place))
        if (index := self._by_name.get(place.rpartition(".")[2].lower())) is not None:
            return index
        if (waypoint := self._graph.find(place)) is None:
            raise unknown("pickup", place, [pickup.name for pickup in self._graph.pickups])
        return self._by_waypoint.get(waypoint, NEVER_A_STOP)

    def _find_nearest(self, position: Vector) -> int:
        gaps = np.linalg.norm(self._positions - position, axis=1)
        return int(gaps.argmin()) if gaps.min(initial=np.inf) < _AT_PICKUP else NEVER_A_STOP
