"""Asks the planner for routes, waits for its answers, and falls back when none comes."""

import logging
import math
from collections.abc import Callable

from defilade.base.errors import DefiladeError
from defilade.bridge.routing.known_map import KnownMap
from defilade.bridge.routing.route_source import PASSING_FAULTS, RouteSource, Trip
from defilade.planner.memory.failed_links import FAILED_LINK_AVOID_SECONDS
from defilade.planner.route import Route

_log = logging.getLogger("defilade")
_ASK_SECONDS = 0.2  # Just under the usual time between batches, so that every batch asks.
_WAIT_SECONDS = 0.4  # How long a bot with no route stands before it takes a plain route.
_SILENT_SECONDS = 3.0  # With no answer for this long, the planner is taken to be gone.
_FALLING_SPEED = 300.0
_PROFILE_FAULTS = ("bad_profile", "bad_term", "bad_value", "unknown_profile", "unknown_term")


class RouteAsker:
    """Gives each route to `on_route`, and calls `on_bad_goal` if a goal is off the map."""

    def __init__(
        self,
        known_map: KnownMap,
        routes: RouteSource,
        on_route: Callable[[Route], None],
        on_bad_goal: Callable[[], None],
    ) -> None:
        self._senses, self._bare, self._routes = known_map.senses, known_map.bare, routes
        self._on_route, self._on_bad_goal = on_route, on_bad_goal
        self._asked_at, self._unanswered_since = -math.inf, math.inf
        self._waiting_since = 0.0
        self._awaited: Trip | None = None
        self._is_planner_gone = False
        self._unreported: list[tuple[str, str]] = []
        self._avoided_until: dict[tuple[str, str], float] = {}

    def begin_wait(self) -> None:
        """Notes that the bot has no route from now on."""
        self._waiting_since = self._senses.time

    def start_over(self) -> None:
        """Drops the answer that is awaited, and lets the next `ask` through at once."""
        self._awaited, self._asked_at = None, -math.inf
        self.begin_wait()

    def end_request(self) -> None:
        """Stops waiting for an answer, without counting that as the planner's silence."""
        self._awaited, self._unanswered_since = None, math.inf

    def avoid(self, link: tuple[str, str]) -> None:
        """Reports a failed link with the next request, and keeps plain routes off it."""
        self._unreported.append(link)
        self._avoided_until[link] = self._senses.time + FAILED_LINK_AVOID_SECONDS

    def ask(self, trip: Trip) -> None:
        """Sends a request if one is due, and takes the answer if it comes at once."""
        senses = self._senses
        if senses.time >= self._asked_at + _ASK_SECONDS:
            self._asked_at, self._awaited = senses.time, trip
            self._unanswered_since = min(self._unanswered_since, senses.time)
            state, self._unreported = senses.state(self._unreported), []
            try:
                self._routes.ask(senses.graph.name, senses.id, state, trip)
            except DefiladeError as error:
                self._on_refusal(error, trip)
        self.collect()
        if senses.time > self._unanswered_since + _SILENT_SECONDS and self._routes.has_had_time:
            self._note_planner_gone("The planner does not answer.")

    def collect(self) -> None:
        """Takes the planner's answer, if it has come."""
        if (trip := self._awaited) is None:
            return
        try:
            route = self._routes.take()
        except DefiladeError as error:
            self._on_refusal(error, trip)
            return
        if route:
            if self._is_planner_gone:
                _log.info("The planner's routes are in use.")
            self._is_planner_gone = False
            self.end_request()
            self._on_route(route)

    def fall_back(self, trip: Trip, *, has_no_route: bool) -> None:
        """Gives a plain route, the quickest on the server's graph, if the planner is late or gone.

        A plain route ignores hazards and restrictions. So it never overrules a working planner
        that found no route, and a trip with restrictions never gets one.
        """
        now = self._senses.time
        is_late = now > self._waiting_since + _WAIT_SECONDS and not has_no_route
        if (self._is_planner_gone or is_late) and not trip.restrictions:
            avoided = [link for link, until in self._avoided_until.items() if until > now]
            self._on_route(self._bare.route(self._senses.position, trip.goals, avoided))

    def _on_refusal(self, error: DefiladeError, trip: Trip) -> None:
        """Raises an error that the bot's author must fix, since plain routes would hide it."""
        has_bad_restrictions = trip.restrictions and error.code not in PASSING_FAULTS
        if error.code in _PROFILE_FAULTS or has_bad_restrictions:
            raise error
        if error.code == "off_map" and any(map(self._bare.is_off_map, trip.goals)):
            _log.warning("%s cannot go there: %s", self._senses.id, error)
            self.end_request()
            self._on_bad_goal()
        elif error.code == "off_map" and self._senses.velocity[2] < -_FALLING_SPEED:
            self.end_request()  # A fall into a pit is no fault of the map or the planner.
        else:
            self._note_planner_gone(str(error))

    def _note_planner_gone(self, cause: str) -> None:
        if not self._is_planner_gone:
            self._is_planner_gone = True
            _log.warning("%s Moving by plain routes meanwhile.", cause)
