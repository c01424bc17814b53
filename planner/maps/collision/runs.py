"""Tests whether a pawn can run straight between two positions on a map, and come to no harm."""

import math
from functools import lru_cache

import numpy as np

from defilade.base.compiled import QuickStart, pin
from defilade.planner.maps.collision.box_tree import BoxTree
from defilade.planner.maps.collision.walking import DEEPEST_FLOOR, fall_on_run, floor_height
from defilade.planner.maps.links.harm import pain_on_run
from defilade.planner.maps.links.triggers import touches, trigger_waypoints
from defilade.planner.maps.places import checked_position
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import BODY_HALF_HEIGHT, BODY_RADIUS, Vector, flat_distance

_DEEPEST_DROP = 300.0
_SAME_FLOOR = 150.0
_HALF_WIDTH = 0.8 * BODY_RADIUS  # Less than the body's, since a pawn slides past what it grazes.


class Runs:
    def __init__(self, world: TacticalMap) -> None:
        self._hazards = world.hazards
        self._solids = pin(world.solids) if world.geometry else None
        self._triggers = world.network.position[trigger_waypoints(world.graph)]

    def can_run(self, start: Vector, end: Vector, deepest_drop: float = _DEEPEST_DROP) -> bool:
        """Returns whether a pawn can run straight there unhurt, as far as the map can tell."""
        if not self.is_harmless(start, end):
            return False
        if self._solids is None:
            return abs(end[2] - start[2]) < _SAME_FLOOR + flat_distance(start, end)
        # The first call fixes a kernel's types, so integers must become floats.
        fall = _fall_on_run.run(self._solids, checked_position(start), checked_position(end))
        return bool(0 <= fall <= deepest_drop)

    def is_harmless(self, start: Vector, end: Vector) -> bool:
        """Returns whether the run keeps out of pads, teleporters and whatever hurts."""
        ends = np.array([start]), np.array([end])
        if len(self._triggers):
            starts_inside = touches(self._triggers, ends[0], ends[0])
            if (touches(self._triggers, *ends) & ~starts_inside).any():
                return False
        return not pain_on_run(self._hazards, start, end)

    def standing_under(self, spot: Vector) -> Vector:
        """Returns the centre of a pawn standing under the spot, or the spot if it has no floor."""
        spot = checked_position(spot)
        floor = math.nan if self._solids is None else _floor_under.run(self._solids, spot)
        return spot if math.isnan(floor) else (spot[0], spot[1], float(floor + BODY_HALF_HEIGHT))


@QuickStart
def _fall_on_run(solids: BoxTree, start: Vector, end: Vector) -> float:
    return fall_on_run(solids, start, end, _HALF_WIDTH)


@QuickStart
def _floor_under(solids: BoxTree, point: Vector) -> float:
    return floor_height(solids, point, 0.0, -DEEPEST_FLOOR)


runs_on = lru_cache(maxsize=32)(Runs)
"""Returns one `Runs` for all the bots on a map."""
