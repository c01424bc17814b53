"""A body that keeps to the links. It needs no geometry."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from defilade.arena.bodies.body import Body
from defilade.planner.maps.graph import LinkKind, WaypointKind
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import RUN_SPEED, Vector, between, flat_distance, share_along

_SAME_GROUND = 150.0
_SAME_STOP = 50.0
_ON_THE_WAY = 1e-3
_LIFT_DELAY_SECONDS = 0.6


class Track(NamedTuple):
    """A link, with what a walker asks of it at every tick."""

    end: int
    start_position: Vector
    end_position: Vector
    seconds: float
    kind: LinkKind
    on_foot: bool
    way_back: int
    samples: list[int]


class Tracks:
    def __init__(self, world: TacticalMap) -> None:
        graph, network = world.graph, world.network
        self.world = world
        self.all = [
            Track(
                link.end,
                *graph.ends_of(link),
                link.seconds,
                link.kind,
                bool(network.on_foot[index]),
                int(network.way_back[index]),
                world.sight.along(index).tolist(),
            )
            for index, link in enumerate(graph.links)
        ]
        first = network.first_link.tolist()
        self.leaving = [self.all[first[w] : first[w + 1]] for w in range(len(graph.waypoints))]
        self.arriving: dict[Vector, list[Track]] = {}
        for track in self.all:
            if track.on_foot:
                self.arriving.setdefault(_rounded(track.end_position), []).append(track)
        self.carrying_off = {
            link.start: track
            for link, track in zip(graph.links, self.all, strict=True)
            if link.kind in (LinkKind.PAD, LinkKind.TELEPORT)
        }
        self.rides_up = {
            center: max(rides, key=_rise)
            for center in graph.of_kind(WaypointKind.LIFT_CENTER)
            if (rides := [track for track in self.leaving[center] if _rise(track) > _SAME_STOP])
        }


class _Leg(NamedTuple):
    track: Track
    start: float
    stop: float

    @property
    def seconds(self) -> float:
        return (self.stop - self.start) * self.track.seconds


class LinkWalker(Body):
    """A body that moves along the map's links.

    It finds no paths: it looks one link past its own, for the spot nearest to its target.
    """

    def __init__(self, tracks: Tracks, position: Vector) -> None:
        self._tracks = tracks
        self._waypoint = tracks.world.locate(position)[1]
        self._track: Track | None = None
        self._share = self._waited = 0.0
        self._targets: list[Vector] = []
        self._legs: list[_Leg] = []
        self.position = tracks.world.graph.waypoints[self._waypoint].position

    @property
    def sight_point(self) -> int:
        if (track := self._track) is None:
            return self._waypoint
        return track.samples[int(self._share * (len(track.samples) - 1) + 0.5)]

    def run_to(self, targets: Sequence[Vector]) -> None:
        """Run to each in turn, then stop dead. A jump, drop or ride is finished first."""
        if track := self._track:
            targets = [target for target in targets if not _is_partway_along_leap(target, track)]
        if not (targets and self._targets and targets[0] == self._targets[0]):
            self._legs = []
            if self._track and not self._track.on_foot:
                self._legs = [_Leg(self._track, self._share, 1.0)]
        self._targets = list(targets)

    def advance(self, seconds: float) -> None:
        self.velocity, seconds = (0.0, 0.0, 0.0), seconds * self.pace
        while seconds > 0 and (self._legs or self._find_legs()):
            track, start, stop = self._legs[0]
            start = self._share if track is self._track else start
            if (needed := (stop - start) * track.seconds) > seconds:
                self._share = start + seconds / track.seconds
            else:
                self._share = stop
                del self._legs[0]
            seconds -= needed
            self._place_on(track)
        if seconds > 0 and self._track is None and self._waypoint in self._tracks.rides_up:
            self._wait_on_lift(seconds)

    def _wait_on_lift(self, seconds: float) -> None:
        """Counts the time on a lift, and starts the ride up after a delay.

        Pogamut stands on a lift until it has risen, and only then runs to the exit.
        """
        self._waited += seconds
        if self._waited >= _LIFT_DELAY_SECONDS:
            self._track, self._share = self._tracks.rides_up[self._waypoint], 0.0
            self._legs = [_Leg(self._track, 0.0, 1.0)]

    def _place_on(self, track: Track) -> None:
        start, end = track.start_position, track.end_position
        x, y, z, share = end[0] - start[0], end[1] - start[1], end[2] - start[2], self._share
        self._track, self._waited = track, 0.0
        self.position = (start[0] + x * share, start[1] + y * share, start[2] + z * share)
        if seconds := track.seconds / self.pace:
            # As in the game, a pawn on a slope has no upward speed: bots take any for a fall.
            self.velocity = (x / seconds, y / seconds, 0.0 if track.on_foot else z / seconds)
        if self._share < 1:
            return
        self._track, self._waypoint, self.position = None, track.end, end
        if track.kind is not LinkKind.TELEPORT and track.end in self._tracks.carrying_off:
            self._legs = [_Leg(self._tracks.carrying_off[track.end], 0.0, 1.0)]
            del self._targets[:1]

    def _find_legs(self) -> bool:
        while self._targets:
            target = self._targets[0]
            if self._track and self._track.end_position == target:
                self._legs = [_Leg(self._track, self._share, 1.0)]
                return True
            if self._track is None:  # The usual case: at a waypoint, and sent to a neighbour.
                for track in self._tracks.leaving[self._waypoint]:
                    if track.end_position == target:
                        self._legs = [_Leg(track, 0.0, 1.0)]
                        return True
            if legs := self._leap_through(target):
                self._legs = legs
                del self._targets[0]
                return True
            best = (round(math.dist(self.position, target)), 0.0)
            for legs in self._choices(target) if best[0] else ():
                track, _, stop = legs[-1]
                gap = round(
                    math.dist(between(track.start_position, track.end_position, stop), target)
                )
                if gap <= best[0] and (rank := (gap, sum(leg.seconds for leg in legs))) < best:
                    best, self._legs = rank, legs
            if self._legs:
                return True
            del self._targets[0]
        return False

    def _leap_through(self, target: Vector) -> list[_Leg]:
        """The way over a jump or drop that has `target` partway along it. It is crossed whole."""
        for waypoint, legs in self._ends():
            for track in self._tracks.leaving[waypoint]:
                if _is_partway_along_leap(target, track):
                    return [*legs, _Leg(track, 0.0, 1.0)]
        return []

    def _ends(self) -> list[tuple[int, list[_Leg]]]:
        """The waypoint that it is at, or those at the ends of its link, with the way to each."""
        if self._track is None:
            return [(self._waypoint, [])]
        onward = [_Leg(self._track, self._share, 1.0)]
        if self._track.way_back >= 0:
            onward.append(_Leg(self._tracks.all[self._track.way_back], 1 - self._share, 1.0))
        return [(leg.track.end, [leg]) for leg in onward]

    def _choices(self, target: Vector) -> Iterator[list[_Leg]]:
        ends = self._ends()
        for _, legs in ends:
            yield from ([_leg_toward(leg.track, leg.start, target)] for leg in legs)
        if (not self._track or self._track.on_foot) and (across := self._step_across(target)):
            yield [_Leg(across, 0.0, 1.0)]
        for waypoint, legs in ends:
            for track in self._tracks.leaving[waypoint]:
                yield [*legs, _leg_toward(track, 0.0, target)]

    def _step_across(self, target: Vector) -> Track | None:
        """The rest of a link to `target` that passes where the pawn stands, or None.

        Links that run close together share their ground, so a pawn may change between them.
        """
        for track in self._tracks.arriving.get(_rounded(target), ()):
            start, end = track.start_position, track.end_position
            share = share_along(start, end, self.position)
            if math.dist(self.position, between(start, end, share)) < _SAME_GROUND:
                samples = track.samples[int(share * (len(track.samples) - 1)) :]
                seconds = math.dist(self.position, end) / RUN_SPEED + 1e-3
                return track._replace(
                    start_position=self.position, seconds=seconds, way_back=-1, samples=samples
                )
        return None


def _is_partway_along_leap(point: Vector, track: Track) -> bool:
    if track.kind not in (LinkKind.JUMP, LinkKind.DROP):
        return False
    start, end = track.start_position, track.end_position
    before, after = flat_distance(start, point), flat_distance(point, end)
    return min(before, after) > 1 and before + after - flat_distance(start, end) < _ON_THE_WAY


def _rise(track: Track) -> float:
    return track.end_position[2] - track.start_position[2]


def _rounded(position: Vector) -> Vector:
    return round(position[0]), round(position[1]), round(position[2])


def _leg_toward(track: Track, start: float, target: Vector) -> _Leg:
    if not track.on_foot or math.dist(track.end_position, target) < 1:
        return _Leg(track, start, 1.0)
    return _Leg(
        track, start, max(start, share_along(track.start_position, track.end_position, target))
    )
