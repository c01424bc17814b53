"""Where a bot's routes and answers come from: a planner in this process, or a service."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from defilade.base.errors import DefiladeError
from defilade.bridge.routing.bare_map import bare_map
from defilade.planner.calls import Call
from defilade.planner.maps.graph import Graph
from defilade.planner.maps.places import Place
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.planner import MapPlanner
from defilade.planner.profiles.profile import Profile
from defilade.planner.request.restrictions import Restrictions
from defilade.planner.route import Route
from defilade.planner.service.client import Client, PollingClient, request_from
from defilade.planner.state import BotState, Leader
from defilade.planner.watcher import Sighting, Watcher

Query = Literal["find_places", "intercept", "predict", "belief"]

PASSING_FAULTS = ("off_map", "timeout", "unknown_map")
"""Errors that pass by themselves: the bot is falling off the level, or the planner is not ready."""
_PAUSE_SECONDS = 3.0
_LEAST_REAL_WAIT_SECONDS = 0.5


class Trip(NamedTuple):
    """Where a bot wants to go, and how."""

    goals: list[Place]
    """Reaching any one of them ends the trip."""
    profile: Profile | None = None
    intent: str | None = None
    restrictions: Restrictions | None = None
    squad: str | None = None
    leader: Leader | None = None
    """A team-mate to follow, in place of goals. Such a trip never ends by itself."""

    @property
    def aim(self) -> object:
        """It is equal for two trips that lead to the same place, and false for none."""
        return self.leader.id if self.leader else self.goals


class RouteSource:
    """Asking for a route never blocks: the answer is collected later.

    Every method but `world` may raise `DefiladeError`. This class itself has no planner.
    """

    profile: Profile | None = None
    """The profile for a trip that has no profile of its own."""

    def ask(self, level: str, bot: str, state: BotState, trip: Trip) -> None:
        """Asks for a route, and drops any earlier request that is still unanswered."""
        raise _not_ready(level)

    def take(self) -> Route | None:
        """Returns the route last asked for, or None if it has not come or has been taken."""
        return None

    @property
    def has_had_time(self) -> bool:
        """Whether the planner has had enough real time to answer."""
        return True

    def query(self, level: str, name: Query, *arguments: Any, **options: Any) -> Any:
        """Returns what the `Planner` method of that name returns. This call does block."""
        raise _not_ready(level)

    def world(self, level: str) -> TacticalMap | None:
        """Returns the level's analysis, if this process has it."""
        return None


class LocalRoutes(RouteSource):
    def __init__(
        self,
        planner: MapPlanner | Callable[[str], MapPlanner | None],
        profile: Profile | None = None,
    ) -> None:
        """`planner` may be a function that gives a level's planner once that is ready."""
        self.profile = profile
        self._planner_for = planner if callable(planner) else lambda _: planner
        self._answer: Route | None = None

    def ask(self, level: str, bot: str, state: BotState, trip: Trip) -> None:
        planner = self._planner(level)
        if trip.leader:
            self._answer = planner.follow(
                state, trip.leader, bot=bot, restrictions=trip.restrictions
            )
            return
        self._answer = planner.plan(
            _with_intent(state, trip),
            trip.goals,
            bot=bot,
            squad=trip.squad,
            profile=trip.profile or self.profile,
            restrictions=trip.restrictions,
        )

    def take(self) -> Route | None:
        answer, self._answer = self._answer, None
        return answer

    def query(self, level: str, name: Query, *arguments: Any, **options: Any) -> Any:
        return getattr(self._planner(level), name)(*arguments, **options)

    def world(self, level: str) -> TacticalMap | None:
        planner = self._planner_for(level)
        return planner.world if planner else None

    def _planner(self, level: str) -> MapPlanner:
        if (planner := self._planner_for(level)) is None:
            raise _not_ready(level)
        return planner


class RemoteRoutes(RouteSource):
    """Routes from a service, at which bots share memory only if they have the same `match_key`.

    Queries do block, so they have a client of their own with a short timeout.
    """

    def __init__(
        self, routes: PollingClient, queries: Client, profile: Profile | None, match_key: str
    ) -> None:
        self.profile = profile
        self._client, self._queries = routes, queries
        self._options: dict[str, Any] = {"match": match_key}
        self._paused_until, self._unanswered_since = -math.inf, math.inf

    def ask(self, level: str, bot: str, state: BotState, trip: Trip) -> None:
        self._unanswered_since = min(self._unanswered_since, time.monotonic())
        options = {"map": level, "bot": bot, "restrictions": trip.restrictions, **self._options}
        if trip.leader:
            self._client.ask(request_from(state, "follow", leader=trip.leader, **options))
            return
        options |= {"goals": trip.goals, "profile": trip.profile or self.profile}
        options |= {} if trip.squad is None else {"squad": trip.squad}
        self._client.ask(request_from(_with_intent(state, trip), "plan", **options))

    def take(self) -> Route | None:
        if route := self._client.take_route():
            self._unanswered_since = math.inf
        return route

    @property
    def has_had_time(self) -> bool:
        """A bot that has stalled gets seconds of batches at once, which is no planner's fault."""
        return time.monotonic() > self._unanswered_since + _LEAST_REAL_WAIT_SECONDS

    def query(self, level: str, name: Query, *arguments: Any, **options: Any) -> Any:
        """Leaves a silent service alone for a while, since every wait holds up all the bots."""
        if time.monotonic() < self._paused_until:
            raise DefiladeError("timeout", "The planner does not answer.")
        if name in (
            "find_places",
            "belief",
        ):  # Only the other queries read what the team remembers.
            options["match"] = self._options["match"]
        try:
            return getattr(self._queries, name)(*arguments, map=level, **options)
        except DefiladeError as error:
            if error.code == "timeout":
                self._paused_until = time.monotonic() + _PAUSE_SECONDS
            raise


class WatchedRemoteRoutes(RemoteRoutes):
    """Has the service explain each route, and tells a watcher."""

    def __init__(self, watcher: Watcher, *rest: Any) -> None:
        super().__init__(*rest)
        self._options["explain"] = True
        self._watcher = watcher
        self._call: Call | None = None

    def on_level(self, graph: Graph) -> None:
        self._world = bare_map(graph).world

    def ask(self, level: str, bot: str, state: BotState, trip: Trip) -> None:
        super().ask(level, bot, state, trip)
        state, match = _with_intent(state, trip), self._options["match"]
        self._call = Call(state, trip.goals, bot, match, trip.restrictions, exact=True)
        self._call.squad = trip.squad
        self._watcher.on_call(self._call, trip.profile or self.profile)

    def take(self) -> Route | None:
        if (route := super().take()) and self._call:
            enemies = partial(self._sightings, route)
            self._watcher.on_route(self._call, route, lambda: route.explanation, enemies)
        return route

    def _sightings(self, route: Route) -> list[Sighting]:
        sightings = []
        for enemy in route.explanation.enemies if route.explanation else ():
            with suppress(DefiladeError):  # It is off the map.
                sightings.append((self._world.locate(enemy.position)[0], enemy.chance))
        return sightings


def _with_intent(state: BotState, trip: Trip) -> BotState:
    return replace(state, intent=trip.intent) if trip.intent else state


def _not_ready(level: str) -> DefiladeError:
    return DefiladeError("unknown_map", f"The analysis of {level[:80]} is not ready.")
