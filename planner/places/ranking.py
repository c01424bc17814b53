"""Ranks the waypoints for a query for places."""

import math
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice

import numpy as np

from defilade.base.arrays import Doubles, Flags
from defilade.base.errors import DefiladeError, unknown, wrong_type
from defilade.base.limits import check_amount
from defilade.planner import limits
from defilade.planner.places.criteria import CRITERIA, NEED_A_TARGET, no_target
from defilade.planner.places.facts import PlaceFacts
from defilade.planner.places.queries import PlaceQuery, Places, Spot
from defilade.planner.places.ray_checks import RayChecks
from defilade.planner.places.ways import RouteChecks


def checked_query(query: PlaceQuery | None, *, has_target: bool) -> PlaceQuery:
    """Returns the query, or refuses it before its request can change what is remembered."""
    first, *_ = _with_fallbacks(query)
    if not (has_target or NEED_A_TARGET.isdisjoint((*first.weights, *first.require))):
        raise no_target()
    return first


def rank_places(facts: PlaceFacts, query: PlaceQuery, among: Flags, count: int) -> Places:
    """Returns the best `count` waypoints for the query, or for its first fallback that has any."""

    @cache
    def criterion(name: str) -> Doubles | None:
        values = CRITERIA[name](facts)
        return None if values is None else np.asarray(values, np.float64)

    rays = RayChecks(facts)
    routes = RouteChecks(facts.ways)
    for attempt in list(_with_fallbacks(query)):
        ranked = _ranked(facts, attempt, among, criterion, rays, routes)
        if spots := list(islice(ranked, min(count, len(among)))):
            return Places("found" if attempt is query else "fallback", spots, rays.are_complete)
    return Places("none", [], rays.are_complete)


def _with_fallbacks(query: PlaceQuery | None) -> Iterator[PlaceQuery]:
    if not isinstance(query, PlaceQuery):
        raise wrong_type("`query`", "a name or a PlaceQuery", query)
    for _ in range(1 + limits.FALLBACKS):
        for name, value in (*query.weights.items(), *query.require.items()):
            if name not in CRITERIA:
                raise unknown("criterion", name, CRITERIA)
            check_amount(name, value)
        check_amount("within_seconds", query.within_seconds or 0)
        yield query
        if (query := query.fallback) is None:
            return
    raise DefiladeError("too_large", f"A query has over {limits.FALLBACKS} fallbacks.")


def _ranked(
    facts: PlaceFacts,
    query: PlaceQuery,
    among: Flags,
    criterion: Callable[[str], Doubles | None],
    rays: RayChecks,
    routes: RouteChecks,
) -> Iterator[Spot]:
    """Yields the waypoints that qualify, the best first.

    A criterion that the map cannot give counts for nothing, and cannot be met.
    """
    names = (*query.weights, *query.require)
    values = {name: value for name in names if (value := criterion(name)) is not None}
    limit = math.inf if query.within_seconds is None else query.within_seconds
    qualifies = among & np.isfinite(facts.cost) & (facts.seconds <= limit)
    if "can_stay" not in query.require:
        qualifies &= facts.can_stay
    # Baked sight is a standing bot's. With geometry, rays decide, and may find cover for a crouch.
    for name, least in query.require.items():
        if not (name == "hidden" and rays.are_complete):
            qualifies &= values[name] >= least if name in values else False
    weights = {name: weight for name, weight in query.weights.items() if name in values}
    ratings = np.zeros(len(among))
    for name, weight in weights.items():
        ratings += weight * values[name] / (sum(weights.values()) or 1)
    graph = facts.world.graph
    candidates = np.flatnonzero(qualifies)
    for index in candidates[np.argsort(-ratings[candidates], kind="stable")].tolist():
        crouch = False
        if least := query.require.get("hidden", 0.0):
            if rays.may_go_on():
                crouch = not rays.hides(index, least, is_crouched=False)
                if crouch and not rays.hides(index, least, is_crouched=True):
                    continue
            elif values["hidden"][index] < least:
                continue
        if query.require.get("sees_target") and rays.may_go_on() and not rays.sees_target(index):
            continue
        if (least := query.require.get("clear_way", 0.0)) and not routes.is_clear(index, least):
            continue
        position, seconds = graph.waypoints[index].position, float(facts.seconds[index])
        yield Spot(graph.ids[index], position, float(ratings[index]), seconds, crouch)
