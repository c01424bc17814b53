"""Answers a query for places."""

import math
from collections.abc import Iterator

import numpy as np

from planner.arrays import Doubles, Flags
from planner.errors import DefiladeError, unknown
from planner.game import BODY_RADIUS, EYE_ABOVE_CENTER, Vector
from planner.limits import check_amount
from planner.positions.criteria import CRITERIA
from planner.positions.queries import PlaceQuery, Places, Spot
from planner.positions.survey import Survey

_CROUCHED_HEAD = 14.0  # Above a standing body's centre.
_MOST_FALLBACKS = 16


def rank_places(survey: Survey, query: PlaceQuery, among: Flags, count: int) -> Places:
    has_rays = survey.world.geometry is not None
    chain = list(_with_fallbacks(query))
    for attempt in chain:
        spots = []
        for spot in _ranked(survey, attempt, among):
            spots.append(spot)
            if len(spots) == count:
                break
        if spots:
            return Places("found" if attempt is query else "fallback", spots, has_rays)
    return Places("none", [], has_rays)


def _with_fallbacks(query: PlaceQuery | None) -> Iterator[PlaceQuery]:
    for _ in range(_MOST_FALLBACKS):
        if query is None:
            return
        for name, value in (*query.weights.items(), *query.require.items()):
            if name not in CRITERIA:
                raise unknown("criterion", name, CRITERIA)
            check_amount(name, value)
        check_amount("within_seconds", query.within_seconds or 0)
        yield query
        query = query.fallback
    raise DefiladeError("too_large", f"A query has {_MOST_FALLBACKS} or more fallbacks.")


def _ranked(survey: Survey, query: PlaceQuery, among: Flags) -> Iterator[Spot]:
    """A criterion that the map cannot give counts for nothing, and cannot be met."""
    values: dict[str, Doubles] = {}
    for name in {*query.weights, *query.require}:
        if (value := CRITERIA[name](survey)) is not None:
            values[name] = np.asarray(value, np.float64)
    limit = math.inf if query.within_seconds is None else query.within_seconds
    qualifies = among & np.isfinite(survey.cost) & (survey.seconds <= limit)
    # Baked sight is a standing bot's. With geometry, rays decide, and may find cover for a crouch.
    by_rays = survey.world.geometry is not None
    for name, least in query.require.items():
        if not (name == "hidden" and by_rays):
            qualifies &= values[name] >= least if name in values else False
    weights = {name: weight for name, weight in query.weights.items() if name in values}
    scores = np.zeros(len(among))
    for name, weight in weights.items():
        scores += weight * values[name] / (sum(weights.values()) or 1)
    graph = survey.world.graph
    for index in sorted(np.flatnonzero(qualifies).tolist(), key=lambda index: -scores[index]):
        position, crouch = graph.waypoints[index].position, False
        if by_rays and "hidden" in query.require:
            least = query.require["hidden"]
            crouch = _hidden_by_rays(survey, position, EYE_ABOVE_CENTER) < least
            if crouch and _hidden_by_rays(survey, position, _CROUCHED_HEAD) < least:
                continue
        target = survey.target if by_rays and query.require.get("sees_target") else None
        if target and not survey.world.can_see(position, target):
            continue
        yield Spot(
            graph.ids[index], position, float(scores[index]), float(survey.seconds[index]), crouch
        )


def _hidden_by_rays(survey: Survey, position: Vector, head: float) -> float:
    """As `hidden`, from each enemy's eye to the bot's head and to both its sides."""
    x, y, z = position
    seen = 0.0
    others = ~survey.is_target
    for (ex, ey, ez), presence in zip(
        survey.threat_positions[others].tolist(), survey.threats["presence"][others], strict=True
    ):
        scale = BODY_RADIUS / max(math.hypot(ex - x, ey - y), 1.0)
        side_x, side_y = (y - ey) * scale, (ex - x) * scale
        body = ((x, y, z + head), (x + side_x, y + side_y, z), (x - side_x, y - side_y, z))
        eye = (ex, ey, ez + EYE_ABOVE_CENTER)
        seen += float(presence) * any(survey.world.is_clear(eye, part) for part in body)
    return 1 - min(seen, 1.0)
