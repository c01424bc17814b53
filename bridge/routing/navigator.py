"""Takes a bot to its goal: keeps the state of the trip, and decides which route to follow."""

import logging
import math
from enum import Enum, auto

from defilade.bridge.gamebots.commands import ROUTE_SLOTS, Command, SetRoute
from defilade.bridge.gamebots.messages import Bare, Bumped, Damaged, Message, Pong, TraceResult
from defilade.bridge.movement.controls import Controls, Steering
from defilade.bridge.movement.floor_probe import FloorProbe
from defilade.bridge.movement.follower import Follower
from defilade.bridge.movement.latency import Latency
from defilade.bridge.movement.passing import Passing
from defilade.bridge.routing.asker import RouteAsker
from defilade.bridge.routing.company import Waiting, with_leader_as_seen
from defilade.bridge.routing.known_map import KnownMap
from defilade.bridge.routing.route_source import RouteSource, Trip
from defilade.planner.route import Route, Status
from defilade.ut2004.game import Vector

_log = logging.getLogger("defilade")
_KNOCK_BACK_SECONDS = 2.5  # For this long after a hit, being off course is blamed on the hit.
_BUMP_SECONDS = 2.0  # For this long after a bump, being stuck is blamed on the other body.
_TRIES_AT_A_SPOT, _TRIES_AT_A_BODY = 2, 3
_TIMES_UNTIL_WEDGED, _SAME_SPOT = 4, 200.0
_MOVED = 200.0  # A bot that ends up this far from where it arrived goes back, if it asks again.


class TripState(Enum):
    IDLE = auto()  # The bot has no goal.
    TRAVELLING = auto()  # It follows a route, or waits for one.
    NO_ROUTE = auto()  # The last answer had no route. It keeps asking.
    ARRIVED = auto()
    GAVE_UP = auto()  # It is as near as it can get, and asks no more.


_ASKING = (TripState.TRAVELLING, TripState.NO_ROUTE)
_ENDED = (TripState.ARRIVED, TripState.GAVE_UP)


class TripEvent(Enum):
    """The table of transitions: the states in which each event counts, and the state after it."""

    NEW_GOALS = (TripState.IDLE, *_ASKING, *_ENDED), TripState.TRAVELLING
    STOPPED = (*_ASKING, *_ENDED), TripState.IDLE
    SPAWNED = (*_ASKING, *_ENDED), TripState.TRAVELLING
    GOT_ROUTE = _ASKING, TripState.TRAVELLING
    GOT_NO_ROUTE = _ASKING, TripState.NO_ROUTE
    REACHED_GOAL = _ASKING, TripState.ARRIVED
    CANNOT_GET_NEARER = _ASKING, TripState.GAVE_UP


