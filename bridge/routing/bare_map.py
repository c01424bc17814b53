"""A level as the server's handshake gives it, for use until the planner has an answer."""

import math
from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache

import numpy as np

from defilade.base.errors import DefiladeError
from defilade.planner import limits
from defilade.planner.maps.graph import Graph
from defilade.planner.maps.links.walks import gaps_to_walks
from defilade.planner.maps.locator import ON_THE_LINK, nearest_point
from defilade.planner.maps.network import regions
from defilade.planner.maps.places import Place, checked_position
from defilade.planner.maps.sight.sight import open_sight
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.planner import MapPlanner
from defilade.planner.route import Route
from defilade.planner.state import BotState
from defilade.ut2004.game import RUN_SPEED, Vector, between, share_along

_ON_THE_LINK = ON_THE_LINK - 10.0
_SHORT_STEP = 300.0
_UNANALYSED = "This map is the server's graph alone. It has no scores, and nothing blocks sight."


class BareMap:
    def __init__(self, graph: Graph) -> None:
        self.world = TacticalMap(graph, open_sight(graph), warnings=(_UNANALYSED,))
        self.is_connected = regions(self.world.network) == 0
        """Whether each waypoint is in the largest set of waypoints that all reach each other."""

    def nearest(self, position: Vector) -> int:
        """Returns the index of the nearest waypoint, however far off the map the position is."""
        try:
            return self.world.locate(position)[1]
        except DefiladeError:
            return int(nearest_point(self.world.locator, checked_position(position))[0])

    def is_off_map(self, place: Place) -> bool:
        try:
            self.world.locate(place)
        except DefiladeError as error:
            return error.code == "off_map"
        return False

    def is_beside(self, position: Vector) -> bool:
        """Returns whether the position is a short step from a waypoint or a walk."""
        gap = math.dist(position, self.world.positions[self.nearest(position)])
        return bool(gaps_to_walks(self.world.network, position).min(initial=gap) < _SHORT_STEP)

    def nearest_way_to(self, waypoint: str, position: Vector, also_from: Sequence[str] = ()) -> str:
        """Returns the start of the link into `waypoint` that passes nearest to `position`."""
        graph = self.world.graph
        if (end := graph.find(waypoint)) is None:  # Only the analysis knows this waypoint.
            return also_from[0] if also_from else graph.ids[self.nearest(position)]

        def gap(start: int) -> float:
            a, b = graph.waypoints[start].position, graph.waypoints[end].position
            return math.dist(position, between(a, b, share_along(a, b, position)))

        starts = [link.start for link in graph.links if link.end == end]
        known = [start for start in map(graph.find, also_from) if start is not None]
        return graph.ids[min([*known, *starts], key=gap, default=end)]

    def route(
        self, position: Vector, goals: Sequence[Place], avoided: Collection[tuple[str, str]]
    ) -> Route:
        """Returns the quickest route, using an `avoided` link only if there is no other way."""
        graph, network = self.world.graph, self.world.network
        failed = [link for link in avoided if None not in map(graph.find, link)][-limits.REPORTS :]
        goals = [self._on_map(goal) for goal in goals]
        # In mid-link the nearest waypoint may be off the route, and would turn the bot back.
        under = np.flatnonzero(gaps_to_walks(network, position, _ON_THE_LINK) < _ON_THE_LINK)
        walks = [(graph.ids[network.start[i]], graph.ids[network.end[i]]) for i in under]
        starts = [walk[1] for walk in walks if walk not in failed]
        routes = [
            self._planner.plan(BotState(start, failed_links=failed), goals)
            for start in starts or [graph.ids[self.nearest(position)]]
        ]

        def rank(route: Route) -> tuple[bool, float]:
            lead_in = math.dist(position, route.steps[0].position) if route.steps else math.inf
            return not route.found, lead_in / RUN_SPEED + route.cost

        return min(routes, key=rank)

    def _on_map(self, goal: Place) -> Place:
        if self.is_off_map(goal):
            return self.world.waypoint_ids[self.nearest(self.world.position_of(goal))]
        return goal

    @cached_property
    def _planner(self) -> MapPlanner:
        planner = MapPlanner(self.world, "shortest")
        planner.warm_up(wait=False)  # Compiling in this thread would stall every bot for a minute.
        return planner


@lru_cache(maxsize=2)
def bare_map(graph: Graph) -> BareMap:
    """Returns one `BareMap` for all the bots on a level, since its planner is slow to build."""
    return BareMap(graph)
