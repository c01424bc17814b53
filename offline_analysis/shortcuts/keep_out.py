"""The places that no shortcut may pass: doors, lifts, pads, teleporters, water and harm."""

from collections.abc import Iterator, Sequence
from operator import attrgetter

import numpy as np

from defilade.base.arrays import Doubles
from defilade.base.compiled import kernel
from defilade.offline_analysis.shortcuts.straight_run import STRIDE
from defilade.planner.maps.collision.box_tree import BoxTree
from defilade.planner.maps.collision.hazards import Volume
from defilade.planner.maps.collision.rays import cast
from defilade.planner.maps.graph import Graph, LinkKind, WaypointKind
from defilade.planner.maps.links.triggers import TOUCH_RADIUS
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import BODY_HALF_HEIGHT, BODY_RADIUS, Vector, between, flat_distance
from defilade.ut2004.vectors import moved

Box = Doubles
"""The lowest corner and the highest."""

_CLEARANCE = BODY_RADIUS + STRIDE
"""The least gap from the pawn's centre to a place. Only the ends of each stride are tested."""
_LEAST_MOVER_RADIUS = 100.0
"""The radius that is assumed for a lift or a door whose size is not known."""
_HALF_HEIGHT = 70.0
_WIDEST_DOOR = 1024.0
_DOOR_DIRECTIONS = 8
_MISSING_MESH = 128.0
"""A guess at half the size of a mesh that could not be read."""


class KeepOut:
    def __init__(self, world: TacticalMap, solids: BoxTree, missing_at: Sequence[Vector]) -> None:
        """`missing_at` has the positions of solid actors whose meshes the geometry lacks."""
        graph, self._hazards = world.graph, world.hazards
        boxes = [*_triggers(graph), *_shafts(graph), *_doors(graph, solids), *_movers(world)]
        boxes += [np.add(at, [[-_MISSING_MESH], [_MISSING_MESH]]) for at in missing_at]
        self._boxes = _with_clearance(boxes)
        usual = world.hazards.default_volume
        self._volumes = [volume for volume in world.hazards.volumes if _acts(volume, usual)]
        self._volume_boxes = _with_clearance([np.array([v.low, v.high]) for v in self._volumes])

    def is_entered_by(self, track: Doubles) -> bool:
        """Returns whether a pawn whose centre follows `track` comes too near to any place."""
        if len(_inside(self._boxes, track)):
            return True
        points: list[Vector] = [(x, y, z) for x, y, z in track.tolist()]
        return any(
            self._volumes[volume].touches(points[point], _CLEARANCE, BODY_HALF_HEIGHT)
            for volume, point in _inside(self._volume_boxes, track).tolist()
        ) or any(map(self._hazards.kill_z_above, points))


_motion_in = attrgetter("gravity", "zone_velocity", "ground_friction")


def _acts(volume: Volume, usual: Volume) -> bool:
    """Returns whether the volume hurts a pawn, or changes how it runs."""
    return volume.hurts or volume.is_water or _motion_in(volume) != _motion_in(usual)


def _with_clearance(boxes: list[Box]) -> Doubles:
    clearance = np.array([_CLEARANCE, _CLEARANCE, BODY_HALF_HEIGHT])
    grown: Doubles = np.array(boxes).reshape(-1, 2, 3) + np.array([-clearance, clearance])
    return grown


def _inside(boxes: Doubles, track: Doubles) -> np.typing.NDArray[np.intp]:
    """Returns a row of (box, point) indices for each point of the track that is inside a box."""
    is_near = (boxes[:, 0] <= track.max(axis=0)) & (boxes[:, 1] >= track.min(axis=0))
    near = np.flatnonzero(is_near.all(axis=1))
    is_inside = (boxes[near, :1] <= track) & (track <= boxes[near, 1:])
    box, point = np.nonzero(is_inside.all(axis=2))
    return np.stack([near[box], point], axis=1)


def _around(center: Vector, radius: float) -> Box:
    reach = np.array([radius, radius, _HALF_HEIGHT])
    return np.array([center - reach, center + reach])


def _triggers(graph: Graph) -> Iterator[Box]:
    for waypoint in graph.waypoints:
        if waypoint.kind in (WaypointKind.JUMP_PAD, WaypointKind.TELEPORTER):
            yield _around(waypoint.position, TOUCH_RADIUS)


def _shafts(graph: Graph) -> Iterator[Box]:
    """Yields a column at each lift's centre, as high as its exits. An OBJ marks no movers."""
    for center in graph.of_kind(WaypointKind.LIFT_CENTER):
        box = _around(graph.waypoints[center].position, _LEAST_MOVER_RADIUS)
        links = (link for link in graph.all_links if center in (link.start, link.end))
        heights = [*box[:, 2], *(z for link in links for _, _, z in graph.ends_of(link))]
        box[:, 2] = min(heights), max(heights)
        yield box


def _doors(graph: Graph, solids: BoxTree) -> Iterator[Box]:
    """Yields the whole doorway at each door's waypoint, since the mesh may lack the door."""
    doors = set(graph.of_kind(WaypointKind.DOOR))
    for door in doors:
        position = graph.waypoints[door].position
        yield _around(position, _reach_of_doorway(solids, position))
    for link in graph.all_links:
        if link.kind is LinkKind.DOOR and doors.isdisjoint((link.start, link.end)):
            start, end = graph.ends_of(link)
            middle = between(start, end, 0.5)
            yield _around(middle, max(flat_distance(start, end) / 2, _LEAST_MOVER_RADIUS))


def _movers(world: TacticalMap) -> Iterator[Box]:
    """Yields the space that each mover can occupy. A mover with no known travel may swing."""
    if (geometry := world.geometry) is None:
        return
    for index, mover in enumerate(world.graph.movers):
        corners = geometry.triangles[geometry.mover == index].reshape(-1, 3).astype(np.float64)
        if not len(corners):
            yield _around(mover.position, _LEAST_MOVER_RADIUS)
        elif mover.travel and any(mover.travel):
            swept = np.concatenate([corners, corners + mover.travel])
            yield np.array([swept.min(axis=0), swept.max(axis=0)])
        else:
            box = _around(mover.position, np.hypot(*(corners - mover.position).T[:2]).max())
            box[:, 2] = corners[:, 2].min(), corners[:, 2].max()
            yield box


@kernel
def _reach_of_doorway(solids: BoxTree, door: Vector) -> float:
    """Returns the distance to the farther jamb, across the narrowest opening at the door."""
    narrowest, reach = np.inf, 0.0
    for turn in range(_DOOR_DIRECTIONS):
        angle = turn * np.pi / _DOOR_DIRECTIONS
        heading = (np.cos(angle), np.sin(angle), 0.0)
        left = cast(solids, door, moved(door, heading, _WIDEST_DOOR / 2), False)[0]
        right = cast(solids, door, moved(door, heading, -_WIDEST_DOOR / 2), False)[0]
        if left + right < narrowest:
            narrowest, reach = left + right, max(left, right) * _WIDEST_DOOR / 2
    return max(reach, _LEAST_MOVER_RADIUS)
