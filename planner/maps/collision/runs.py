"""Tests whether a pawn can run straight between two positions on a map, and come to no harm."""

import math
from functools import lru_cache
from typing import NamedTuple

from defilade.base.arrays import Floats
from defilade.base.compiled import QuickStart, inlined, pin, subroutine
from defilade.planner.maps.collision.box_tree import BoxTree
from defilade.planner.maps.collision.walking import DEEPEST_FLOOR, fall_on_run, floor_height
from defilade.planner.maps.links.harm import pain_on_run
from defilade.planner.maps.links.triggers import TOUCH_HEIGHT, TOUCH_RADIUS, trigger_waypoints
from defilade.planner.maps.places import checked_position
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import BODY_HALF_HEIGHT, BODY_RADIUS, Vector
from defilade.ut2004.vectors import minus, moved, row

_DEEPEST_DROP = 300.0
_SAME_FLOOR = 150.0
_HALF_WIDTH = 0.8 * BODY_RADIUS  # Less than the body's, since a pawn slides past what it grazes.


class Terrain(NamedTuple):
    solids: BoxTree
    has_geometry: int
    triggers: Floats


class Runs:
    def __init__(self, world: TacticalMap) -> None:
        self._hazards = world.hazards
        self._harmful_boxes = [(v.low, v.high) for v in world.hazards.volumes if v.hurts]
        self._kill_z = max((each.height for each in world.hazards.kill_zs), default=-math.inf)
        triggers = world.network.position[trigger_waypoints(world.graph)]
        self.terrain = pin(Terrain(world.solids, int(world.geometry is not None), triggers))

    def can_run(self, start: Vector, end: Vector, deepest_drop: float = _DEEPEST_DROP) -> bool:
        """Returns whether a pawn can run straight there unhurt, as far as the map can tell."""
        # The first call fixes a kernel's types, so integers must become floats.
        drop = _drop_on_run.run(self.terrain, checked_position(start), checked_position(end))
        if not 0 <= drop <= deepest_drop:
            return False
        return not (self.is_near_harm(end, math.dist(start, end)) and self.hurts(start, end))

    def is_near_harm(self, end: Vector, length: float) -> bool:
        """Returns False if no run of that length to `end` can hurt. It is quicker than `hurts`."""
        (x, y, z), reach = end, length + BODY_HALF_HEIGHT
        for (left, back, bottom), (right, front, top) in self._harmful_boxes:
            is_level = bottom - reach < z < top + reach
            if is_level and left - reach < x < right + reach and back - reach < y < front + reach:
                return True
        return z < self._kill_z

    def hurts(self, start: Vector, end: Vector) -> bool:
        return bool(pain_on_run(self._hazards, start, end))

    def standing_under(self, spot: Vector) -> Vector:
        """Returns the centre of a pawn standing under the spot, or the spot if it has no floor."""
        return checked_position(_standing_under.run(self.terrain, checked_position(spot)))


@inlined
def is_open_run(terrain: Terrain, start: Vector, end: Vector) -> bool:
    """Returns what `Runs.can_run` does, but for hazards."""
    return 0 <= drop_on_run(terrain, start, end) <= _DEEPEST_DROP


@subroutine
def drop_on_run(terrain: Terrain, start: Vector, end: Vector) -> float:
    """Returns the run's highest drop, or a negative number if something is in the way."""
    if touches_trigger(terrain, start, end):
        return -1.0
    if terrain.has_geometry:
        return fall_on_run(terrain.solids, start, end, _HALF_WIDTH)
    x, y, z = minus(end, start)
    return 0.0 if abs(z) < _SAME_FLOOR + math.hypot(x, y) else -1.0


@subroutine
def touches_trigger(terrain: Terrain, start: Vector, end: Vector) -> bool:
    """Returns whether the run meets a pad or a teleporter that it does not begin in."""
    way = minus(end, start)
    for index in range(len(terrain.triggers)):
        offset = minus(row(terrain.triggers, index), start)
        along = (offset[0] * way[0] + offset[1] * way[1]) / max(way[0] ** 2 + way[1] ** 2, 1.0)
        if _is_inside(moved(offset, way, -min(max(along, 0.0), 1.0))) and not _is_inside(offset):
            return True
    return False


@inlined
def _is_inside(offset: Vector) -> bool:
    x, y, z = offset
    return x * x + y * y < TOUCH_RADIUS**2 and abs(z) < TOUCH_HEIGHT


@subroutine
def standing_under(terrain: Terrain, spot: Vector) -> Vector:
    floor = floor_height(terrain.solids, spot, 0.0, -DEEPEST_FLOOR)
    return spot if math.isnan(floor) else (spot[0], spot[1], floor + BODY_HALF_HEIGHT)


@QuickStart
def _drop_on_run(terrain: Terrain, start: Vector, end: Vector) -> float:
    return drop_on_run(terrain, start, end)


@QuickStart
def _standing_under(terrain: Terrain, spot: Vector) -> Vector:
    return standing_under(terrain, spot)


runs_on = lru_cache(maxsize=32)(Runs)
"""Returns one `Runs` for all the bots on a map."""
