"""Gets a bot to its goal: asks for routes, follows them, and carries on when none comes."""

import logging
import math

from defilade.base.errors import DefiladeError
from defilade.bridge.gamebots.commands import ROUTE_SLOTS, Command, SetRoute
from defilade.bridge.gamebots.messages import Bare, Damaged, Message, Pong, TraceResult
from defilade.bridge.movement.controls import Controls
from defilade.bridge.movement.floor_probe import FloorProbe
from defilade.bridge.movement.follower import Follower
from defilade.bridge.movement.latency import Latency
from defilade.bridge.movement.steering import STAND_STILL
from defilade.bridge.perception.perception import Perception
from defilade.bridge.routing.plain_routes import PlainRoutes
from defilade.bridge.routing.route_source import PASSING_FAULTS, RouteSource, Trip
from defilade.planner.maps.places import Place
from defilade.planner.memory.failed_links import FAILED_LINK_AVOID_SECONDS
from defilade.planner.route import Route, Status
from defilade.ut2004.game import Vector

_log = logging.getLogger("defilade")
_ASK_SECONDS = 0.2  # So with every batch, at the usual rate.
_WAIT_SECONDS, _SILENT_SECONDS = 0.4, 3.0
_THROWN_SECONDS = 2.5
_FALLING_SPEED = 300.0
_TRIES_AT_A_SPOT = 2
_WEDGED, _SAME_SPOT = 4, 200.0
_PROFILE_FAULTS = ("bad_profile", "bad_term", "bad_value", "unknown_profile", "unknown_term")


