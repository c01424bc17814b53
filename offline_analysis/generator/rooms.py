"""What stands inside each kind of room. A strip along the walls is left free for the doors."""

import math
from collections.abc import Callable
from typing import NamedTuple

from defilade.offline_analysis.generator.level_builder import Pen
from defilade.planner.maps.graph import Mover, Reach, WaypointKind
from defilade.ut2004.game import GRAVITY

HALF_ROOM = 640.0
CEILING = 640.0
UPPER_FLOOR = 288.0
SLAB = 32.0
RING = 512.0
"""How far from a room's centre the waypoints along its walls stand."""
_BALCONY_EDGE = 384.0
_PIT_EDGE, _HALF_BRIDGE = 320.0, 80.0
_LOW_WALL = 72.0  # Hides a crouching pawn, and lets a standing one see over.

Item = tuple[str, int]


class RoomKind(NamedTuple):
    furnish: Callable[[Pen, Item], None]
    """Draws the furniture and its waypoints, and places the room's best pickup."""
    has_upper_floor: bool = False
    has_roof: bool = True
    has_floor: bool = True


def _pillared_hall(pen: Pen, prize: Item) -> None:
    pen.pickup(0, 0, 0, prize)
    for turns in range(4):
        pen.turned(turns).block(240, 240, 176, 176, CEILING)


def _walled_yard(pen: Pen, prize: Item) -> None:
    pen.pickup(0, 0, 0, prize)
    for turns in range(4):
        side = pen.turned(turns)
        side.block(250, 0, 32, 300, _LOW_WALL)
        side.waypoint(260, 260)


def _store(pen: Pen, prize: Item) -> None:
    """Draws a tall stack that breaks the sight lines, and the prize on a crate a jump away."""
    pen.block(-160, -40, 280, 560, CEILING)
    pen.block(220, 200, 220, 220, 104)
    take_off = pen.waypoint(220, -180)
    pen.builder.connect(take_off, pen.pickup(220, 200, 104, prize), Reach.WALK | Reach.JUMP)


def _open_lane(pen: Pen, prize: Item) -> None:
    pen.pickup(0, 0, 0, prize)


def _pit(pen: Pen, prize: Item) -> None:
    """Draws a walk along the walls of a bottomless pit, and the prize on a narrow bridge."""
    outside, floor = HALF_ROOM + SLAB, (-SLAB, 0.0)
    for turns in range(4):
        pen.turned(turns).box((-outside, _PIT_EDGE), (_PIT_EDGE, outside), floor)
    pen.box((-_HALF_BRIDGE, _HALF_BRIDGE), (-_PIT_EDGE, _PIT_EDGE), floor)
    pen.pickup(0, 0, 0, prize)


def _balcony(pen: Pen, prize: Item) -> None:
    for turns in range(4):
        side = pen.turned(turns)
        heights = (UPPER_FLOOR - SLAB, UPPER_FLOOR)
        side.box((-HALF_ROOM, _BALCONY_EDGE), (_BALCONY_EDGE, HALF_ROOM), heights)
        if turns == 2:
            side.pickup(RING, RING, UPPER_FLOOR, prize)
        else:
            side.waypoint(RING, RING, UPPER_FLOOR)
        if turns:
            side.waypoint(0, RING, UPPER_FLOOR)


def _ramp_gallery(pen: Pen, prize: Item) -> None:
    _balcony(pen, prize)
    pen.ramp((-112, 112), (-192, _BALCONY_EDGE), UPPER_FLOOR)
    pen.waypoint(0, RING, UPPER_FLOOR)
    pen.waypoint(0, -260)
    pen.waypoint(0, 96, UPPER_FLOOR / 2)
    for x in (-240, 240):
        pen.waypoint(x, -60)


def _lift_gallery(pen: Pen, prize: Item) -> None:
    _balcony(pen, prize)
    builder, deck = pen.builder, 8.0
    lift = Mover(
        builder.next_name("Mover"), pen.position(0, 288, 0), 1.0, 1.0, (0, 0, UPPER_FLOOR - deck)
    )
    pen.box((-96, 96), (192, _BALCONY_EDGE - 1), (-SLAB, deck), mover=len(builder.movers))
    builder.movers.append(lift)
    for xs in ((-128, -97), (97, 128)):
        pen.box(xs, (192, _BALCONY_EDGE), (0, UPPER_FLOOR))
    pen.box((-128, 128), (_BALCONY_EDGE, _BALCONY_EDGE + 24), (0, UPPER_FLOOR - SLAB))
    center = pen.waypoint(0, 288, deck, WaypointKind.LIFT_CENTER, mover=lift.name)
    for y, floor in ((40.0, 0.0), (RING, UPPER_FLOOR)):
        landing = pen.waypoint(0, y, floor, WaypointKind.LIFT_EXIT, mover=lift.name)
        builder.connect(center, landing)
        builder.connect(landing, center)
    pen.waypoint(0, -200)


def _pad_gallery(pen: Pen, prize: Item) -> None:
    _balcony(pen, prize)
    pad_y, overshoot = 40.0, 110.0
    climb = math.sqrt(2 * GRAVITY * (UPPER_FLOOR + overshoot))
    flight = climb / GRAVITY + math.sqrt(2 * overshoot / GRAVITY)
    launch = pen.direction(0, round((RING - pad_y) / flight, 2), round(climb, 2))
    pad = pen.waypoint(0, pad_y, 0, WaypointKind.JUMP_PAD, launch_velocity=launch)
    pen.builder.connect(pad, pen.waypoint(0, RING, UPPER_FLOOR))
    for x in (-200, 200):
        pen.waypoint(x, -160)


HALL = RoomKind(_pillared_hall)
YARD = RoomKind(_walled_yard, has_roof=False)
STORE = RoomKind(_store)
RAMP = RoomKind(_ramp_gallery, has_upper_floor=True)
LIFT = RoomKind(_lift_gallery, has_upper_floor=True)
PAD = RoomKind(_pad_gallery, has_upper_floor=True, has_roof=False)
LANE = RoomKind(_open_lane, has_roof=False)
PIT = RoomKind(_pit, has_floor=False)
