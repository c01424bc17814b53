"""Gives pawns bodies and sight: from the geometry if there is any, else from the map's tables."""

import math
from functools import lru_cache

from defilade.arena.bodies.body import Body
from defilade.arena.bodies.link_walker import LinkTable, LinkWalker
from defilade.arena.bodies.machinery import Machinery
from defilade.arena.bodies.physical_body import PhysicalBody
from defilade.arena.pawn import Life
from defilade.base.compiled import kernel, pin
from defilade.base.errors import DefiladeError
from defilade.planner.maps.collision.box_tree import BoxTree, build_tree
from defilade.planner.maps.collision.geometry import Blocks, Geometry
from defilade.planner.maps.collision.rays import cast, is_clear
from defilade.planner.maps.places import checked_position
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import BODY_HALF_HEIGHT, Vector
from defilade.ut2004.vectors import minus, moved, raised

_SHORT_OF_WALL = 2.0
_HIGHEST_SPAWN = 10_000.0
_DOWN = (0.0, 0.0, -1.0)
_MAPS_IN_TURN = 32
_link_table_of = lru_cache(maxsize=_MAPS_IN_TURN)(LinkTable)


class PlayingSpace:
    def __init__(self, world: TacticalMap) -> None:
        self._world = world
        self.machinery = Machinery(world, world.geometry) if world.geometry else None
        self.seen_from = lru_cache(maxsize=4096)(
            lambda point: world.sight.seen_from(point).tobytes()
        )
        """Returns a byte for each sight point, which is 1 if the given point sees it."""
        self._walls = pin(world.locator.walls)
        self._shields = _shields_of(world.geometry) if world.geometry else None

    def new_body(self, position: Vector) -> Body:
        if self.machinery:
            return PhysicalBody(self.machinery, position)
        return LinkWalker(_link_table_of(self._world), position)

    def check_spot(self, position: Vector) -> None:
        """Raises unless the position is on the map, or in the air above it."""
        position = checked_position(position)
        floor = self.floor_under(position, _HIGHEST_SPAWN) if self.machinery else None
        self._world.locate(position if floor is None else raised(floor, BODY_HALF_HEIGHT))

    def sees(self, life: Life, other: Life) -> bool:
        """Returns whether one pawn has a line of sight to the other, whichever way it faces."""
        if not self.machinery:
            return self.seen_from(life.body.sight_point)[other.body.sight_point] > 0
        return _sees_either(self._walls, life.eye, other.eye, other.center)

    def is_seen_from(self, waypoint: int, life: Life) -> bool:
        if not self.machinery:
            return self.seen_from(waypoint)[life.body.sight_point] > 0
        return self._world.is_clear(self._world.graph.waypoints[waypoint].position, life.center)

    def sees_spot(self, life: Life, spot: Vector) -> bool:
        if self.machinery:
            return _is_clear(self._walls, life.eye, spot)
        try:
            return self._world.sight.sees(life.body.sight_point, self._world.locate(spot)[0])
        except DefiladeError:
            return False

    def clear_distance(self, start: Vector, direction: Vector, reach: float) -> float:
        """Returns how far a shot gets, stopping just short so that splash is outside the wall."""
        if not self._shields:
            return reach
        distance = _clear_distance(self._shields, start, direction, float(reach))
        return max(distance - _SHORT_OF_WALL, 0.0)

    def is_clear(self, start: Vector, end: Vector) -> bool:
        """Returns whether one ray passes the geometry, as it always does on a map that has none."""
        return not self._shields or _is_clear(self._walls, start, end)

    def stretch_in_walls(self, start: Vector, end: Vector) -> float:
        """Returns the length of a line between its first wall and its last. It needs geometry."""
        if not (self._shields and (length := math.dist(start, end))):
            return 0.0
        way = moved((0.0, 0.0, 0.0), minus(end, start), 1 / length)
        back = moved((0.0, 0.0, 0.0), way, -1.0)
        in_the_open = _clear_distance(self._walls, start, way, length)
        return max(length - in_the_open - _clear_distance(self._walls, end, back, length), 0.0)

    def floor_under(self, point: Vector, depth: float) -> Vector | None:
        """Returns the floor within that depth. With no geometry it is half a body's height down."""
        drop = BODY_HALF_HEIGHT
        if self._shields:
            drop = _clear_distance(self._shields, point, _DOWN, float(depth))
        return (point[0], point[1], point[2] - drop) if drop < depth else None


@lru_cache(maxsize=_MAPS_IN_TURN)
def _shields_of(geometry: Geometry) -> BoxTree:
    return pin(build_tree(*geometry.facing(Blocks.SHOTS)))


@kernel
def _clear_distance(shields: BoxTree, start: Vector, direction: Vector, reach: float) -> float:
    return cast(shields, start, moved(start, direction, reach), False)[0] * reach


@kernel
def _is_clear(walls: BoxTree, start: Vector, end: Vector) -> bool:
    """Returns `TacticalMap.is_clear`, without argument checks, which cost more than the ray."""
    return is_clear(walls, start, end)


@kernel
def _sees_either(walls: BoxTree, eye: Vector, first: Vector, second: Vector) -> bool:
    return is_clear(walls, eye, first) or is_clear(walls, eye, second)