class Navigator:
    def __init__(
        self, senses: Perception, routes: RouteSource, outbox: list[Command], *, draws: bool = False
    ) -> None:
        self.trip = Trip([])
        self.note = ""
        """What the bot says that it is up to."""
        self.has_arrived = self._has_no_route = self._has_given_up = False
        self.controls = Controls(outbox)
        self.plain = PlainRoutes(senses.graph)
        self.failures = 0
        self._senses, self._routes, self._outbox, self._draws = senses, routes, outbox, draws
        self._latency, self._probe = Latency(outbox), FloorProbe(outbox)
        self._follower: Follower | None = None
        self._latest_route: Route | None = None
        self._asked_at, self._unanswered_since = -math.inf, math.inf
        self._waiting_since = 0.0
        self._is_due = self._is_awaiting = self._has_warned = False
        self._unreported: list[tuple[str, str]] = []
        self._avoided: dict[tuple[str, str], float] = {}
        self._routed_goals: list[Place] = []
        self._last_link: tuple[str, str] | None = None
        self._hit_at = -math.inf
        self._stuck_at: Vector = (math.inf, 0.0, 0.0)
        self._times_stuck = 0

    def go_to(self, trip: Trip) -> None:
        """A trip with no goals stops the bot. One with the same goals keeps its progress."""
        has_new_goals, self.trip = trip.goals != self.trip.goals, trip
        if not has_new_goals:
            return
        self.has_arrived = self._has_no_route = self._has_given_up = self._is_awaiting = False
        self._ask_afresh()
        if self._follower and self._follower.can_change_route:
            self._last_link = self._follower.link or self._last_link
            self._follower = None
        if not trip.goals:
            self._stand_still()

    def on_event(self, event: Message) -> None:
        match event:
            case Bare("SPW"):
                self._begin_life()
            case Damaged(caused_by_world=False):
                senses, self._hit_at = self._senses, self._senses.time
                if event.instigator is None:  # The attacker is not in view.
                    self.controls.look_behind(senses.position, senses.me.rotation, senses.time)
            case Pong():
                self._latency.on_pong(event.time)
            case TraceResult():
                self._probe.on_result(event)

    def _begin_life(self) -> None:
        self._latency.on_spawn()
        self.controls.begin_life()
        self._follower = None
        self.has_arrived = self._has_no_route = self._has_given_up = False
        self._times_stuck = 0
        self._is_awaiting, self._unanswered_since = False, math.inf  # That was for the last life.
        self._ask_afresh()

    def hold(self) -> None:
        """Notes that bots are paused, so that standing still is not blamed on the link."""
        self.controls.repeat_steering()
        if self._follower:
            self._follower.excuse_delay()

    @property
    def route(self) -> Route | None:
        """The latest form of the route that is being followed."""
        return self._latest_route if self._follower else None

    @property
    def is_travelling(self) -> bool:
        return bool(self.trip.goals) and not (self.has_arrived or self.is_unreachable)

    @property
    def is_trapped(self) -> bool:
        """Whether the bot is wedged, or in a dead end from which it cannot reach its goal."""
        plain, position = self.plain, self._senses.position
        is_in_dead_end = self.is_unreachable and not plain.is_connected[plain.nearest(position)]
        return is_in_dead_end or self.is_wedged

    @property
    def is_unreachable(self) -> bool:
        """Whether no route leads to the goal, or the bot has come as near to it as it can."""
        return self._has_no_route or self._has_given_up

    @property
    def is_wedged(self) -> bool:
        """Whether the bot gets stuck again and again at one spot, whichever way it tries."""
        return (
            self._times_stuck >= _WEDGED
            and math.dist(self._stuck_at, self._senses.position) < _SAME_SPOT
        )

    @property
    def waypoints_ahead(self) -> list[str]:
        return self._follower.route.waypoints[self._follower.next :] if self._follower else []

    def on_batch(self) -> None:
        self._latency.on_batch(self._senses.time)
        self._probe.on_batch(self._senses.time)
        self.controls.on_batch(self._senses.time)
        self._is_due = True
        if not self.has_arrived:
            self.collect()  # With no `UPD` the answer waits until now, and asking again drops it.
        self._keep_route_fresh()
        if not self._latency.has_updates:
            self._follow()

    def on_update(self) -> None:
        self._latency.on_update()
        if self._is_awaiting:
            self.collect()
        self._follow()

    def _keep_route_fresh(self) -> None:
        senses, follower = self._senses, self._follower
        if follower and follower.is_stuck:
            self._give_up_link(follower)
        if not self.trip.goals or self.has_arrived or self._has_given_up:
            return
        # A pad can throw a bot far from every path, and no route could be taken up in flight.
        is_thrown = follower is not None and follower.is_thrown_by_pad
        if senses.time >= self._asked_at + _ASK_SECONDS and not is_thrown:
            self._asked_at, self._is_awaiting = senses.time, True
            self._unanswered_since = min(self._unanswered_since, senses.time)
            state, self._unreported = senses.state(self._unreported), []
            try:
                self._routes.ask(senses.graph.name, senses.id, state, self.trip)
            except DefiladeError as error:
                self._on_refusal(error)
        self.collect()
        if senses.time > self._unanswered_since + _SILENT_SECONDS:
            self._warn("The planner does not answer.")
        has_waited = self._has_warned or senses.time > self._waiting_since + _WAIT_SECONDS
        # The planner's word that there is no route stands, since a plain one might be deadly.
        # Nor does a plain one keep to restrictions.
        is_refused = self._has_given_up or (self._has_no_route and not self._has_warned)
        if self._follower is None and has_waited and not (is_refused or self.trip.restrictions):
            avoided = [link for link, until in self._avoided.items() if until > senses.time]
            self._adopt(self.plain.route(senses.position, self.trip.goals, avoided))

    def collect(self) -> None:
        """Take the planner's answer, if it has come."""
        if not self._is_awaiting:
            return
        try:
            route = self._routes.take()
        except DefiladeError as error:
            self._on_refusal(error)
            return
        if route:
            if self._has_warned:
                _log.info("The planner's routes are in use.")
            self._is_awaiting, self._has_warned, self._unanswered_since = False, False, math.inf
            self._adopt(route)

    def _follow(self) -> None:
        if not (follower := self._follower) or (not self._is_due and follower.is_cruising):
            return
        self._is_due = False
        follower.advance()
        if not follower.has_arrived:
            self.controls.steer(follower.steer(), self._senses.time)
            return
        route, self._follower, self._waiting_since = follower.route, None, self._senses.time
        # A route that was kept only to finish a jump is for an earlier goal.
        self.has_arrived = self._routed_goals == self.trip.goals and route.status is Status.FOUND
        # A partial route that leads no further ends as near as the graph goes.
        is_short = route.status is Status.PARTIAL and len(route.steps) == 1
        self._has_given_up = is_short and self._routed_goals == self.trip.goals
        if self.has_arrived and route.steps[-1].hints.crouch:
            self.controls.crouch_until_moving()

    def _adopt(self, route: Route) -> None:
        follower, self._has_no_route = self._follower, not route.steps
        hints = route.steps[min(1, len(route.steps) - 1)].hints if route.steps else None
        self.controls.hinted_look = hints.look if hints else None
        if self.is_unreachable:
            if follower and follower.can_change_route:  # Its route may have become deadly.
                self._stand_still()
            return
        if follower and _continues(follower, route):
            self._routed_goals, self._latest_route = self.trip.goals, route
            return
        if follower and not follower.can_change_route:
            return
        self._last_link = (follower and follower.link) or self._last_link
        self._follower = Follower(route, self._senses, self._latency, self._probe)
        self._routed_goals, self._latest_route = self.trip.goals, route
        self._is_due = True
        if self._draws:
            self._outbox.append(SetRoute(*(step.position for step in route.steps[:ROUTE_SLOTS])))

    def _give_up_link(self, follower: Follower) -> None:
        self._follower = None
        self._ask_afresh()
        if follower.is_off_course and self._senses.time < self._hit_at + _THROWN_SECONDS:
            return  # A shot threw it off, which is no fault of the link.
        self.failures += 1
        is_same_spot = math.dist(self._stuck_at, self._senses.position) < _SAME_SPOT
        self._stuck_at = self._senses.position
        self._times_stuck = 1 + self._times_stuck * is_same_spot
        if follower.is_past_the_waypoints:  # There is no link to blame, and no other way.
            self._has_given_up = self._times_stuck >= _TRIES_AT_A_SPOT
            return
        link = follower.link or self._link_into(follower.route.waypoints[0])
        _log.debug("%s is stuck between %s and %s.", self._senses.id, *link)
        self._unreported.append(link)
        self._avoided[link] = self._senses.time + FAILED_LINK_AVOID_SECONDS

    def _link_into(self, first: str) -> tuple[str, str]:
        """The link that the bot is on, though a route that began in mid-link does not name it."""
        # The link of the route before may be a shortcut, which the handshake's graph lacks.
        starts = [self._last_link[0]] if self._last_link and self._last_link[1] == first else []
        return self.plain.nearest_way_to(first, self._senses.position, starts), first

    def _ask_afresh(self) -> None:
        self._asked_at, self._waiting_since = -math.inf, self._senses.time

    def _stand_still(self) -> None:
        self._follower = None
        self.controls.steer(STAND_STILL, self._senses.time)

    def _on_refusal(self, error: DefiladeError) -> None:
        """Raises the error if it is the author's to mend, and plain routes would only hide it."""
        has_bad_restrictions = self.trip.restrictions and error.code not in PASSING_FAULTS
        if error.code in _PROFILE_FAULTS or has_bad_restrictions:
            raise error
        if error.code == "off_map" and any(map(self.plain.is_off_map, self.trip.goals)):
            _log.warning("%s cannot go there: %s", self._senses.id, error)
            self._has_given_up, self._is_awaiting, self._unanswered_since = True, False, math.inf
            self._stand_still()
        elif error.code == "off_map" and self._senses.velocity[2] < -_FALLING_SPEED:
            # A fall into a pit is no fault of the map or the planner.
            self._is_awaiting, self._unanswered_since = False, math.inf
        else:
            self._warn(str(error))

    def _warn(self, cause: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            _log.warning("%s Moving by plain routes meanwhile.", cause)


def _continues(follower: Follower, route: Route) -> bool:
    """Whether `route` is what the follower has left, give or take the step that it is at."""
    left = [step.position for step in follower.route.steps[follower.next :]]
    offered = [step.position for step in route.steps]
    shared = min(len(left), len(offered))
    return shared > 0 and abs(len(left) - len(offered)) <= 1 and left[-shared:] == offered[-shared:]
