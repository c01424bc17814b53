"""Ranks the waypoints for a query for places."""

import math
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice

import numpy as np
from msgspec.structs import replace

from defilade.base.arrays import Doubles, Flags
from defilade.planner.places.criteria import as_merits, values_of
from defilade.planner.places.facts import PlaceFacts
from defilade.planner.places.fighting import peeking_links
from defilade.planner.places.queries import PlaceQuery, Places, Spot
from defilade.planner.places.ray_checks import RayChecks
from defilade.planner.places.ways import RouteChecks
from defilade.ut2004.game import Vector


class Ranking:
    """Serves one query and its fallbacks, which share its criteria, rays and trial routes."""

    def __init__(self, facts: PlaceFacts, among: Flags) -> None:
        self._facts, self._among = facts, among
        self._values = cache(partial(values_of, facts=facts))
        self._peeking_links = cache(partial(peeking_links, facts))
        self._rays, self._routes = RayChecks(facts), RouteChecks(facts.ways)

    def best(self, query: PlaceQuery, count: int) -> Places:
        """Returns the best waypoints for the query, or for its first fallback that has any."""
        attempt: PlaceQuery | None = query
        while attempt:
            if spots := list(islice(self._ranked(attempt), min(count, len(self._among)))):
                status = "found" if attempt is query else "fallback"
                return Places(status, spots, self._rays.are_complete)
            attempt = attempt.fallback
        return Places("none", [], self._rays.are_complete)

    def _ranked(self, query: PlaceQuery) -> Iterator[Spot]:
        """Yields the waypoints that qualify, the best first.

        A criterion that the map cannot give counts for nothing, and cannot be met.
        """
        values = {name: v for name in query.criteria if (v := self._values(name)) is not None}
        qualifies = self._qualifying(query, values)
        weights = {name: weight for name, weight in query.weights.items() if name in values}
        ratings, total = np.zeros(len(qualifies)), sum(map(abs, weights.values())) or 1
        for name, weight in weights.items():
            merits = as_merits(name, values[name], qualifies)
            ratings += abs(weight) * (merits if weight > 0 else 1 - merits) / total
        candidates = np.flatnonzero(qualifies)
        for index in candidates[np.argsort(-ratings[candidates], kind="stable")].tolist():
            if spot := self._confirmed(query, index, float(ratings[index])):
                yield spot

    def _qualifying(self, query: PlaceQuery, values: dict[str, Doubles]) -> Flags:
        facts = self._facts
        limit = math.inf if query.within_seconds is None else query.within_seconds
        qualifies = self._among & np.isfinite(facts.cost) & (facts.seconds <= limit)
        if "can_stay" not in query.require:
            qualifies &= facts.can_stay
        # Baked sight is a standing bot's. With geometry, rays decide, and may allow a crouch.
        for name, least in query.require.items():
            if not (name == "hidden" and self._rays.are_complete):
                qualifies &= values[name] >= least if name in values else False
        for name, greatest in query.at_most.items():
            qualifies &= values[name] <= greatest if name in values else False
        return qualifies

    def _confirmed(self, query: PlaceQuery, index: int, rating: float) -> Spot | None:
        """Returns the waypoint's spot, unless rays or its real route show that it fails."""
        rays, require, crouch, peek = self._rays, query.require, False, None
        if (least := require.get("hidden", 0.0)) > 0:
            if rays.may_go_on():
                crouch = not rays.hides(index, least, is_crouched=False)
                if crouch and not rays.hides(index, least, is_crouched=True):
                    return None
            elif (hidden := self._values("hidden")) is not None and hidden[index] < least:
                return None
        if require.get("sees_target", 0) > 0 and rays.may_go_on() and not rays.sees_target(index):
            return None
        if query.at_most.get("sees_target", 1) < 1 and not self._hides_from_target(index):
            return None
        if require.get("peek", 0) > 0 and (peek := self._peek_from(index)) is None:
            return None
        if (least := require.get("clear_way", 0.0)) > 0 and not self._routes.is_clear(index, least):
            return None
        spot = self._spot(index, rating, float(self._facts.seconds[index]))
        watches = self._watched_from(index) if "watches_ways_in" in query.criteria else ()
        return replace(spot, crouch=crouch, peek=peek, watches=watches)

    def _hides_from_target(self, index: int) -> bool:
        return not self._rays.may_go_on() or self._rays.hides_from_target(index)

    def _peek_from(self, index: int) -> Spot | None:
        """Returns the nearest spot that sees the target, if this waypoint is truly hidden."""
        network, links, rays = self._facts.world.network, self._peeking_links(), self._rays
        links = (
            links[network.start[links] == index] if self._hides_from_target(index) else links[:0]
        )
        for link in links[np.argsort(network.seconds[links], kind="stable")]:
            end, seconds = int(network.end[link]), float(network.seconds[link])
            if not rays.may_go_on() or rays.sees_target(end):
                return self._spot(end, 1 / (1 + seconds), seconds)
        return None

    def _watched_from(self, index: int) -> tuple[Vector, ...]:
        world, ways_in = self._facts.world, self._facts.ways_in.waypoints
        seen = ways_in[world.sight_matrix[index, ways_in]]
        return tuple(world.graph.waypoints[waypoint].position for waypoint in seen)

    def _spot(self, index: int, rating: float, seconds: float) -> Spot:
        graph = self._facts.world.graph
        return Spot(graph.ids[index], graph.waypoints[index].position, rating, seconds, False)
