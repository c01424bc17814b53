"""A body that keeps to the links. It needs no geometry, and passes through other bodies."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from defilade.arena.bodies.body import Body
from defilade.planner.maps.graph import LinkKind, WaypointKind
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import RUN_SPEED, SLOW_PACE, Vector, between, flat_distance, share_along

_SAME_GROUND = 150.0
_SAME_STOP = 50.0
_ON_THE_WAY = 1e-3
_LIFT_DELAY_SECONDS = 0.6


class WalkerLink(NamedTuple):
    """A link as plain Python values, which are quicker than arrays to read at every tick."""

    end: int
    start_position: Vector
    end_position: Vector
    seconds: float
    """The time that it takes at a run."""
    kind: LinkKind
    needs_crouch: bool
    on_foot: bool
    way_back: int
    samples: list[int]


class LinkTable:
    def __init__(self, world: TacticalMap) -> None:
        graph, network = world.graph, world.network
        self.world = world
        self.all = [
            WalkerLink(
                link.end,
                *graph.ends_of(link),
                link.seconds * (SLOW_PACE if link.needs_crouch else 1.0),
                link.kind,
                link.needs_crouch,
                bool(network.on_foot[index]),
                int(network.way_back[index]),
                world.sight.along(index).tolist(),
            )
            for index, link in enumerate(graph.links)
        ]
        first = network.first_link.tolist()
        self.leaving = [self.all[first[w] : first[w + 1]] for w in range(len(graph.waypoints))]
        self.arriving: dict[Vector, list[WalkerLink]] = {}
        for link in self.all:
            if link.on_foot:
                self.arriving.setdefault(_rounded(link.end_position), []).append(link)
        self.carrying_off = {
            own.start: link
            for own, link in zip(graph.links, self.all, strict=True)
            if own.kind in (LinkKind.PAD, LinkKind.TELEPORT)
        }
        self.rides_up = {
            center: max(rides, key=_rise)
            for center in graph.of_kind(WaypointKind.LIFT_CENTER)
            if (rides := [link for link in self.leaving[center] if _rise(link) > _SAME_STOP])
        }


class _Part(NamedTuple):
    link: WalkerLink
    start: float
    stop: float

    @property
    def seconds(self) -> float:
        return (self.stop - self.start) * self.link.seconds


class LinkWalker(Body):
    """Moves along the map's links toward a target, looking only one link past the current one."""

    def __init__(self, table: LinkTable, position: Vector) -> None:
        self._table = table
        self._waypoint = table.world.locate(position)[1]
        self._link: WalkerLink | None = None
        self._share = self._waited = 0.0
        self._targets: list[Vector] = []
        self._parts: list[_Part] = []
        self.position = table.world.graph.waypoints[self._waypoint].position

    @property
    def sight_point(self) -> int:
        if (link := self._link) is None:
            return self._waypoint
        return link.samples[int(self._share * (len(link.samples) - 1) + 0.5)]

    def run_to(self, targets: Sequence[Vector]) -> None:
        """Runs to each target in turn. A jump, drop or ride that has begun is finished first."""
        if link := self._link:
            targets = [target for target in targets if not _is_partway_along_leap(target, link)]
        if not (targets and self._targets and targets[0] == self._targets[0]):
            self._parts = []
            if self._link and not self._link.on_foot:
                self._parts = [_Part(self._link, self._share, 1.0)]
        self._targets = list(targets)

    def advance(self, seconds: float, bodies: Sequence[Body]) -> None:
        self.is_crouched = self.wants_to_crouch or bool(self._link and self._link.needs_crouch)
        self.velocity, seconds = (0.0, 0.0, 0.0), seconds * self.pace
        while seconds > 0 and (self._parts or self._find_parts()):
            link, start, stop = self._parts[0]
            start = self._share if link is self._link else start
            if (needed := (stop - start) * link.seconds) > seconds:
                self._share = start + seconds / link.seconds
            else:
                self._share = stop
                del self._parts[0]
            seconds -= needed
            self._place_on(link)
        if seconds > 0 and self._link is None and self._waypoint in self._table.rides_up:
            self._wait_on_lift(seconds)

    def _wait_on_lift(self, seconds: float) -> None:
        """Counts the time on a lift, and starts the ride up after a delay.

        Pogamut stands on a lift until it has risen, and only then runs to the exit.
        """
        self._waited += seconds
        if self._waited >= _LIFT_DELAY_SECONDS:
            self._link, self._share = self._table.rides_up[self._waypoint], 0.0
            self._parts = [_Part(self._link, 0.0, 1.0)]

    def _place_on(self, link: WalkerLink) -> None:
        start, end = link.start_position, link.end_position
        x, y, z, share = end[0] - start[0], end[1] - start[1], end[2] - start[2], self._share
        self._link, self._waited = link, 0.0
        self.position = (start[0] + x * share, start[1] + y * share, start[2] + z * share)
        if seconds := link.seconds / self.pace:
            # As in the game, a pawn on a slope has no vertical speed. Bots read any as a fall.
            self.velocity = (x / seconds, y / seconds, 0.0 if link.on_foot else z / seconds)
        if self._share < 1:
            return
        self._link, self._waypoint, self.position = None, link.end, end
        if link.kind is not LinkKind.TELEPORT and link.end in self._table.carrying_off:
            self._parts = [_Part(self._table.carrying_off[link.end], 0.0, 1.0)]
            del self._targets[:1]

    def _find_parts(self) -> bool:
        while self._targets:
            target = self._targets[0]
            if self._link and self._link.end_position == target:
                self._parts = [_Part(self._link, self._share, 1.0)]
                return True
            if self._link is None:  # The usual case: at a waypoint, and sent to a neighbour.
                for link in self._table.leaving[self._waypoint]:
                    if link.end_position == target:
                        self._parts = [_Part(link, 0.0, 1.0)]
                        return True
            if parts := self._leap_through(target):
                self._parts = parts
                del self._targets[0]
                return True
            best = (round(math.dist(self.position, target)), 0.0)
            for parts in self._choices(target) if best[0] else ():
                link, _, stop = parts[-1]
                gap = round(
                    math.dist(between(link.start_position, link.end_position, stop), target)
                )
                if gap <= best[0] and (rank := (gap, sum(part.seconds for part in parts))) < best:
                    best, self._parts = rank, parts
            if self._parts:
                return True
            del self._targets[0]
        return False

    def _leap_through(self, target: Vector) -> list[_Part]:
        """Returns the way across the whole jump or drop on which `target` lies, or nothing."""
        for waypoint, parts in self._ends():
            for link in self._table.leaving[waypoint]:
                if _is_partway_along_leap(target, link):
                    return [*parts, _Part(link, 0.0, 1.0)]
        return []

    def _ends(self) -> list[tuple[int, list[_Part]]]:
        """Returns the pawn's waypoint, or the ends of its link, with the way to each."""
        if self._link is None:
            return [(self._waypoint, [])]
        onward = [_Part(self._link, self._share, 1.0)]
        if self._link.way_back >= 0:
            onward.append(_Part(self._table.all[self._link.way_back], 1 - self._share, 1.0))
        return [(part.link.end, [part]) for part in onward]

    def _choices(self, target: Vector) -> Iterator[list[_Part]]:
        ends = self._ends()
        for _, parts in ends:
            yield from ([_part_toward(part.link, part.start, target)] for part in parts)
        if (not self._link or self._link.on_foot) and (across := self._step_across(target)):
            yield [_Part(across, 0.0, 1.0)]
        for waypoint, parts in ends:
            for link in self._table.leaving[waypoint]:
                yield [*parts, _part_toward(link, 0.0, target)]

    def _step_across(self, target: Vector) -> WalkerLink | None:
        """Returns the rest of a link to `target` that passes where the pawn stands, or None.

        Links that run close together share their ground, so a pawn may change between them.
        """
        for link in self._table.arriving.get(_rounded(target), ()):
            start, end = link.start_position, link.end_position
            share = share_along(start, end, self.position)
            if math.dist(self.position, between(start, end, share)) < _SAME_GROUND:
                samples = link.samples[int(share * (len(link.samples) - 1)) :]
                seconds = math.dist(self.position, end) / RUN_SPEED + 1e-3
                return link._replace(
                    start_position=self.position, seconds=seconds, way_back=-1, samples=samples
                )
        return None


def _is_partway_along_leap(point: Vector, link: WalkerLink) -> bool:
    if link.kind not in (LinkKind.JUMP, LinkKind.DROP):
        return False
    start, end = link.start_position, link.end_position
    before, after = flat_distance(start, point), flat_distance(point, end)
    return min(before, after) > 1 and before + after - flat_distance(start, end) < _ON_THE_WAY


def _rise(link: WalkerLink) -> float:
    return link.end_position[2] - link.start_position[2]


def _rounded(position: Vector) -> Vector:
    return round(position[0]), round(position[1]), round(position[2])


def _part_toward(link: WalkerLink, start: float, target: Vector) -> _Part:
    if not link.on_foot or math.dist(link.end_position, target) < 1:
        return _Part(link, start, 1.0)
    return _Part(
        link, start, max(start, share_along(link.start_position, link.end_position, target))
    )
