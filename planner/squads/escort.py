"""Where a bot should run to stay with a team-mate.

All bots run at one speed, so a bot that chases its leader never catches up. An escort aims at the
leader's own way instead: at the first waypoint that it can reach about as soon as the leader does.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Doubles, Indices
from defilade.base.errors import DefiladeError
from defilade.planner.calls import Call
from defilade.planner.engine import Engine
from defilade.planner.maps.graph import WaypointKind
from defilade.planner.maps.path import NO_PATH, Path
from defilade.planner.maps.places import Place, checked_position
from defilade.planner.pipeline import find_route
from defilade.planner.places.finder import QUICKEST
from defilade.planner.places.staying import has_footing
from defilade.planner.request.arguments import plain_places
from defilade.planner.request.writer import time_of
from defilade.planner.squads.members import SILENT_SECONDS, Members
from defilade.planner.state import BotState, Leader
from defilade.ut2004.game import RUN_SPEED, Vector
from defilade.ut2004.vectors import moved, nearest_on_segment

_BEHIND_SECONDS, _AHEAD_SECONDS = 0.4, 0.7
_IN_STEP_SECONDS = 0.5  # An escort that is no later than this keeps to the leader's own way.
_ON_THE_WAY = 70.0  # An escort this near the leader's way would block the leader.
_LOOK_AHEAD_SECONDS = 4.0  # A far goal lets the escort cut corners, and so make up lost time.
_TRAILING_SECONDS = 0.8  # A nearer goal would be reached between two requests, and stop the bot.
_ON_THE_WAY_SECONDS, _DUE_SECONDS = 0.6, 3.0
"""An escort is in the way at a waypoint that it is this near, if the leader is due this soon."""
_AS_GOOD_SECONDS = 0.3
_GUESS_SECONDS = 2.0  # A leader whose route is unknown is taken to run on for this long.
_ELBOW_ROOM, _BESIDE = 120.0, 450.0  # An escort stands between these distances from its leader.
_NEAR_ENOUGH = 300.0
_STAND_SECONDS = 1.0


class Rendezvous(NamedTuple):
    goal: Place
    earliest: float = 0.0
    """The escort should not be at the goal in fewer seconds than this."""


class _Way(NamedTuple):
    """The leader's waypoints to come, the seconds until each, and where it is and will stop."""

    waypoints: Indices
    seconds: Doubles
    start: Vector
    end: Vector
    is_guessed: bool = False
    """Whether it is only a guess from the velocity of a leader in sight."""


