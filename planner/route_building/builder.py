"""From the path that compiled code found to a `Route`."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from defilade.base.compiled.records import Table, raw, unpacker
from defilade.planner.maps.links.stretch_search import AT_THE_SPOT
from defilade.planner.maps.path import FOUND, NO_PATH, PARTIAL, Path
from defilade.planner.maps.places import Place
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.request.exact_goals import Endings
from defilade.planner.route import Directions, Route, Status, no_route, ready_directions
from defilade.planner.route_building.looks import LookRow
from defilade.planner.route_building.steps import (
    LOOK_LAYOUT,
    STOP_LAYOUT,
    step_builder,
    walks_through,
)
from defilade.planner.state import INTENTS

_STATUSES = {FOUND: Status.FOUND, PARTIAL: Status.PARTIAL}
_LOOK_SIZE, _STOP_SIZE = LOOK_LAYOUT.size, STOP_LAYOUT.size


class RouteBuilder:
    def __init__(self, world: TacticalMap, path: Path, looks: Table[LookRow]) -> None:
        self._world, self._ids = world, world.graph.ids
        self._link_ends = [self._ids[link.end] for link in world.graph.links]
        self._build_steps = step_builder(world).build
        self._links, self._looks, self._stops = path.links.data, raw(looks)[0], raw(path.stops)[0]
        self._summary = unpacker(
            path.summary,
            """status first last link_count links_begun stop_count seconds length cost
            expected_damage goal is_direct is_new intent""",
        )

    def route(self, endings: Endings | None) -> Route:
        """Returns the route, with its last stretch if there are `endings`."""
        (
            status, first, last, link_count, links_begun, stop_count, seconds, length, cost,
            damage, goal, is_direct, is_new, intent,
        ) = self._summary()  # fmt: skip
        if endings and is_direct:
            walks = walks_through(endings.direct.points[1:] if endings.direct else ())
            waypoints, directions = [], ready_directions(walks, [])
        elif status == NO_PATH:
            return no_route(INTENTS[intent])
        else:
            waypoints, link_ends = [] if links_begun else [self._ids[first]], self._link_ends
            for link in self._links[:link_count]:
                waypoints.append(link_ends[link])
            stretch = endings.stretches[goal] if endings and status == FOUND else None
            looks = self._looks[: link_count * _LOOK_SIZE].tobytes()
            stops = self._stops[: stop_count * _STOP_SIZE].tobytes() if stop_count else b""
            ending = stretch.points[1:] if stretch else ()
            directions = Directions(
                self._build_steps, (first, last, links_begun, looks, stops, ending)
            )
        return Route(
            _STATUSES[status], waypoints, directions, length, seconds, cost, INTENTS[intent],
            is_new, None, damage,
        )  # fmt: skip

    def with_shortfall(self, route: Route, goals: Sequence[Place]) -> Route:
        """Returns the route as `partial`, with its distance from a goal, unless it ends at one."""
        end = route.steps[-1].position
        shortfall = min(math.dist(end, self._world.position_of(goal)) for goal in goals)
        if route.found and shortfall <= AT_THE_SPOT:
            return route
        return replace(route, status=Status.PARTIAL, shortfall=shortfall)
