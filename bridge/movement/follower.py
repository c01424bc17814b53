"""Keeps a bot's place on its route, and steers it with one handler for each kind of link."""

import math
from collections.abc import Callable

from msgspec.structs import replace

from defilade.bridge.gamebots.commands import Jump
from defilade.bridge.movement import riding
from defilade.bridge.movement.body_sense import BodySense
from defilade.bridge.movement.controls import Steering, jump_command
from defilade.bridge.movement.floor_probe import FloorProbe
from defilade.bridge.movement.hopping import Hopping
from defilade.bridge.movement.latency import Latency
from defilade.bridge.movement.passing import Passing
from defilade.planner.maps.graph import Graph, Hop, LinkKind, WaypointKind
from defilade.planner.maps.links.triggers import TOUCH_RADIUS
from defilade.planner.route import Route, Step, ready_directions
from defilade.ut2004.game import JUMP_SPEED, RUN_SPEED, Vector, between, flat_distance, share_along
from defilade.ut2004.jumps import DOUBLE_JUMP, SINGLE_JUMP

_ON_FOOT = (LinkKind.WALK, LinkKind.DOOR)
_THROUGH_THE_AIR = (LinkKind.JUMP, LinkKind.DROP)
_REACHED, _SAME_FLOOR, _ON_THE_LINE = 32.0, 75.0, 35.0
_OTHER_FLOOR = 160.0  # More than a double jump can make up.
_ABOUT_TO_LAND = 15.0
_TOO_LOW = 45.0
_CLEAR_RUN = 80.0
_BLOCKED_SPEED, _BLOCKED_SECONDS = 120.0, 0.15
_GIVING_WAY_SECONDS = 0.5
_PROGRESS = 20.0
_PATIENCE_SECONDS, _LIFT_PATIENCE_SECONDS = 2.0, 7.0
_SHAFT = 100.0
_TOUCHES_PAD = TOUCH_RADIUS - 15.0
_LAUNCHED_SPEED = JUMP_SPEED + 150.0
_CARRIED_OFF = 250.0
_CLEAR_OF_TELEPORTER, _STEP_OFF = TOUCH_RADIUS + 20.0, 2 * TOUCH_RADIUS
_STEPS_PROBED = 3


