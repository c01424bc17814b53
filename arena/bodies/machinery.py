"""A level's lifts, jump pads, teleporters and water, for bodies with physics."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from defilade.arena.bodies.physics import Solids
from defilade.base.compiled import pin
from defilade.offline_analysis.inspection.faults import geometry_faults
from defilade.planner.maps.collision.box_tree import build_tree
from defilade.planner.maps.collision.geometry import Blocks, Geometry
from defilade.planner.maps.graph import Link, LinkKind, Mover, WaypointKind
from defilade.planner.maps.links.triggers import TOUCH_HEIGHT, TOUCH_RADIUS
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import BODY_HALF_HEIGHT, GRAVITY, Vector, fall_seconds, flat_distance

AT_REST = (0.0, 0.0, 0.0)
_SHORTEST_RIDE_SECONDS = 0.05
_LIFT_REACH, _SHAFT_RADIUS = 600.0, 100.0
_PLANK_HALF_WIDTH = 48.0
_UNDER_A_WAYPOINT = BODY_HALF_HEIGHT + 3  # The editor sets waypoints this high.


@dataclass(eq=False)
class Lift:
    """A lift that sets off when a pawn stands on it, waits at its far stop, and comes back."""

    mover: Mover
    center: int
    center_at_rest: Vector
    solids: Solids
    share: float = 0.0
    """The lift's progress as a share of the ride's time: 0 at rest, and 1 at the far stop."""
    direction: int = 0
    waiting: float = 0.0

    @property
    def offset(self) -> Vector:
        """Returns the lift's offset from rest. It eases in and out, as with MV_GlideByTime."""
        x, y, z = self.mover.travel or AT_REST
        way = self.share**2 * (3 - 2 * self.share)
        return x * way, y * way, z * way

    @property
    def velocity(self) -> Vector:
        x, y, z = self.mover.travel or AT_REST
        pace = self.direction * 6 * self.share * (1 - self.share)
        pace /= max(self.mover.move_seconds, _SHORTEST_RIDE_SECONDS)
        return x * pace, y * pace, z * pace

    def carry(self, point: Vector) -> Vector:
        x, y, z = self.offset
        return point[0] + x, point[1] + y, point[2] + z

    def call(self) -> None:
        self.direction = 1 if self.share == 0 else self.direction

    def advance(self, seconds: float, pawns: list[Vector]) -> None:
        if self.share == 1 and self.direction == 0:
            self.waiting += seconds
            self.direction = -1 if self.waiting >= self.mover.open_seconds else 0
        if self.direction == 0:
            return
        deck = self.carry(self.center_at_rest)
        if self.direction < 0 and any(
            flat_distance(pawn, deck) < _SHAFT_RADIUS and 60 < deck[2] - pawn[2] < 150
            for pawn in pawns
        ):
            self.direction = 1  # The lift has come down on a pawn, so it reverses.
        self.share += self.direction * seconds / max(self.mover.move_seconds, seconds)
        if not 0 < self.share < 1:
            self.share, self.direction, self.waiting = float(self.share >= 1), 0, 0.0


class Machinery:
    """The parts of one level that move a pawn. Doors are always open."""

    def __init__(self, world: TacticalMap, geometry: Geometry) -> None:
        graph = world.graph
        self.world = world
        self.void = float(world.positions[:, 2].min()) - 2000
        self.fixed, by_mover = _solids(world, geometry)
        centers = {graph.waypoints[i].mover: i for i in graph.of_kind(WaypointKind.LIFT_CENTER)}
        self.lifts = [
            Lift(mover, center, graph.waypoints[center].position, by_mover[index])
            for index, mover in enumerate(graph.movers)
            if (center := centers.get(mover.name)) is not None and index in by_mover
        ]
        self._has_water = any(volume.is_water for volume in world.hazards.volumes)
        carrying = (LinkKind.PAD, LinkKind.TELEPORT)
        self._triggers = [(graph.ends_of(k)[0], k) for k in graph.links if k.kind in carrying]

    def is_under_water(self, point: Vector) -> bool:
        return self._has_water and self.world.hazards.volume_at(point).is_water

    def lift_near(self, point: Vector) -> Lift | None:
        nearest, least = None, _LIFT_REACH
        for lift in self.lifts:
            if (gap := flat_distance(lift.center_at_rest, point)) < least:
                nearest, least = lift, gap
        return nearest

    def touched(self, point: Vector) -> Link | None:
        for place, link in self._triggers:
            if (
                abs(place[2] - point[2]) < TOUCH_HEIGHT
                and flat_distance(place, point) < TOUCH_RADIUS
            ):
                return link
        return None

    def launch_velocity(self, link: Link) -> Vector:
        """Returns the pad's stored launch velocity, or a velocity that lands on the link's end."""
        graph = self.world.graph
        start, end = graph.ends_of(link)
        climb = fall_seconds(max(end[2] - start[2], 0) + 100)
        flight = climb + fall_seconds(max(start[2] - end[2], 0) + 100)
        computed = ((end[0] - start[0]) / flight, (end[1] - start[1]) / flight, climb * GRAVITY)
        x, y, z = graph.waypoints[link.start].launch_velocity or computed
        return float(x), float(y), float(z)


@lru_cache(maxsize=32)
def _solids(world: TacticalMap, geometry: Geometry) -> tuple[Solids, dict[int, Solids]]:
    with_planks = Geometry.joined([geometry, _planks(world)])
    fixed = build_tree(with_planks.blocking(Blocks.PAWNS, movers=False))
    stops_pawns = geometry.blocks & Blocks.PAWNS.value != 0
    by_mover = {
        mover: pin(
            Solids(fixed, build_tree(geometry.triangles[stops_pawns & (geometry.mover == mover)]))
        )
        for mover in set(geometry.mover[stops_pawns].tolist()) - {-1}
    }
    return pin(Solids(fixed, build_tree(geometry.triangles[:0]))), by_mover


def _planks(world: TacticalMap) -> Geometry:
    """Returns a narrow floor along each walk to or from a waypoint whose own floor is missing."""
    graph = world.graph
    floorless = {graph.index_of(name) for name in geometry_faults(world)["no_floor"]}
    walks = {
        (min(link.start, link.end), max(link.start, link.end))
        for link in graph.links
        if link.kind is LinkKind.WALK and not floorless.isdisjoint((link.start, link.end))
    }
    ends = [(graph.waypoints[a].position, graph.waypoints[b].position) for a, b in sorted(walks)]
    return Geometry.joined([_plank(start, end) for start, end in ends])


def _plank(start: Vector, end: Vector) -> Geometry:
    ahead = np.subtract(end, start) * _PLANK_HALF_WIDTH / max(flat_distance(start, end), 1.0)
    aside = np.array([-ahead[1], ahead[0], 0.0])
    near, far = start - ahead, end + ahead
    corners = np.array([near - aside, near + aside, far + aside, far - aside])
    corners[:, 2] -= _UNDER_A_WAYPOINT
    return Geometry.of(corners[[[0, 1, 2], [0, 2, 3]]], Blocks.PAWNS)
