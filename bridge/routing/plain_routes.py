"""Quickest routes from the handshake's graph alone, for when the planner has no answer."""

import math
from collections.abc import Collection, Sequence
from functools import cached_property
from heapq import heappop, heappush
from itertools import compress

import numpy as np

from defilade.base.arrays import Flags, Floats
from defilade.planner.maps.graph import Graph, Link, LinkKind
from defilade.planner.maps.links.triggers import brushing_shares
from defilade.planner.maps.links.walks import gaps_to_walks
from defilade.planner.maps.locator import FARTHEST_SNAP
from defilade.planner.maps.network import all_pairs, build_network, regions
from defilade.planner.maps.places import Place, checked_position
from defilade.planner.memory.failed_links import FAILED_LINK_COST_SECONDS
from defilade.planner.route import Hints, Route, Status, Step, no_route, step_along
from defilade.planner.state import Intent
from defilade.ut2004.game import (
    BODY_HALF_HEIGHT,
    RUN_SPEED,
    STEP_HEIGHT,
    Vector,
    between,
    share_along,
)

_ON_THE_LINK = 40.0
_LONGEST_LAST_STEP = 300.0
_HEIGHT_COUNTS = np.array([1, 1, 3], np.float32)


class PlainRoutes:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._network = build_network(graph)
        self._spots = self._network.position * _HEIGHT_COUNTS

    @cached_property
    def travel_table(self) -> Floats:
        return all_pairs(self._network, self._network.seconds)

    @cached_property
    def is_connected(self) -> Flags:
        """Whether each waypoint is in the largest set that all reach each other."""
        return np.asarray(regions(self._network) == 0)

    @cached_property
    def _brushing(self) -> set[tuple[int, int]]:
        """The ends of the walks that pass through a teleporter or a pad."""
        links = compress(self._graph.links, brushing_shares(self._graph))
        return {(link.start, link.end) for link in links}

    def nearest(self, place: Place) -> int:
        if isinstance(place, str):
            return self._graph.index_of(place)
        offsets = self._spots - np.array(checked_position(place), np.float32) * _HEIGHT_COUNTS
        return int(np.einsum("ij,ij->i", offsets, offsets).argmin())

    def is_off_map(self, place: Place) -> bool:
        """Whether the place is too far from every waypoint for the planner to be sure of it."""
        if isinstance(place, str):
            return False
        return bool(np.linalg.norm(self._network.position - place, axis=1).min() > FARTHEST_SNAP)

    def is_beside(self, position: Vector) -> bool:
        """Whether the position is a short step from a waypoint or a walk."""
        to_waypoints = np.linalg.norm(self._network.position - position, axis=1)
        gaps = np.append(to_waypoints, gaps_to_walks(self._network, position))
        return bool(gaps.min() < _LONGEST_LAST_STEP)

    def nearest_way_to(self, waypoint: str, position: Vector, also_from: Sequence[str] = ()) -> str:
        """The start of the link into `waypoint` that passes nearest to `position`."""
        graph = self._graph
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
        graph, ends = self._graph, {self.nearest(goal): goal for goal in goals}
        via: dict[int, Link | None] = {}
        waiting = sorted(
            (math.dist(position, graph.waypoints[way_in].position) / RUN_SPEED, way_in, -1)
            for way_in in self._ways_onto_graph(position, avoided)
        )
        while waiting and ends.keys().isdisjoint(via):
            seconds, here, before = heappop(waiting)
            if here not in via:
                via[here] = graph.links_from[before][here] if before >= 0 else None
                for there, link in graph.links_from[here].items():
                    has_failed = (graph.ids[here], graph.ids[there]) in avoided
                    is_bad = has_failed or (here, there) in self._brushing
                    penalty = FAILED_LINK_COST_SECONDS if is_bad else 0.0
                    heappush(waiting, (seconds + link.seconds + penalty, there, here))
        if ends.keys().isdisjoint(via):
            return no_route(Intent.ARRIVE)
        links: list[Link] = []
        while arrival := via[links[0].start if links else here]:
            links.insert(0, arrival)
        start = links[0].start if links else here
        first = Step(graph.waypoints[start].position, LinkKind.WALK, Hints())
        total = math.fsum(link.seconds for link in links)
        return Route(
            status=Status.FOUND,
            waypoints=[graph.ids[start], *(graph.ids[link.end] for link in links)],
            steps=[
                first,
                *(step_along(graph, link) for link in links),
                *self._last_step(here, ends[here]),
            ],
            length=math.fsum(map(graph.length_of, links)),
            seconds=total,
            cost=total,
            stops=[],
            intent=Intent.ARRIVE,
            changed=True,
        )

    def _last_step(self, waypoint: int, goal: Place) -> list[Step]:
        """A step to a spot beside the waypoint. A long one is left out, since none is checked."""
        if isinstance(goal, str):
            return []
        spot, start = checked_position(goal), self._graph.waypoints[waypoint].position
        is_beside = 0 < math.dist(spot, start) < _LONGEST_LAST_STEP
        is_level = abs(spot[2] - start[2]) < BODY_HALF_HEIGHT + STEP_HEIGHT
        return [Step(spot, LinkKind.WALK, Hints())] if is_beside and is_level else []

    def _ways_onto_graph(self, position: Vector, avoided: Collection[tuple[str, str]]) -> list[int]:
        """The ends of the walks that the bot is on, or else the nearest waypoint.

        In mid-link the nearest may be off the route, and would turn the bot back at each replan.
        """
        network, ids = self._network, self._graph.ids
        under = np.flatnonzero(gaps_to_walks(network, position, _ON_THE_LINK) < _ON_THE_LINK)
        ends = [
            int(network.end[link])
            for link in under
            if (ids[network.start[link]], ids[network.end[link]]) not in avoided
        ]
        return ends or [self.nearest(position)]
