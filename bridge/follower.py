"""Turns a route into movement commands, with one handler for each kind of link.

The server runs a bot straight to one point and then to a second. The follower always gives it the
next two waypoints, so it never halts at one and never cuts a corner.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from bridge.gamebots.commands import Jump
from bridge.perception import Perception
from planner.game import (
    DOUBLE_JUMP_DELAY,
    JUMP_SPEED,
    RUN_SPEED,
    SECOND_JUMP_SPEED,
    Vector,
    between,
    flat_distance,
    jump_seconds,
    share_along,
)
from planner.maps.graph import LinkKind
from planner.route import Route, Step

_ON_FOOT = (LinkKind.WALK, LinkKind.DOOR)
_REACHED, _SAME_FLOOR, _ON_THE_LINE = 32.0, 75.0, 20.0
_AN_UPDATES_RUN = 14.0
_CLEAR_RUN = 80.0
_SINGLE_JUMP = Jump(False)
_DOUBLE_JUMP = Jump(True, DOUBLE_JUMP_DELAY, JUMP_SPEED + SECOND_JUMP_SPEED)
_BLOCKED_SPEED, _BLOCKED_UPDATES = 120.0, 4
_PROGRESS = 20.0
_PATIENCE_SECONDS, _LIFT_PATIENCE_SECONDS = 2.0, 10.0
_AT_LIFT_STOP, _LIFT_NEWS_SECONDS = 50.0, 0.6
_SHAFT = 100.0
_LAUNCHED, _TELEPORTED = 150.0, 250.0


class Steering(NamedTuple):
    """Where to run, and then on to. With no `first`, stand still."""

    first: Vector | None
    second: Vector | None = None
    jump: Jump | None = None


class Follower:
    _nearest: float

    def __init__(self, route: Route, senses: Perception) -> None:
        self.route = route
        self.next = 0
        self._senses = senses
        self._begin_step()
        self.advance()

    @property
    def has_arrived(self) -> bool:
        return self.next == len(self.route.steps)

    @property
    def can_change_route(self) -> bool:
        """A jump, a drop or a ride is finished first."""
        return self.has_arrived or self.route.steps[self.next].move in _ON_FOOT

    @property
    def is_stuck(self) -> bool:
        if self.has_arrived:
            return False
        is_lift = self.route.steps[self.next].move is LinkKind.LIFT
        patience = _LIFT_PATIENCE_SECONDS if is_lift else _PATIENCE_SECONDS
        return self._senses.time > self._progressed_at + patience

    @property
    def link(self) -> tuple[str, str] | None:
        """The one being followed. None on the way onto the graph."""
        return (
            (self.route.waypoints[self.next - 1], self.route.waypoints[self.next])
            if self.next
            else None
        )

    @property
    def is_cruising(self) -> bool:
        """Running freely toward a far waypoint, with nothing to decide before the next batch."""
        (x, y, _), (vx, vy, _) = self._senses.position, self._senses.velocity
        step = self.route.steps[min(self.next, len(self.route.steps) - 1)]
        x, y = step.position[0] - x, step.position[1] - y
        return step.move is LinkKind.WALK and x * vx + y * vy > _CLEAR_RUN * RUN_SPEED

    def advance(self) -> bool:
        """Whether the bot has passed a waypoint."""
        was, steps = self.next, self.route.steps
        while self.next < len(steps) and self._has_passed(steps[self.next]):
            self.next += 1
            self._begin_step()
        return self.next > was

    def excuse_delay(self) -> None:
        self._progressed_at = self._senses.time

    def steer(self) -> Steering:
        step = self.route.steps[self.next]
        if (gap := math.dist(self._senses.position, step.position)) < self._nearest - _PROGRESS:
            self._nearest, self._progressed_at = gap, self._senses.time
        return _HANDLERS[step.move](self, step)

    def _begin_step(self) -> None:
        self._nearest, self._progressed_at = math.inf, self._senses.time
        self._slow_updates = self._jumps = 0
        self._has_lifted_off = False

    def _has_passed(self, step: Step) -> bool:
        here, there = self._senses.position, step.position
        gap, rise = flat_distance(here, there), there[2] - here[2]
        if gap < _REACHED and (
            abs(rise) < _SAME_FLOOR
            or (step.hints.wait_for_lift and rise < 0 and self._is_on_lift(self.next))
        ):
            return True
        if step.hints.wait_for_lift and gap < _SHAFT and self._senses.velocity[2] < -JUMP_SPEED:
            return True  # Landing calls the lift, so make for the door while still falling.
        if self.next + 1 == len(self.route.steps) or (
            gap > RUN_SPEED and self.route.steps[self.next + 1].move in _ON_FOOT
        ):
            return False
        later = self.route.steps[self.next + 1]
        if later.move is LinkKind.TELEPORT:
            return math.dist(here, later.position) < min(_TELEPORTED, gap)
        if later.move is LinkKind.PAD:
            return gap < _TELEPORTED and self._senses.velocity[2] > JUMP_SPEED + _LAUNCHED
        # Between two looks the server has moved on to the second point.
        share, (vx, vy, _) = share_along(there, later.position, here), self._senses.velocity
        is_leaving = vx * (here[0] - there[0]) + vy * (here[1] - there[1]) > 0
        is_on_next = (
            share > 0 and math.dist(here, between(there, later.position, share)) < _ON_THE_LINE
        )
        return is_on_next and (is_leaving or not (vx or vy or step.hints.pickup))

    def _run(self, step: Step, jump: Jump | None = None) -> Steering:
        """Past a teleporter, the second point is the waypoint after its exit."""
        later = self.route.steps[self.next + 1 : self.next + 3]
        if later and later[0].move is LinkKind.TELEPORT:
            later = later[1:] or later
        must_stop = not later or later[0].move is LinkKind.LIFT
        return Steering(step.position, None if must_stop else later[0].position, jump)

    def _walk(self, step: Step) -> Steering:
        return self._run(step, self._jump_if_blocked())

    def _jump(self, step: Step) -> Steering:
        """At the hinted spot, or with none, as soon as the jump would carry to the far end."""
        here, (vx, vy, vz), hints = self._senses.position, self._senses.velocity, step.hints
        if not hints.jump or self._has_lifted_off or vz:
            return self._walk(step)
        gap, rise = flat_distance(here, step.position), step.position[2] - here[2]
        toward = vx * (step.position[0] - here[0]) + vy * (step.position[1] - here[1])
        is_at_speed = toward / max(gap, 1) > 0.85 * RUN_SPEED
        if hints.take_off:
            past = flat_distance(hints.take_off, step.position) - gap
            self._has_lifted_off = past > (-_AN_UPDATES_RUN if is_at_speed else _AN_UPDATES_RUN / 2)
        else:
            reach = 0.9 * RUN_SPEED * jump_seconds(rise, is_double=hints.double_jump)
            self._has_lifted_off = gap < reach and (is_at_speed or gap < _BLOCKED_SPEED)
        if not self._has_lifted_off:
            return self._walk(step)
        return self._run(step, _DOUBLE_JUMP if hints.double_jump else _SINGLE_JUMP)

    def _lift(self, step: Step) -> Steering:
        here = self._senses.position
        if step.hints.wait_for_lift:
            # Wait clear of the shaft while the lift is overhead, and do not drop onto a moving one.
            lift = self._lift_position(self.next)
            is_level = lift is None or abs(lift[2] - here[2]) < _AT_LIFT_STOP
            rests_below = (
                lift is not None and lift[2] < here[2] and abs(lift[2] - step.position[2]) < 5
            )
            if not (is_level or rests_below or self._has_lifted_off):
                return Steering(None)
            self._has_lifted_off = True
            return Steering(step.position)
        is_riding = step.position[2] - here[2] > _AT_LIFT_STOP and self._is_on_lift(self.next - 1)
        return Steering(None) if is_riding else self._run(step)

    def _lift_position(self, index: int) -> Vector | None:
        seen = self._senses.lifts.get(self.route.waypoints[index]) if index >= 0 else None
        return seen[0] if seen and self._senses.time - seen[1] < _LIFT_NEWS_SECONDS else None

    def _is_on_lift(self, index: int) -> bool:
        lift, here = self._lift_position(index), self._senses.position
        return lift is not None and flat_distance(lift, here) < 100 and abs(lift[2] - here[2]) < 200

    def _jump_if_blocked(self) -> Jump | None:
        """A kerb or a railing gives way to a jump, and a higher one to a double jump."""
        vx, vy, vz = self._senses.velocity
        is_slow = not vz and vx * vx + vy * vy < _BLOCKED_SPEED**2
        self._slow_updates = self._slow_updates + 1 if is_slow else 0
        if self._slow_updates < _BLOCKED_UPDATES:
            return None
        self._slow_updates, self._jumps = 0, self._jumps + 1
        return _SINGLE_JUMP if self._jumps == 1 else _DOUBLE_JUMP


_HANDLERS: dict[LinkKind, Callable[[Follower, Step], Steering]] = {
    LinkKind.WALK: Follower._walk,
    LinkKind.DOOR: Follower._walk,
    LinkKind.DROP: Follower._jump,
    LinkKind.JUMP: Follower._jump,
    LinkKind.LIFT: Follower._lift,
    LinkKind.PAD: Follower._run,
    LinkKind.TELEPORT: Follower._run,
}
