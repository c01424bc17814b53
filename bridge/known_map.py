"""The map that a bot sees: the level's analysis, or until there is one, the handshake's graph."""

from functools import cached_property

from msgspec.structs import replace

from bridge.plain_routes import PlainRoutes
from bridge.route_source import RouteSource
from planner.maps.graph import Graph, Pickup
from planner.maps.sight import open_sight
from planner.maps.tactical_map import TacticalMap

_UNANALYSED = "This map is the server's graph alone. It has no scores, and nothing blocks sight."


class KnownMap:
    def __init__(self, graph: Graph, plain: PlainRoutes, routes: RouteSource) -> None:
        self._graph, self._plain, self._routes = graph, plain, routes
        self._indexed_for: TacticalMap | None = None
        self._pickups: dict[int, list[Pickup]] = {}

    @property
    def world(self) -> TacticalMap:
        return self._routes.world(self._graph.name) or self._unanalysed

    @property
    def pickups(self) -> dict[int, list[Pickup]]:
        """Those that can be reached and left, by their waypoint's index in the handshake."""
        if (world := self.world) is not self._indexed_for:
            self._indexed_for, self._pickups = world, {}
            for pickup in self._graph.pickups:
                if (spot := pickup.waypoint) is not None and self._plain.is_connected[spot]:
                    self._pickups.setdefault(spot, []).append(self.on_map(pickup))
        return self._pickups

    def on_map(self, pickup: Pickup) -> Pickup:
        """Returns the pickup with its waypoint's index in `world`, whose order may be another."""
        if pickup.waypoint is None:
            return pickup
        return replace(pickup, waypoint=self.world.graph.find(self._graph.ids[pickup.waypoint]))

    @cached_property
    def _unanalysed(self) -> TacticalMap:
        return TacticalMap(self._graph, open_sight(self._graph), warnings=(_UNANALYSED,))
