"""Probes the floor under a link with the server's rays, for a planner that has no geometry."""

from collections import deque
from dataclasses import dataclass, field

from defilade.bridge.gamebots.commands import Command, Trace
from defilade.bridge.gamebots.messages import TraceResult
from defilade.planner.maps.graph import Hop
from defilade.planner.maps.links.hops import Sounding, Surface, find_hops, guess_hops, soundings
from defilade.ut2004.game import BODY_HALF_HEIGHT, STEP_HEIGHT, Vector

# A server reads about 1 KB a tick from a socket, and later commands queue behind a flood.
_MOST_IN_FLIGHT = 12
_PATIENCE_SECONDS = 1.5
_MOST_BLANKS = 3

Ends = tuple[Vector, Vector]


@dataclass
class _Job:
    ends: Ends
    unanswered: int
    surfaces: list[Surface] = field(default_factory=list)


class FloorProbe:
    """Probes each link once. If the server's rays show nothing, the hops are guessed."""

    def __init__(self, outbox: list[Command]) -> None:
        self._outbox = outbox
        self._hops: dict[Ends, tuple[Hop, ...] | None] = {}
        self._unsent: deque[tuple[_Job, Sounding]] = deque()
        self._in_flight: dict[str, tuple[_Job, Sounding]] = {}
        self._rays_sent = 0
        self._time = self._heard_at = 0.0
        self._blanks_in_a_row = 0

    def hops_between(self, start: Vector, end: Vector) -> tuple[Hop, ...] | None:
        """Returns the link's hops, or None while the server is still being asked."""
        if (known := self._hops.get((start, end))) is not None:
            return known
        if self._blanks_in_a_row >= _MOST_BLANKS:
            return guess_hops(start, end)
        if (start, end) not in self._hops:
            self._hops[start, end] = None
            rays = soundings(start, end)
            job = _Job((start, end), len(rays))
            self._unsent += ((job, ray) for ray in rays)
            self._send()
        return None

    def on_batch(self, time: float) -> None:
        self._time = time
        if not self._in_flight:
            self._heard_at = time
        elif time > self._heard_at + _PATIENCE_SECONDS:
            self._blanks_in_a_row = _MOST_BLANKS

    def on_result(self, result: TraceResult) -> None:
        if result.id not in self._in_flight:
            return
        job, ray = self._in_flight.pop(result.id)
        self._heard_at = self._time
        if result.blocked:
            job.surfaces.append(Surface(ray.column, result.hit_location[2], result.hit_normal[2]))
        job.unanswered -= 1
        if not job.unanswered:
            self._finish(job)
        self._send()

    def _send(self) -> None:
        while self._unsent and len(self._in_flight) < _MOST_IN_FLIGHT:
            job, ray = self._unsent.popleft()
            self._rays_sent += 1
            self._in_flight[str(self._rays_sent)] = (job, ray)
            self._outbox.append(Trace(str(self._rays_sent), ray.top, ray.bottom))

    def _finish(self, job: _Job) -> None:
        shows_a_floor = any(
            abs(surface.height + BODY_HALF_HEIGHT - waypoint[2]) < STEP_HEIGHT
            for surface in job.surfaces
            for waypoint in job.ends
        )
        self._blanks_in_a_row = 0 if shows_a_floor else self._blanks_in_a_row + 1
        hops = find_hops(*job.ends, job.surfaces)
        self._hops[job.ends] = guess_hops(*job.ends) if hops is None else hops
