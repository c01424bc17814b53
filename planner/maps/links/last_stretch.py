"""Last stretches: the runs from the graph to a spot, which is a position on no waypoint."""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np
from msgspec import Struct

from defilade.base.compiled import pin
from defilade.base.compiled.records import raw, table
from defilade.planner import limits
from defilade.planner.maps.collision.runs import Runs
from defilade.planner.maps.graph import WaypointKind
from defilade.planner.maps.links.stretch_search import (
    MOST_TRIED,
    OFF_THE_MAP,
    FoundRow,
    StretchSearch,
    find_stretches,
)
from defilade.planner.maps.links.triggers import trigger_waypoints
from defilade.planner.maps.places import off_map
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import Vector


class LastStretch(Struct, frozen=True, gc=False):
    """A run from a waypoint to the spot."""

    waypoint: int
    points: tuple[Vector, ...]
    """The waypoint's position, a corner if the run cannot be straight, and the spot."""
    link: int
    """The link whose price applies, which is the link that the run most nearly follows, or -1."""
    is_on_link: bool
    length: float


def length_through(points: tuple[Vector, ...]) -> float:
    return sum(map(math.dist, points, points[1:]))


class LastStretches:
    def __init__(self, world: TacticalMap, *, uses_shortcuts: bool) -> None:
        network = world.network
        self._world, self.runs = world, Runs(world)
        self._positions = [world.position_of(each.position) for each in world.graph.waypoints]
        can_leave_on_foot = ~network.is_added | uses_shortcuts
        if world.geometry:
            lifts = world.graph.of_kind(WaypointKind.LIFT_CENTER)
            can_leave_on_foot[trigger_waypoints(world.graph) + lifts] = False
        search = StretchSearch(
            network=network,
            locator=world.locator,
            terrain=self.runs.terrain,
            positions=np.array(self._positions),
            sight_points=np.ascontiguousarray(world.sight.points),
            is_link_usable=~network.is_shortcut | uses_shortcuts,
            can_leave_on_foot=can_leave_on_foot,
            nearest=np.zeros(MOST_TRIED, np.int64),
            gaps=np.zeros(MOST_TRIED),
            found=table(FoundRow, limits.STRETCHES),
        )
        self._search, (self._found, self._layout) = pin(search), raw(search.found)
        self.to = lru_cache(maxsize=4 * limits.GOALS)(self._find_painless)
        """Returns the stretches to a spot. There are none if no pawn can run there.

        For a spot that is high in the air, they end on the floor under it.
        """

    def _find_painless(self, spot: Vector) -> list[LastStretch]:
        """Compiled code knows no hazards, so a run that hurts is ruled out before a new search."""
        found = self._find(spot)
        if not (painful := self._painful(found)):
            return found
        links, waypoints = self._search.is_link_usable, self._search.can_leave_on_foot
        usual = links.copy(), waypoints.copy()
        try:
            while painful:
                for stretch in painful:
                    if stretch.is_on_link:
                        links[stretch.link] = False
                    else:
                        waypoints[stretch.waypoint] = False
                end = found[0].points[-1]
                found = [] if self.runs.hurts(end, end) else self._find(spot)
                painful = self._painful(found)
        finally:
            links[:], waypoints[:] = usual
        return found

    def _painful(self, stretches: list[LastStretch]) -> list[LastStretch]:
        runs = self.runs
        return [
            stretch
            for stretch in stretches
            if runs.is_near_harm(stretch.points[-1], stretch.length)
            and any(runs.hurts(start, end) for start, end in pairwise(stretch.points))
        ]

    def _find(self, spot: Vector) -> list[LastStretch]:
        count, height = find_stretches.run(self._search, spot)
        if count == OFF_THE_MAP:
            raise off_map(spot, self._world.name)
        end, found = (spot[0], spot[1], float(height)), []
        rows = self._layout.iter_unpack(self._found[: count * self._layout.size])
        for waypoint, corner, link, is_on_link in rows:
            start = self._positions[waypoint]
            points: tuple[Vector, ...] = (start, end)
            length = math.dist(start, end)
            if corner >= 0:
                points = (start, self._world.position_of(self._world.sight.points[corner]), end)
                length = length_through(points)
            found.append(LastStretch(waypoint, points, link, is_on_link, length))
        return found