class Follower:
    _nearest: float
    _hopping: Hopping | None

    def __init__(
        self, route: Route, senses: BodySense, latency: Latency, probe: FloorProbe, passing: Passing
    ) -> None:
        self.route = _boarding_first(route, senses.graph)
        self._steps = self.route.steps
        self.next = 0
        """The index of the step that is under way."""
        self._senses = senses
        self._latency = latency
        self._probe = probe
        self._passing = passing
        self._set_out_from = senses.position
        self._begin_step()
        self.advance()

    @property
    def has_arrived(self) -> bool:
        return self.next == len(self._steps)

    @property
    def can_change_route(self) -> bool:
        """Whether the route may change now. A jump, a drop, a ride or a fall is finished first."""
        if self.has_arrived:
            return True
        return self._step.move in _ON_FOOT and not self._senses.velocity[2]

    @property
    def is_thrown_by_pad(self) -> bool:
        is_airborne = self._senses.velocity[2] != 0
        return is_airborne and not self.has_arrived and self._step.move is LinkKind.PAD

    @property
    def is_stuck(self) -> bool:
        if self.has_arrived:
            return False
        if self.is_off_course or self.has_missed_lift:
            return True
        is_lift = self._step.move is LinkKind.LIFT
        patience = _LIFT_PATIENCE_SECONDS if is_lift else _PATIENCE_SECONDS
        return self._senses.time > self._progressed_at + patience + self._latency.command_seconds

    @property
    def has_missed_lift(self) -> bool:
        """Whether the lift that the bot thought it had boarded has gone up without it."""
        step, senses = self._step, self._senses
        is_riding = step.move is LinkKind.LIFT and not step.hints.wait_for_lift and self.next > 0
        is_far_below = step.position[2] - senses.position[2] > _OTHER_FLOOR
        return (
            is_riding
            and is_far_below
            and riding.is_overhead(senses, self.route.waypoints[self.next - 1])
        )

    @property
    def is_off_course(self) -> bool:
        """Whether the bot has fallen short or off, or stands right under or over its waypoint."""
        if self._hopping and self._hopping.has_fallen:
            return True
        here, step = self._senses.position, self._step
        there = step.position
        if step.move is LinkKind.LIFT or self.is_past_the_waypoints:
            return False
        if step.move in _ON_FOOT and self._has_been_falling and not self._senses.velocity[2]:
            lower_end = min(there[2], self._start_of(self.next)[2])
            return here[2] < lower_end - _OTHER_FLOOR
        is_apart = flat_distance(here, there) < _REACHED and abs(there[2] - here[2]) > _OTHER_FLOOR
        return is_apart and not any(self._senses.velocity)

    @property
    def link(self) -> tuple[str, str] | None:
        """The link that is being followed, or None on the way onto the graph."""
        if not 0 < self.next < len(self.route.waypoints):
            return None
        return self.route.waypoints[self.next - 1], self.route.waypoints[self.next]

    @property
    def is_past_the_waypoints(self) -> bool:
        """Whether the bot is between the route's last waypoint and a goal that is a position."""
        return self.next >= len(self.route.waypoints)

    @property
    def is_cruising(self) -> bool:
        """Whether the bot runs freely toward a far waypoint, with nothing to decide yet."""
        (x, y, _), (vx, vy, _) = self._senses.position, self._senses.velocity
        step = self._steps[min(self.next, len(self._steps) - 1)]
        x, y = step.position[0] - x, step.position[1] - y
        clear_run = _CLEAR_RUN + RUN_SPEED * self._latency.command_seconds
        return step.move is LinkKind.WALK and x * vx + y * vy > clear_run * RUN_SPEED

    @property
    def _step(self) -> Step:
        return self._steps[self.next]

    def advance(self) -> None:
        """Moves on past the waypoints that the bot has passed."""
        steps = self._steps
        while self.next < len(steps) and self._has_passed(steps[self.next]):
            self.skip_step()

    def skip_step(self) -> None:
        self.next += 1
        self._begin_step()

    def excuse_delay(self) -> None:
        self._progressed_at = self._senses.time

    def steer(self) -> Steering:
        step = self._step
        if (gap := math.dist(self._senses.position, step.position)) < self._nearest - _PROGRESS:
            self._nearest, self._progressed_at = gap, self._senses.time
        self._has_been_falling |= self._senses.velocity[2] < -JUMP_SPEED
        return _HANDLERS[step.move](self, step)

    def _begin_step(self) -> None:
        self._nearest, self._progressed_at = math.inf, self._senses.time
        self._slow_seconds = 0.0
        self._jumps = 0
        self._hopping = None
        self._is_under_way = self._has_been_falling = False
        for index in range(self.next, min(self.next + _STEPS_PROBED, len(self._steps))):
            self._hops_of(index)  # Asked for early, so that the bot need not wait for them.

    def _hops_of(self, index: int) -> tuple[Hop, ...] | None:
        """Returns the jumps that a step needs, or None until they are known."""
        step = self._steps[index]
        if step.move not in _THROUGH_THE_AIR:
            return ()
        if step.hints.hops is not None:
            return step.hints.hops
        return self._probe.hops_between(self._start_of(index), step.position)

    def _has_passed(self, step: Step) -> bool:
        here, there = self._senses.position, step.position
        gap = flat_distance(here, there)
        is_airborne = self._senses.velocity[2] != 0
        is_level = abs(there[2] - here[2]) < (_ABOUT_TO_LAND if is_airborne else _SAME_FLOOR)
        if self.is_past_the_waypoints:  # The spot may be in the air, or on the floor itself.
            is_level = not is_airborne
        if step.hints.wait_for_lift:
            is_level = is_level or riding.is_aboard(self._senses, self.route.waypoints[self.next])
            if gap < _SHAFT and self._senses.velocity[2] < -JUMP_SPEED:
                return True  # Landing calls the lift, so make for the door while still falling.
        if self._hopping and self._hopping.is_under_way and here[2] < there[2] - _TOO_LOW:
            return False
        if is_level and (gap < _REACHED or self._passing.is_kept_from(there)):
            return True
        if self.next + 1 == len(self._steps):
            return False
        later = self._steps[self.next + 1]
        if later.move is LinkKind.TELEPORT:
            return math.dist(here, later.position) < min(_CARRIED_OFF, gap)
        if later.move is LinkKind.PAD:
            is_launched = gap < _CARRIED_OFF and self._senses.velocity[2] > _LAUNCHED_SPEED
            return is_launched or (is_level and self._gap_when_obeyed(there) < _TOUCHES_PAD)
        if is_level and not step.hints.pickup and self._gap_when_obeyed(there) < _REACHED:
            return True
        return later.move is not LinkKind.LIFT and self._has_set_out(step, later)

    def _gap_when_obeyed(self, point: Vector) -> float:
        """Returns how far from `point` the bot will be when a command sent now takes effect."""
        here, (vx, vy, vz) = self._senses.position, self._senses.velocity
        gap = max(flat_distance(here, point), 1.0)
        closing_speed = (vx * (point[0] - here[0]) + vy * (point[1] - here[1])) / gap
        return gap if vz else gap - closing_speed * self._latency.command_seconds

    def _has_set_out(self, step: Step, later: Step) -> bool:
        """Returns whether the server has moved the bot onto the next link since the last fix."""
        here, (vx, vy, vz), there = self._senses.position, self._senses.velocity, step.position
        share = share_along(there, (*later.position[:2], there[2]), here)
        on_line = between(there, later.position, share)
        is_level = min(abs(here[2] - there[2]), abs(here[2] - on_line[2])) < _SAME_FLOOR
        if vz and step.move in _THROUGH_THE_AIR:  # It is still on its way down to the waypoint.
            return False
        if not (share > 0 and is_level and flat_distance(here, on_line) < _ON_THE_LINE):
            return False
        is_leaving = vx * (here[0] - there[0]) + vy * (here[1] - there[1]) > 0
        return is_leaving or not (vx or vy or step.hints.pickup)

    def _onward(self) -> Vector | None:
        """Returns the point to run to after this step, or None if the bot must stop there."""
        later = self._steps[self.next + 1 : self.next + 3]
        if not later or later[0].move is LinkKind.LIFT:
            return None
        if later[0].move is LinkKind.TELEPORT:  # The first run ends at the far side of it.
            return later[-1].position
        if (hops := self._hops_of(self.next + 1)) is None:
            return None
        return hops[0].take_off if hops else later[0].position

    def _run(self, step: Step) -> Steering:
        return Steering(step.position, self._onward())

    def _walk(self, step: Step) -> Steering:
        crouches = step.hints.crouch_walk
        jump = None if crouches else self._jump_if_blocked(step)
        if aside := self._passing.step_aside(step.position):
            return Steering(aside, step.position, jump, crouches)
        return Steering(step.position, self._onward(), jump, crouches)

    def _hop(self, step: Step) -> Steering:
        if self._hopping is None:
            if (hops := self._hops_of(self.next)) is None:
                self.excuse_delay()
                return self._wait()
            self._hopping = Hopping(hops, step.position, self._senses, self._latency)
        steering = self._hopping.steer(self._onward())
        if steering and steering.first and not (steering.jump or self._senses.velocity[2]):
            aside = self._passing.step_aside(steering.first)
            return Steering(aside, steering.first) if aside else steering
        return steering or self._walk(step)

    def _ride(self, step: Step) -> Steering:
        """Steers the bot onto or off a lift, or has it wait.

        Once it has begun to board or to leave, it goes on, unless the lift has risen out of reach.
        """
        senses, waypoints = self._senses, self.route.waypoints
        if step.hints.wait_for_lift:
            center = waypoints[self.next]
            # A bot that waits in the door would keep a rider in, and the lift would never leave.
            if back := self._passing.make_way(step.position):
                self._is_under_way = False
                return Steering(back)
            self._is_under_way |= riding.may_board(senses, center, step.position)
            self._is_under_way &= not riding.is_overhead(senses, center)
            if not (self._is_under_way or self.next):
                return Steering(riding.waiting_spot(senses, center) or self._set_out_from)
        else:
            center = waypoints[self.next - 1]
            self._is_under_way |= not riding.must_ride_on(senses, center, step.position)
        return self._run(step) if self._is_under_way else self._wait()

    def _teleport(self, step: Step) -> Steering:
        """A teleporter acts only when first touched, so a bot still in it steps off and back on."""
        here, entrance = self._senses.position, self._start_of(self.next)
        if not self.link or math.dist(here, step.position) < math.dist(here, entrance):
            return self._run(step)
        self._is_under_way |= flat_distance(here, entrance) > _CLEAR_OF_TELEPORTER
        way_off = _way_off(self._senses.graph, self.link[0])
        if way_off and not self._is_under_way:
            return Steering(way_off, entrance)
        return Steering(entrance, self._onward())

    def _wait(self) -> Steering:
        """Returns steering that keeps the bot at the start of the link."""
        return Steering(self._start_of(self.next))

    def _start_of(self, index: int) -> Vector:
        return self._steps[index - 1].position if index else self._set_out_from

    def _jump_if_blocked(self, step: Step) -> Jump | None:
        """Returns a jump if the bot has been blocked a while: a single jump first, then doubles."""
        vx, vy, vz = self._senses.velocity
        is_slow = not vz and vx * vx + vy * vy < _BLOCKED_SPEED**2
        latency = self._latency
        self._slow_seconds = self._slow_seconds + latency.fix_seconds if is_slow else 0.0
        # A bot that has just been sent off stands until it is obeyed and seen again.
        patience = _BLOCKED_SECONDS + latency.command_seconds + latency.fix_seconds
        # Two bots that both jumped would meet again in the air, so the one heading west waits.
        if self._passing.is_in_contact and step.position[:2] < self._senses.position[:2]:
            patience += _GIVING_WAY_SECONDS
        if self._slow_seconds <= patience:
            return None
        self._slow_seconds = 0.0
        self._jumps += 1
        is_high = step.position[2] - self._senses.position[2] > SINGLE_JUMP.height
        is_high |= self._passing.is_in_contact
        return jump_command(DOUBLE_JUMP if is_high or self._jumps > 1 else SINGLE_JUMP)


