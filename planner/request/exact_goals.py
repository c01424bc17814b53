"""Turns goals that are to be reached exactly into waypoints, each with a last stretch."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from planner import limits
from planner.game import Vector, between, share_along
from planner.maps.last_stretch import ON_THE_LINK, LastStretch, LastStretches
from planner.maps.places import Place, checked_position
from planner.maps.tactical_map import TacticalMap
from planner.restrictions import Restrictions, allows_run

_UNDERFOOT = 150.0


class Endings(NamedTuple):
    """The ways in which an exact route may end."""

    goals: list[Place]
    """What the search aims at."""
    stretches: list[LastStretch | None]
    """What follows each. None for a goal that is a waypoint, or that no run leads to."""
    falls_short: bool
    """Whether no run leads to any of the spots, so that a route can only come near."""
    direct: LastStretch | None
    """The rest of a last stretch that the bot is already on. It begins at the bot."""


class ExactGoals:
    def __init__(self, world: TacticalMap) -> None:
        self._world = world
        self._stretches = LastStretches(world)

    def endings(self, start: Place, goals: Sequence[Place], rules: Restrictions | None) -> Endings:
        world = self._world
        spots = [checked_position(goal) for goal in goals if not isinstance(goal, str)]
        limits.check_count(len(spots), limits.EXACT_GOALS, "positions among exact goals")
        named = [goal for goal in goals if isinstance(goal, str)]
        stretches = [stretch for spot in spots for stretch in self._stretches.to(spot)]
        direct = self._direct(world.position_of(start), stretches, rules)
        allowed = [stretch for stretch in stretches if self._is_allowed(stretch, rules)]
        if not all(map(self._stretches.to, spots)):
            # A spot that can be neared is a better aim than one that no route leads to.
            seconds = world.travel_table[world.locate(start)[1]]
            allowed = [each for each in allowed if math.isfinite(seconds[each.waypoint])]
        if not (named or allowed):  # The bot can still get as near as the graph goes.
            return Endings(list(spots), [None] * len(spots), True, direct)
        aims: list[Place] = [*named, *(world.waypoint_ids[each.waypoint] for each in allowed)]
        return Endings(aims, [*(None for _ in named), *allowed], False, direct)

    def _direct(
        self, position: Vector, stretches: list[LastStretch], rules: Restrictions | None
    ) -> LastStretch | None:
        rests = [rest for stretch in stretches if (rest := _rest_of(stretch, position))]
        is_open = cache(self._stretches.can_run)
        for rest in sorted(rests, key=lambda rest: rest.length):
            can_run = rest.is_on_link or is_open(*rest.points[:2])
            if can_run and self._is_allowed(rest, rules):
                return rest
        return None

    def _is_allowed(self, stretch: LastStretch, rules: Restrictions | None) -> bool:
        link = stretch.link if stretch.is_on_link else None
        return rules is None or allows_run(self._world, rules, stretch.points, link)


def _rest_of(stretch: LastStretch, position: Vector) -> LastStretch | None:
    """Returns what is left of the stretch for a bot that is on it, or nearly at its end."""
    points = stretch.points
    for index, (start, end) in reversed(list(enumerate(pairwise(points)))):
        share = share_along(start, end, position)
        if math.dist(position, between(start, end, share)) < ON_THE_LINK:
            is_on_link = stretch.is_on_link and index == 0 and share < 1
            return stretch._replace(points=(position, *points[index + 1 :]), is_on_link=is_on_link)
    # A bot swings wide at a corner, or is knocked aside, and must not go back to the waypoint.
    if math.dist(position, points[-1]) < max(_UNDERFOOT, math.dist(*points[-2:])):
        start, end = points[-2:]
        if math.dist(position, between(start, end, share_along(start, end, position))) < _UNDERFOOT:
            return stretch._replace(points=(position, end), is_on_link=False)
    return None
