"""Turns goals that are to be reached exactly into waypoints, each with a last stretch."""

import math
import struct
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from defilade.base.arrays import Floats
from defilade.base.limits import check_count
from defilade.planner import limits
from defilade.planner.maps.links.last_stretch import LastStretch, LastStretches, length_through
from defilade.planner.maps.links.stretch_search import AT_THE_SPOT
from defilade.planner.maps.locator import ON_THE_LINK
from defilade.planner.maps.places import Place, as_place
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.request.restrictions import Restrictions, allowed_stretches
from defilade.ut2004.game import Vector, between, share_along

_UNDERFOOT = 150.0


class Endings(NamedTuple):
    """The ways in which an exact route may end."""

    goals: list[Place]
    """What the search aims at."""
    stretches: list[LastStretch | None]
    """The stretch after each goal. None for a goal that is a waypoint, or that no run leads to."""
    falls_short: bool
    """Whether no goal can be reached, so that a route can only come near."""
    direct: LastStretch | None
    """The rest of a last stretch that the bot is already on. It begins at the bot."""


class ExactGoals:
    def __init__(self, world: TacticalMap, *, uses_shortcuts: bool) -> None:
        self._world, self._ids = world, world.waypoint_ids
        self._stretches = LastStretches(world, uses_shortcuts=uses_shortcuts)
        self._waypoint_at = {
            _in_float32(waypoint.position): name
            for waypoint, name in zip(world.graph.waypoints, world.waypoint_ids, strict=True)
            if uses_shortcuts or not waypoint.is_added
        }

    def endings(self, start: Place, goals: Sequence[Place], rules: Restrictions | None) -> Endings:
        check_count(len(goals), limits.GOALS, "goals")
        world, places = self._world, [self._as_waypoint(goal) for goal in goals]
        named = [place for place in places if isinstance(place, str)]
        spots = [place for place in places if not isinstance(place, str)]
        position = world.position_of(start)
        seconds = world.travel_table[world.locate(start if isinstance(start, str) else position)[1]]

        def usable(stretches: list[LastStretch]) -> list[LastStretch]:
            reachable = [each for each in stretches if seconds.item(each.waypoint) < math.inf]
            return allowed_stretches(world, rules, reachable)

        stretches_to = self._stretches.to
        whole = [each for spot in spots for each in stretches_to(spot) if each.points[-1] == spot]
        direct, allowed = self._direct(position, whole, rules), usable(whole)
        if allowed or any(math.isfinite(seconds[world.graph.index_of(name)]) for name in named):
            return self._aiming_at(named, allowed, direct, falls_short=False)
        # The bot can still get under a spot in the air, or as near to a spot as the graph goes.
        beneath = [
            stretch
            for spot in spots
            for stretch in stretches_to(spot)
            if 0 < math.dist(stretch.points[-1], spot) < self._gap_to_graph(spot, seconds)
        ]
        direct, allowed = direct or self._direct(position, beneath, rules), usable(beneath)
        return self._aiming_at([] if allowed else list(places), allowed, direct, falls_short=True)

    def _gap_to_graph(self, spot: Vector, seconds: Floats) -> float:
        """Returns how far off the spot's nearest waypoint is, if the bot can get to that."""
        nearest = self._world.locate(spot)[1]
        is_reached = math.isfinite(seconds[nearest])
        return math.dist(self._world.positions[nearest], spot) if is_reached else math.inf

    def _as_waypoint(self, goal: Place) -> str | Vector:
        """Returns a waypoint's id in place of a position that only that waypoint leads to."""
        if isinstance(spot := as_place(goal), str):
            return spot
        if name := self._waypoint_at.get(_in_float32(spot)):
            return name
        if (stretches := self._stretches.to(spot)) and stretches[0].points[-1] == spot:
            return spot
        # No run may end on a pad, a teleporter or a waypoint in the air, yet a link does.
        nearest = self._world.nearest_waypoint(spot)
        return nearest if math.dist(self._world.position_of(nearest), spot) <= AT_THE_SPOT else spot

    def _aiming_at(
        self,
        places: Sequence[Place],
        stretches: list[LastStretch],
        direct: LastStretch | None,
        *,
        falls_short: bool,
    ) -> Endings:
        aims = [*places, *[self._ids[each.waypoint] for each in stretches]]
        return Endings(aims, [*[None] * len(places), *stretches], falls_short, direct)

    def _direct(
        self, position: Vector, stretches: list[LastStretch], rules: Restrictions | None
    ) -> LastStretch | None:
        near = [s for s in stretches if math.dist(position, s.points[-1]) < s.length + _UNDERFOOT]
        if not near:
            return None
        rests = [rest for stretch in near if (rest := _rest_of(stretch, position))]
        rests = allowed_stretches(self._world, rules, rests)
        for rest in sorted(rests, key=lambda rest: rest.length):
            if rest.is_on_link or self._stretches.runs.can_run(position, rest.points[1]):
                return rest
        return None


def _in_float32(position: Vector) -> bytes:
    """Returns one key for a waypoint's position, from `position_of` or from `world.positions`."""
    return struct.pack("3f", *position)


def _rest_of(stretch: LastStretch, position: Vector) -> LastStretch | None:
    """Returns what is left of the stretch for a bot that is on it, or nearly at its end."""
    points = stretch.points
    for index, (start, end) in reversed(list(enumerate(pairwise(points)))):
        share = share_along(start, end, position)
        if math.dist(position, between(start, end, share)) < ON_THE_LINK:
            is_on_link = stretch.is_on_link and index == 0 and share < 1
            return _part_of(stretch, (position, *points[index + 1 :]), is_on_link=is_on_link)
    # A bot swings wide at a corner, or is knocked aside, and must not go back to the waypoint.
    if math.dist(position, points[-1]) < max(_UNDERFOOT, math.dist(*points[-2:])):
        start, end = points[-2:]
        if math.dist(position, between(start, end, share_along(start, end, position))) < _UNDERFOOT:
            return _part_of(stretch, (position, end), is_on_link=False)
    return None


def _part_of(stretch: LastStretch, points: tuple[Vector, ...], *, is_on_link: bool) -> LastStretch:
    return LastStretch(stretch.waypoint, points, stretch.link, is_on_link, length_through(points))
