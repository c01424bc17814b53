"""Builds walls, corridors and waypoints from a floor plan."""

from defilade.offline_analysis.generator.floor_plan import Cell, FloorPlan, Room
from defilade.offline_analysis.generator.level_builder import LevelBuilder, Pen
from defilade.offline_analysis.generator.rooms import CEILING, HALF_ROOM, RING, SLAB, UPPER_FLOOR
from defilade.planner.maps.graph import WaypointKind

_HALF_PITCH = HALF_ROOM + 224.0
_DOOR, _GATE = (112.0, 208.0), (448.0, 560.0)
"""The half-width and the height of each opening."""
_OUTSIDE = HALF_ROOM + SLAB


def build(plan: FloorPlan) -> LevelBuilder:
    builder = LevelBuilder()
    for cell, room in sorted(plan.rooms.items()):
        x, y = 2 * cell[0] - plan.columns + 1, 2 * cell[1] - plan.rows + 1
        pen = Pen(builder, (x * _HALF_PITCH, y * _HALF_PITCH))
        whole = (-_OUTSIDE, _OUTSIDE)
        if room.kind.has_floor:
            pen.box(whole, whole, (-SLAB, 0))
        if room.kind.has_roof:
            pen.box(whole, whole, (CEILING, CEILING + SLAB))
        for wall in range(4):
            opening = _GATE if (cell, wall) in plan.gates else _DOOR
            _wall(pen.turned(wall), _doors(plan, cell, wall), *opening)
        _ring(pen.turned(room.turns), room)
        room.kind.furnish(pen.turned(room.turns), room.prize)
        if room.has_teleporter:
            _teleporter(pen if cell == (0, 0) else pen.turned(2))
    _pair_teleporters(builder)
    return builder


def _doors(plan: FloorPlan, cell: Cell, wall: int) -> list[tuple[float, float]]:
    """Returns each door's offset and floor. Two rooms with upper floors get an upper door too."""
    if (offset := plan.doors.get((cell, wall))) is None:
        return []
    pair = (plan.rooms[cell], plan.rooms[plan.neighbour(cell, wall)])
    if offset and all(room.kind.has_upper_floor for room in pair):
        return sorted([(offset, 0.0), (-offset, UPPER_FLOOR)])
    return [(offset, 0.0)]


def _wall(pen: Pen, doors: list[tuple[float, float]], half_width: float, height: float) -> None:
    """Draws the wall across +y, with this room's half of the corridor behind each door."""
    thickness, passage = (HALF_ROOM, _OUTSIDE), (_OUTSIDE, _HALF_PITCH)
    left = -_OUTSIDE
    for offset, floor in doors:
        gap, top = (offset - half_width, offset + half_width), floor + height
        pen.box((left, gap[0]), thickness, (0, CEILING))
        pen.box(gap, thickness, (top, CEILING))
        if floor:
            pen.box(gap, thickness, (0, floor))
        for heights in ((floor - SLAB, floor), (top, top + SLAB)):
            pen.box(gap, passage, heights)
        for xs in ((gap[0] - SLAB, gap[0]), (gap[1], gap[1] + SLAB)):
            pen.box(xs, passage, (floor - SLAB, top + SLAB))
        pen.waypoint(offset, _OUTSIDE, floor)
        left = gap[1]
    pen.box((left, _OUTSIDE), thickness, (0, CEILING))


def _ring(pen: Pen, room: Room) -> None:
    """Adds the eight waypoints along a room's walls."""
    for turns in range(4):
        side = pen.turned(turns)
        if room.has_flag and (side.turns, room.team) in ((1, 0), (3, 1)):
            side.waypoint(0, RING, 0, WaypointKind.FLAG_BASE, team=room.team)
        elif supply := room.supplies[turns]:
            side.pickup(0, RING, 0, supply)
        else:
            side.waypoint(0, RING)
        if turns % 2 == 0 and room.has_start:
            side.waypoint(RING, RING, 0, WaypointKind.START, team=room.team)
        elif turns % 2:
            side.pickup(RING, RING, 0, room.health if turns == 1 else room.ammunition)
        else:
            side.waypoint(RING, RING)


def _teleporter(pen: Pen) -> None:
    """Puts a teleporter against the outer wall, where no path passes by."""
    pen.waypoint(-HALF_ROOM + 44, -260, 0, WaypointKind.TELEPORTER)


def _pair_teleporters(builder: LevelBuilder) -> None:
    ends = [i for i, w in enumerate(builder.waypoints) if w.kind is WaypointKind.TELEPORTER]
    for start, end in zip(ends, reversed(ends), strict=True):
        builder.connect(start, end)