class Escort:
    def __init__(self, engine: Engine, members: Members) -> None:
        self._engine, self._world, self._members = engine, engine.world, members
        self._has_footing = has_footing(engine.world)
        self._is_lift = np.isin(engine.world.waypoint_kinds, [WaypointKind.LIFT_CENTER])

    def rendezvous(self, call: Call, leader: Leader) -> Rendezvous | None:
        """Returns where to go, or None if nothing is known of the leader."""
        if leader.id == call.bot:
            raise DefiladeError("bad_value", "A bot cannot follow itself.")
        if call.state.team is None and leader.position is None:
            raise DefiladeError("bad_value", "To follow a team-mate by name, give a `team`.")
        here = self._world.position_of(call.state.position)
        if (way := self._way_of(call, leader)) is None:
            return None
        seconds = self._seconds_from(here)
        if (index := self._meeting(way, seconds[way.waypoints])) is None:
            return self._beside_the_end(way, here, seconds, call.state)
        # The escort stays behind, unless it is on the leader's way already and would block it.
        # Before a lift it always stays behind, or the leader would have to wait for the lift.
        has_lift = self._is_lift[way.waypoints[: index + 3]].any()
        runs_ahead = not (has_lift or way.is_guessed) and self._is_on(way, here)
        lag = -_AHEAD_SECONDS if runs_ahead else _BEHIND_SECONDS
        return Rendezvous(
            self._world.waypoint_ids[way.waypoints[index]], float(way.seconds[index]) + lag
        )

    def _is_on(self, way: _Way, position: Vector) -> bool:
        points = [way.start, *self._world.positions[way.waypoints].tolist()]
        return any(
            math.dist(position, nearest_on_segment(a, b, position)) < _ON_THE_WAY
            for a, b in pairwise(points)
        )

    def _meeting(self, way: _Way, own: Doubles) -> int | None:
        """Returns the index on the way to run to, or None if the two meet only at its end."""
        if way.is_guessed:
            is_ahead = (own >= _TRAILING_SECONDS) & (way.seconds >= _BEHIND_SECONDS)
            choices = np.flatnonzero(is_ahead & np.isfinite(own) & self._has_footing[way.waypoints])
            return int(choices[0]) if len(choices) else None
        lags, order = own - way.seconds, np.arange(len(own))
        is_open = self._has_footing[way.waypoints] & (own >= _LOOK_AHEAD_SECONDS)
        # An escort just ahead of its leader runs on. Running back, it would block the leader.
        is_underfoot = (own < _ON_THE_WAY_SECONDS) & (way.seconds < _DUE_SECONDS)
        is_open &= order > order[is_underfoot].max(initial=-1)
        is_open &= lags <= max(_IN_STEP_SECONDS, lags.min(initial=np.inf) + _AS_GOOD_SECONDS)
        choices = np.flatnonzero((is_open & np.isfinite(own))[:-1])
        return int(choices[0]) if len(choices) else None

    def _beside_the_end(
        self, way: _Way, here: Vector, seconds: Doubles, state: BotState
    ) -> Rendezvous:
        """Returns a waypoint in sight of where the leader stops, and out of its way."""
        world = self._world
        point, end = world.locate(way.end)
        gaps = np.linalg.norm(world.positions - way.end, axis=1)
        fits = self._has_footing & (gaps > _ELBOW_ROOM) & (gaps < _BESIDE) & np.isfinite(seconds)
        fits &= world.sight.seen_from(point)[: len(gaps)]
        fits &= world.travel_table[:, end] < 2 * _BESIDE / RUN_SPEED
        fits[way.waypoints] = False
        for mate in map(world.position_of, plain_places(state.teammates, "`teammates`")):
            to_mate = np.linalg.norm(world.positions - mate, axis=1)
            fits &= to_mate >= np.minimum(seconds * RUN_SPEED, _ELBOW_ROOM)
        if fits.any():
            # The leader may set off again in any direction, so nearness to it counts most.
            drawbacks = np.where(fits, gaps / RUN_SPEED + seconds / 4, np.inf)
            return Rendezvous(world.waypoint_ids[int(drawbacks.argmin())])
        # No waypoint fits. The escort heads for the leader, and stands once it is near.
        is_near = math.dist(here, way.end) < _NEAR_ENOUGH and world.can_see(here, way.end)
        stay = _NEAR_ENOUGH / RUN_SPEED + _STAND_SECONDS if is_near else 0.0
        return Rendezvous(way.end, float(way.seconds.max(initial=0.0)) + stay)

    def _seconds_from(self, position: Vector) -> Doubles:
        """Returns the time to each waypoint. The table alone would jump as the nearest changes."""
        world = self._world
        nearest = world.locate(position)[1]
        straight = np.linalg.norm(world.positions - position, axis=1) / RUN_SPEED
        from_nearest = np.linalg.norm(world.positions - world.positions[nearest], axis=1)
        return np.asarray(world.travel_table[nearest] + straight - from_nearest / RUN_SPEED)

    def _way_of(self, call: Call, leader: Leader) -> _Way | None:
        memory = self._engine.roster.teammate((call.match, leader.id), call.state.team)
        position = None if leader.position is None else self._world.position_of(leader.position)
        if memory:
            age, told = time_of(call) - memory.summary.time, memory.summary
            reported = float(told.x), float(told.y), float(told.z)
            if abs(age) <= SILENT_SECONDS and memory.route.summary.status != NO_PATH:
                member = self._members.find((call.match, leader.id))
                is_waiting = member and member.is_on_its_way(time_of(call)) and member.delay > 1
                steps = member.wait_at if member and is_waiting else None
                return self._way_along(memory.route, reported, age, steps)
            position = position or reported
        if position is None:
            return None
        goal = self._where_it_runs(position, leader) if leader.goal is None else leader.goal
        if goal is not None:
            self._engine.run(find_route.run, Call(BotState(position), [goal]), QUICKEST)
            if (path := self._engine.work.search.best).summary.status != NO_PATH:
                age = 0.0 if leader.time is None else max(time_of(call) - leader.time, 0.0)
                way = self._way_along(path, position, age)
                return way._replace(is_guessed=leader.goal is None and age < _GUESS_SECONDS)
        return _standing_at(position)

    def _where_it_runs(self, position: Vector, leader: Leader) -> str | None:
        """Returns the waypoint that the leader is running at, or None if it stands."""
        x, y, _ = checked_position((0, 0, 0) if leader.velocity is None else leader.velocity)
        if not (x or y):
            return None
        world = self._world
        gaps = np.linalg.norm(
            world.positions - moved(position, (x, y, 0.0), _GUESS_SECONDS), axis=1
        )
        is_near = world.seconds_from(position) < 2 * _GUESS_SECONDS
        return world.waypoint_ids[int(np.where(is_near, gaps, np.inf).argmin())]

    def _way_along(self, path: Path, start: Vector, age: float, steps: int | None = None) -> _Way:
        """Returns what is left of a path that began at `start`, `age` seconds ago.

        A leader that will wait for its squad goes no farther than `steps` for now.
        """
        if steps == 0:
            return _standing_at(start)
        network, summary = self._world.network, path.summary
        links = path.links[summary.links_begun : summary.link_count]
        waypoints = np.append(summary.first, network.end[links])
        seconds = np.append(0.0, np.cumsum(network.seconds[links]))
        seconds += summary.seconds - summary.ending_seconds - seconds[-1] - age
        waypoints, seconds = waypoints[:steps], seconds[:steps]
        passed = min(int(np.searchsorted(seconds, 0.0)), len(seconds) - 1)
        positions = [start, *(self._world.graph.waypoints[each].position for each in waypoints)]
        return _Way(waypoints[passed:], seconds[passed:], positions[passed], positions[-1])


def _standing_at(position: Vector) -> _Way:
    return _Way(np.zeros(0, np.int32), np.zeros(0), position, position)