class Navigator:
    def __init__(
        self, known_map: KnownMap, routes: RouteSource, outbox: list[Command], *, draws: bool
    ) -> None:
        self.trip, self.state = Trip([]), TripState.IDLE
        self.note = ""
        """The text last given to `Bot.note`."""
        self.known_map, self.controls = known_map, Controls(outbox)
        self.failures = 0
        self._senses, self._outbox, self._draws = known_map.senses, outbox, draws
        self._asker = RouteAsker(known_map, routes, self._adopt, self._give_up_goal)
        self._latency, self._probe = Latency(outbox), FloorProbe(outbox)
        self._passing = Passing(self._senses, known_map.can_run)
        self._follower: Follower | None = None
        self._latest_route: Route | None = None
        self._must_steer = False
        self._routed_aim: object = None
        self._waiting = Waiting(self._senses)
        self._last_link: tuple[str, str] | None = None
        self._hit_at = -math.inf
        self._stuck_at: Vector = (math.inf, 0.0, 0.0)
        self._arrived_at: Vector = (0.0, 0.0, 0.0)
        self._times_stuck = self._times_barred = 0

    @property
    def route(self) -> Route | None:
        """The route that is being followed, as it was last planned."""
        return self._latest_route if self._follower else None

    @property
    def has_arrived(self) -> bool:
        return self.state is TripState.ARRIVED

    @property
    def is_trapped(self) -> bool:
        """Whether the bot keeps getting stuck at one spot, or cannot leave a dead end."""
        bare, position = self.known_map.bare, self._senses.position
        is_cut_off = self.state in (TripState.NO_ROUTE, TripState.GAVE_UP)
        if is_cut_off and not bare.is_connected[bare.nearest(position)]:
            return True
        return self._times_stuck >= _TIMES_UNTIL_WEDGED and self._is_where_it_stuck()

    def go_to(self, trip: Trip) -> None:
        """Starts a trip. No goals stop the bot, and unchanged goals keep its progress."""
        has_new_aim, self.trip = trip.aim != self.trip.aim, trip
        was_moved = self.has_arrived and math.dist(self._arrived_at, self._senses.position) > _MOVED
        if not (has_new_aim or was_moved):
            return
        self._apply(TripEvent.NEW_GOALS if trip.aim else TripEvent.STOPPED)
        self._waiting.cancel()
        self._asker.start_over()
        if self._follower and self._follower.can_change_route:
            self._last_link = self._follower.link or self._last_link
            self._follower = None
        if not trip.aim:
            self._stand_still()

    def hold(self) -> None:
        """Notes that bots are paused, so that standing still is not blamed on the link."""
        self.controls.repeat_steering()
        if self._follower:
            self._follower.excuse_delay()

    def on_event(self, event: Message) -> None:
        match event:
            case Bare("SPW"):
                self._begin_life()
            case Damaged(caused_by_world=False):
                senses, self._hit_at = self._senses, self._senses.time
                if event.instigator is None:  # The attacker is not in view.
                    self.controls.look_behind(senses.position, senses.me.rotation, senses.time)
            case Bumped(location=tuple() as body):
                self._passing.on_bump(body)
                self._must_steer = True
            case Pong():
                self._latency.on_pong(event.time)
            case TraceResult():
                self._probe.on_result(event)

    def on_batch(self) -> None:
        self._latency.on_batch(self._senses.time)
        self._probe.on_batch(self._senses.time)
        self.controls.on_batch(self._senses.time)
        self._must_steer = True
        self._asker.collect()  # With no `UPD` the answer waits until now, and asking would drop it.
        self._keep_route_fresh()
        if not self._latency.has_updates:
            self._follow()

    def on_update(self) -> None:
        self._latency.on_update()
        self._asker.collect()
        self._follow()

    def _apply(self, event: TripEvent) -> None:
        counts_in, after = event.value
        never_ends = self.trip.leader is not None and after in _ENDED
        if self.state in counts_in and not never_ends:
            self.state = after

    def _begin_life(self) -> None:
        self._apply(TripEvent.SPAWNED)
        self._latency.on_spawn()
        self.controls.begin_life()
        self._waiting.cancel()
        self._follower, self._times_stuck, self._times_barred = None, 0, 0
        self._asker.end_request()
        self._asker.start_over()

    def _keep_route_fresh(self) -> None:
        follower = self._follower
        if follower and follower.is_stuck:
            self._give_up_link(follower)
        trip = with_leader_as_seen(self.trip, self._senses)
        # A pad can throw a bot far from every path, and no new route could be taken up in flight.
        if self.state in _ASKING and not (follower and follower.is_thrown_by_pad):
            self._asker.ask(trip)
        if self.state in _ASKING and self._follower is None:
            self._asker.fall_back(trip, has_no_route=self.state is TripState.NO_ROUTE)

    def _follow(self) -> None:
        if not (follower := self._follower) or self._waits(follower):
            return
        if not self._must_steer and follower.is_cruising:
            return
        self._must_steer = False
        follower.advance()
        if not follower.has_arrived:
            self.controls.steer(follower.steer(), self._senses.time)
            return
        route, self._follower = follower.route, None
        self._asker.begin_wait()
        if self._routed_aim != self.trip.aim:  # The route was kept only to finish a jump.
            return
        if route.status is Status.FOUND:
            self._apply(TripEvent.REACHED_GOAL)
            self._arrived_at = self._senses.position
            self.controls.crouch_until_moving(route.steps[-1].hints.crouch)
        elif route.status is Status.PARTIAL and len(route.steps) == 1:
            self._apply(TripEvent.CANNOT_GET_NEARER)

    def _waits(self, follower: Follower) -> bool:
        """Stands the bot still if its route's delay is due, and returns whether it is."""
        if not (self._latest_route and self._latest_route.delay and follower.can_change_route):
            return False
        is_under_fire = self._senses.time < self._hit_at + _KNOCK_BACK_SECONDS
        if not self._waiting.must_stand(is_under_fire=is_under_fire):
            return False
        follower.excuse_delay()
        self.controls.steer(Steering(None), self._senses.time)
        self._must_steer = True
        return True

    def _adopt(self, route: Route) -> None:
        """Follows a new route, unless it is the old one or the bot is in the middle of a move."""
        follower, steps = self._follower, route.steps
        self._apply(TripEvent.GOT_ROUTE if steps else TripEvent.GOT_NO_ROUTE)
        self.controls.hinted_look = steps[min(1, len(steps) - 1)].hints.look if steps else None
        if self.state is not TripState.TRAVELLING:
            if follower and follower.can_change_route:  # The old route may have become deadly.
                self._stand_still()
            return
        if follower and _continues(follower, route):
            self._take_up(route)
            return
        if follower and not follower.can_change_route:
            return
        self._last_link = (follower and follower.link) or self._last_link
        self._follower = Follower(route, self._senses, self._latency, self._probe, self._passing)
        self._take_up(route)
        self._must_steer = True
        if self._draws:
            self._outbox.append(SetRoute(*(step.position for step in route.steps[:ROUTE_SLOTS])))

    def _take_up(self, route: Route) -> None:
        self._routed_aim, self._latest_route = self.trip.aim, route
        self._waiting.on_route(route)

    def _give_up_goal(self) -> None:
        self._apply(TripEvent.CANNOT_GET_NEARER)
        self._stand_still()

    def _give_up_link(self, follower: Follower) -> None:
        self._follower = None
        self._asker.start_over()
        was_hit = self._senses.time < self._hit_at + _KNOCK_BACK_SECONDS
        if follower.has_missed_lift or (follower.is_off_course and was_hit):
            return
        if not self._is_where_it_stuck():
            self._times_stuck = self._times_barred = 0
        self._stuck_at = self._senses.position
        if self._senses.time < self._passing.bumped_at + _BUMP_SECONDS:
            self._times_barred += 1
            if self._times_barred < _TRIES_AT_A_BODY:  # After that, the body is there to stay.
                return
        else:
            self.failures += 1
            self._times_stuck += 1
        if not follower.is_past_the_waypoints:
            link = follower.link or self._link_into(follower.route.waypoints[0])
            _log.debug("%s is stuck between %s and %s.", self._senses.id, *link)
            self._asker.avoid(link)
        elif self._times_stuck + self._times_barred >= _TRIES_AT_A_SPOT:
            # There is no link to blame, and no other way.
            self._apply(TripEvent.CANNOT_GET_NEARER)

    def _link_into(self, first: str) -> tuple[str, str]:
        """Returns the link that the bot is on, which a route that began in mid-link omits."""
        # The previous route's link may be a shortcut, which the server's graph lacks.
        starts = [self._last_link[0]] if self._last_link and self._last_link[1] == first else []
        return self.known_map.bare.nearest_way_to(first, self._senses.position, starts), first

    def _is_where_it_stuck(self) -> bool:
        return math.dist(self._stuck_at, self._senses.position) < _SAME_SPOT

    def _stand_still(self) -> None:
        self._follower = None
        self.controls.steer(Steering(None), self._senses.time)


def _continues(follower: Follower, route: Route) -> bool:
    """Returns whether `route` is the rest of the follower's route, to within one step."""
    left = [step.position for step in follower.route.steps[follower.next :]]
    offered = [step.position for step in route.steps]
    shared = min(len(left), len(offered))
    return shared > 0 and abs(len(left) - len(offered)) <= 1 and left[-shared:] == offered[-shared:]
