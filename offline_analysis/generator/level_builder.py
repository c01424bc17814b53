"""A level under construction, and a pen that draws on it in a room's own coordinates."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from defilade.planner.maps.collision.geometry import Geometry
from defilade.planner.maps.graph import (
    FLAG_BASE_CLASSES,
    Link,
    Mover,
    Pickup,
    Reach,
    Waypoint,
    WaypointKind,
)
from defilade.ut2004.game import BODY_HALF_HEIGHT, Vector

Span = tuple[float, float]

# Corner `4x + 2y + z` of a box, for x, y and z of 0 or 1.
_BOX_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))
_BOX_TRIANGLES = [(face[0], face[i], face[i + 1]) for face in _BOX_FACES for i in (1, 2)]
_CLASS_NAMES = {
    WaypointKind.PATH: "PathNode",
    WaypointKind.ITEM: "InventorySpot",
    WaypointKind.START: "PlayerStart",
    WaypointKind.LIFT_CENTER: "LiftCenter",
    WaypointKind.LIFT_EXIT: "LiftExit",
    WaypointKind.JUMP_SPOT: "JumpSpot",
    WaypointKind.JUMP_PAD: "UTJumpPad",
    WaypointKind.TELEPORTER: "Teleporter",
}


@dataclass
class LevelBuilder:
    """Collects the solids, waypoints and pickups of a level as it is drawn."""

    solids: list[Geometry] = field(default_factory=list)
    waypoints: list[Waypoint] = field(default_factory=list)
    special_links: list[Link] = field(default_factory=list)
    pickups: list[Pickup] = field(default_factory=list)
    movers: list[Mover] = field(default_factory=list)
    _counts: Counter[str] = field(default_factory=Counter)

    def next_name(self, class_name: str) -> str:
        self._counts[class_name] += 1
        return f"{class_name}{self._counts[class_name] - 1}"

    def connect(self, start: int, end: int, reach: int = Reach.SPECIAL) -> None:
        self.special_links.append(Link(start, end, int(reach)))


@dataclass(frozen=True)
class Pen:
    """Draws solids, waypoints and pickups into a level.

    Local coordinates are turned by `turns` quarter turns, then moved to `center`.
    """

    builder: LevelBuilder
    center: tuple[float, float]
    turns: int = 0

    def turned(self, turns: int) -> "Pen":
        return Pen(self.builder, self.center, (self.turns + turns) % 4)

    def direction(self, x: float, y: float, z: float) -> Vector:
        for _ in range(self.turns):
            x, y = -y, x
        return float(x), float(y), float(z)

    def position(self, x: float, y: float, z: float) -> Vector:
        x, y, z = self.direction(x, y, z)
        return self.center[0] + x, self.center[1] + y, z

    def box(self, xs: Span, ys: Span, zs: Span, mover: int = -1) -> None:
        self._solid([(x, y, z) for x in xs for y in ys for z in zs], mover)

    def block(self, x: float, y: float, width: float, depth: float, height: float) -> None:
        self.box((x - width / 2, x + width / 2), (y - depth / 2, y + depth / 2), (0, height))

    def ramp(self, xs: Span, ys: Span, height: float) -> None:
        """Draws a wedge that rises along y."""
        tops = {ys[0]: 0.0, ys[1]: height}
        self._solid([(x, y, z) for x in xs for y in ys for z in (-1.0, tops[y])], -1)

    def waypoint(
        self,
        x: float,
        y: float,
        floor: float = 0.0,
        kind: WaypointKind = WaypointKind.PATH,
        **details: Any,
    ) -> int:
        position = self.position(x, y, floor + BODY_HALF_HEIGHT)
        is_base = kind is WaypointKind.FLAG_BASE
        class_name = FLAG_BASE_CLASSES[details["team"]] if is_base else _CLASS_NAMES[kind]
        name = self.builder.next_name(class_name)
        self.builder.waypoints.append(Waypoint(name, position, kind, **details))
        return len(self.builder.waypoints) - 1

    def pickup(self, x: float, y: float, floor: float, item: tuple[str, int]) -> int:
        spot = self.waypoint(x, y, floor, WaypointKind.ITEM)
        name = self.builder.next_name(item[0].partition(".")[2])
        position = self.builder.waypoints[spot].position
        self.builder.pickups.append(Pickup(name, item[0], position, spot, item[1]))
        return spot

    def _solid(self, corners: list[Vector], mover: int) -> None:
        placed = np.array([self.position(*corner) for corner in corners])
        self.builder.solids.append(Geometry.of(placed[_BOX_TRIANGLES], mover=mover))