def _boarding_first(route: Route, graph: Graph) -> Route:
    """Returns the route, with a wait for the lift if its first waypoint is a lift's centre."""
    first = graph.find(route.waypoints[0]) if route.waypoints else None
    if first is None or graph.waypoints[first].kind is not WaypointKind.LIFT_CENTER:
        return route
    step = route.steps[0]
    boarding = Step(step.position, LinkKind.LIFT, replace(step.hints, wait_for_lift=True))
    return replace(route, directions=ready_directions([boarding, *route.steps[1:]], route.stops))


def _way_off(graph: Graph, teleporter: str) -> Vector | None:
    """Returns a spot just outside the teleporter, on a walk that leaves it."""
    for link in graph.links_from[graph.index_of(teleporter)].values():
        start, end = graph.ends_of(link)
        if link.kind is LinkKind.WALK and (length := math.dist(start, end)) > _CLEAR_OF_TELEPORTER:
            return between(start, end, min(_STEP_OFF / length, 1.0))
    return None


_HANDLERS: dict[LinkKind, Callable[[Follower, Step], Steering]] = {
    LinkKind.WALK: Follower._walk,
    LinkKind.DOOR: Follower._walk,
    LinkKind.DROP: Follower._hop,
    LinkKind.JUMP: Follower._hop,
    LinkKind.LIFT: Follower._ride,
    LinkKind.PAD: Follower._run,
    LinkKind.TELEPORT: Follower._teleport,
}
