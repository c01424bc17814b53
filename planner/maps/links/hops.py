"""Where along a link a bot must jump, from the floor beneath it. A link's flags do not say.

The floor is probed with downward rays, called soundings: on the level's triangles, or by the
server's `TRACE`. Hits that a pawn can walk between make a ledge. A hop is one jump, and the
result is the easiest series of hops from the start's ledge to the end's:

    start     hop 1          hop 2           end
      o------.      .------.         .--------o
    #########|      |######|         |##########
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from defilade.planner.maps.graph import Hop
from defilade.ut2004.game import (
    BODY_HALF_HEIGHT,
    BODY_RADIUS,
    RUN_SPEED,
    STEEPEST_FLOOR_NORMAL,
    STEP_HEIGHT,
    Vector,
    between,
    fall_seconds,
    flat_distance,
)
from defilade.ut2004.jumps import AIR_ACCELERATION, ARCS, DOUBLE_JUMP, Arc, flight_distance

_STRIDE = 25.0
_MOST_STRIDES = 80
_DEEPEST_DIP = 400.0  # How far below its lower end a link's floor may lie.
_HEIGHT_TO_SPARE = 15.0
_COLUMNS_TO_RISE = 3
_RISKY = 5.0  # Extra effort for a hop that an obstacle may catch. An easy hop's effort is 1.
_ROOMY = 250.0  # On a ledge this long, a pawn can land and set itself for the next hop.
# A bot may come to an edge slowly or askew, so it counts on only this much of a fall's reach.
_SURE_SHARE = 0.5


class Sounding(NamedTuple):
    """A downward ray, at the `column`th stride along a link."""

    column: int
    top: Vector
    bottom: Vector


class Surface(NamedTuple):
    """Where a downward ray hit the level."""

    column: int
    height: float
    normal_z: float


_Ledge = dict[int, float]
"""The height of a standing pawn's centre, for a run of columns in order."""


def soundings(start: Vector, end: Vector) -> list[Sounding]:
    """Returns the rays that show a link's floor. A second row looks under overhangs at its end."""
    strides = _strides(start, end)
    tops = [max(start[2], end[2]) + BODY_HALF_HEIGHT]
    if start[2] - end[2] > 2 * BODY_HALF_HEIGHT:
        tops.append(end[2] + BODY_HALF_HEIGHT)
    bottom = min(start[2], end[2]) - _DEEPEST_DIP
    spots = [between(start, end, column / strides) for column in range(strides + 1)]
    return [
        Sounding(column, (x, y, top), (x, y, bottom))
        for top in tops
        for column, (x, y, _) in enumerate(spots)
    ]


def find_hops(start: Vector, end: Vector, surfaces: Sequence[Surface]) -> tuple[Hop, ...] | None:
    """Returns the jumps that a link needs, in order, or None if the surfaces offer no way."""
    return _Terrain(start, end, surfaces).easiest_hops()


def guess_hops(start: Vector, end: Vector) -> tuple[Hop, ...]:
    """Returns hops for an unknown floor: one long jump from the start, which is known ground."""
    length, rise = flat_distance(start, end), end[2] - start[2]
    if _is_easy_fall(length, rise):
        return ()
    reach = flight_distance(0.0, DOUBLE_JUMP.seconds_until(rise))
    landing = between(start, end, min(reach / max(length, 1.0), 1.0))
    return (Hop(start, landing, max(start[2], landing[2])),)


def weakest_arc(hop: Hop, position: Vector, speed: float) -> Arc | None:
    """Returns the weakest jump that makes the hop from `position` at `speed`, or None."""
    gap, rise = flat_distance(position, hop.landing), hop.landing[2] - position[2]
    climb = max(hop.clearance, hop.take_off[2]) - position[2]
    if hop.aim and speed**2 / (2 * AIR_ACCELERATION) > flat_distance(position, hop.aim):
        return None  # It could not slow down in time.
    for arc in ARCS:
        if arc.height < climb + _HEIGHT_TO_SPARE:
            continue
        # A running pawn that meets a wall before it is high enough slides off along it.
        meets_wall = (
            speed > 0
            and climb > STEP_HEIGHT
            and flight_distance(speed, arc.seconds_to_climb(climb)) > gap - BODY_RADIUS
        )
        reach = flight_distance(speed, arc.seconds_until(rise + _HEIGHT_TO_SPARE))
        if reach >= gap and not meets_wall:
            return arc
    return None


def _strides(start: Vector, end: Vector) -> int:
    return min(max(math.ceil(flat_distance(start, end) / _STRIDE), 1), _MOST_STRIDES)


def _is_easy_fall(gap: float, rise: float) -> bool:
    """Returns whether a pawn gets across by running off the edge, with no jump."""
    return rise <= STEP_HEIGHT and gap <= (
        _STRIDE + _SURE_SHARE * flight_distance(0.0, fall_seconds(-rise))
    )


