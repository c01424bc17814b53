"""The map that a bot sees: the level's analysis, or until that is ready, the handshake's graph."""

from msgspec.structs import replace

from defilade.bridge.perception.perception import Perception, PickupSpot
from defilade.bridge.routing.bare_map import bare_map
from defilade.bridge.routing.route_source import RouteSource
from defilade.planner.maps.collision.runs import runs_on
from defilade.planner.maps.graph import Pickup
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import STEP_HEIGHT, Vector


class KnownMap:
    def __init__(self, senses: Perception, routes: RouteSource) -> None:
        self.senses, self._graph, self._routes = senses, senses.graph, routes
        self.bare = bare_map(senses.graph)
        self._indexed_for: TacticalMap | None = None
        self._pickups: list[tuple[PickupSpot, Pickup]] = []

    @property
    def world(self) -> TacticalMap:
        return self._routes.world(self._graph.name) or self.bare.world

    @property
    def pickups(self) -> list[tuple[PickupSpot, Pickup]]:
        """The pickups that can be reached and left, each with its spot."""
        if (world := self.world) is not self._indexed_for:
            self._indexed_for = world
            fetchable = filter(self._can_fetch, self._graph.pickups)
            self._pickups = [(self.senses.spot_of(p), self.on_map(p)) for p in fetchable]
        return self._pickups

    def can_run(self, start: Vector, end: Vector) -> bool:
        """Returns whether a short run has no wall and no drop, as far as the map can tell."""
        return runs_on(self.world).can_run(start, end, STEP_HEIGHT)

    def on_map(self, pickup: Pickup) -> Pickup:
        """Returns the pickup with its waypoint's index in `world`, whose order may differ."""
        graph = self.world.graph
        if pickup.waypoint is not None:
            return replace(pickup, waypoint=graph.find(self._graph.ids[pickup.waypoint]))
        twins = (each for each in graph.pickups if each.name.lower() == pickup.name.lower())
        return replace(pickup, waypoint=next(twins, pickup).waypoint)

    def place_named(self, name: str) -> str | Vector:
        """Returns the waypoint's full id, or its position if only the analysis knows it."""
        if (index := self._graph.find(name)) is not None:
            return self._graph.ids[index]
        graph = self.world.graph
        return graph.waypoints[graph.index_of(name)].position

    def _can_fetch(self, pickup: Pickup) -> bool:
        bare = self.bare
        if pickup.waypoint is not None:
            return bool(bare.is_connected[pickup.waypoint])
        # The analysis gives a waypoint to each such pickup that a run leads to.
        has_run = self.on_map(pickup).waypoint is not None
        if self.world.geometry is None:
            has_run |= bare.is_beside(pickup.position)
        return has_run and bool(bare.is_connected[bare.nearest(pickup.position)])