class _Terrain:
    """The ledges under one link."""

    def __init__(self, start: Vector, end: Vector, surfaces: Sequence[Surface]) -> None:
        self._start, self._end = start, end
        self._last_column = _strides(start, end)
        self._stride = flat_distance(start, end) / self._last_column
        self._surfaces = surfaces
        floors: list[set[float]] = [set() for _ in range(self._last_column + 1)]
        for surface in surfaces:
            if abs(surface.normal_z) >= STEEPEST_FLOOR_NORMAL:
                floors[surface.column].add(round(surface.height + BODY_HALF_HEIGHT))
        # A waypoint is standable even where its centre overhangs an edge.
        start_floor, end_floor = _floor_of(start, floors[0]), _floor_of(end, floors[-1])
        floors[0].add(start_floor)
        floors[-1].add(end_floor)
        ledges = _join_into_ledges(floors, max(STEP_HEIGHT, self._stride))
        self._first = next(ledge for ledge in ledges if ledge.get(0) == start_floor)
        self._last = next(ledge for ledge in ledges if ledge.get(self._last_column) == end_floor)
        self._ledges = sorted(ledges, key=lambda ledge: (max(ledge), ledge is self._last))

    def easiest_hops(self) -> tuple[Hop, ...] | None:
        """Hops lead only onward, so the ledges are settled in the order of their far ends."""
        ledges = self._ledges
        best: list[tuple[float, tuple[Hop, ...]]] = []
        for ledge in ledges:
            ways = [(0.0 if ledge is self._first else math.inf, tuple[Hop, ...]())]
            for earlier, (effort, hops) in zip(ledges, best, strict=False):
                if max(earlier) < max(ledge) or min(ledge) > min(earlier):
                    extra, hop = self._crossing(earlier, ledge)
                    ways.append((effort + extra, (*hops, hop) if hop else hops))
            best.append(min(ways, key=lambda way: way[0]))
        effort, hops = best[-1]
        return hops if math.isfinite(effort) else None

    def _crossing(self, near: _Ledge, far: _Ledge) -> tuple[float, Hop | None]:
        """Returns the effort to cross between two ledges, and the hop, or None for a fall."""
        edge = max(near)
        if far[min(far)] > near.get(min(far), near[edge]) + STEP_HEIGHT:
            # The far ledge may overhang, so a pawn needs room to rise before it.
            edge = max(min(edge, min(far) - _COLUMNS_TO_RISE), min(near))
        landing = max(min(far), edge + 1)
        if landing not in far:
            return math.inf, None
        gap, rise = (landing - edge) * self._stride, far[landing] - near[edge]
        room = math.inf if far is self._last else (max(far) - landing) * self._stride
        cramp = 3 * max(1 - room / _ROOMY, 0.0)
        clearance = max(far[landing], self._highest_obstacle(near, edge, landing))
        aim = self._short_of_overhang(near, edge, far, landing)
        if _is_easy_fall(gap, rise) and clearance - near[edge] <= STEP_HEIGHT and aim is None:
            return 0.1 + cramp, None
        reach = RUN_SPEED * DOUBLE_JUMP.seconds_until(rise)
        if not reach or gap > reach + 2 * BODY_RADIUS:
            return math.inf, None
        hop = Hop(self._spot(edge, near), self._spot(landing, far), round(clearance, 2), aim)
        effort = 1 + cramp + 10 * (gap / reach) ** 4
        if rise < -2 * BODY_HALF_HEIGHT:
            # What stands far out from the edge would catch a pawn that is on its way down.
            in_the_way = self._highest_obstacle(near, edge, landing, _COLUMNS_TO_RISE)
            effort += _RISKY * (in_the_way > near[edge] - BODY_HALF_HEIGHT)
        return effort, hop

    def _highest_obstacle(self, near: _Ledge, edge: int, landing: int, skipped: int = 0) -> float:
        """Returns the highest top in the gap. A surface too high to jump is taken for a roof."""
        highest_jump = near[edge] + DOUBLE_JUMP.height - _HEIGHT_TO_SPARE
        columns = range(edge + 1 + skipped, landing)
        tops = (s.height + BODY_HALF_HEIGHT for s in self._surfaces if s.column in columns)
        return max((top for top in tops if top <= highest_jump), default=-math.inf)

    def _short_of_overhang(
        self, near: _Ledge, edge: int, far: _Ledge, landing: int
    ) -> Vector | None:
        """Returns where to land, if a running fall would end on something above the far ledge."""
        for surface in sorted(self._surfaces):
            column, top = surface.column, surface.height + BODY_HALF_HEIGHT
            if column <= landing + 2 or top < far.get(column, math.inf) + 2 * BODY_HALF_HEIGHT:
                continue
            seconds = fall_seconds(near[edge] - top + BODY_HALF_HEIGHT)
            if (column - edge) * self._stride < RUN_SPEED * seconds + 2 * BODY_RADIUS:
                return self._spot((landing + column) // 2, far)
        return None

    def _spot(self, column: int, ledge: _Ledge) -> Vector:
        x, y, _ = between(self._start, self._end, column / self._last_column)
        return round(x, 2), round(y, 2), float(ledge[column])


def _floor_of(waypoint: Vector, floors: set[float]) -> float:
    near = [height for height in floors if abs(height - waypoint[2]) <= BODY_HALF_HEIGHT]
    return max(near, default=waypoint[2])


def _join_into_ledges(floors: Sequence[set[float]], step: float) -> list[_Ledge]:
    ledges: list[_Ledge] = []
    for column, heights in enumerate(floors):
        for height in sorted(heights, reverse=True):
            ledge = next(
                (
                    ledge
                    for ledge in ledges
                    if column not in ledge and abs(ledge.get(column - 1, math.inf) - height) <= step
                ),
                None,
            )
            if ledge is None:
                ledges.append({column: height})
            else:
                ledge[column] = height
    return ledges
