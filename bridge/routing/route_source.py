"""Where a bot's routes and advice come from: a planner in this process, or a service."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from defilade.base.errors import DefiladeError
from defilade.bridge.routing.bare_map import bare_map
from defilade.planner.calls import Call
from defilade.planner.maps.graph import Graph
from defilade.planner.maps.places import Place
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.places.interception import Interception
from defilade.planner.places.queries import PlaceQuery, Places
from defilade.planner.planner import Planner
from defilade.planner.profiles.profile import Profile
from defilade.planner.request.restrictions import Restrictions
from defilade.planner.route import Route
from defilade.planner.service.client import Client, PollingClient, request_from
from defilade.planner.state import BotState
from defilade.planner.watching.watcher import Sighting, Watcher

Answer = TypeVar("Answer")

PASSING_FAULTS = ("off_map", "timeout", "unknown_map")
"""The errors that no bot can avoid: it is falling out of the level, or the planner is not ready."""
_PAUSE_SECONDS = 3.0


class Trip(NamedTuple):
    """Where a bot wants to go, and how."""

    goals: list[Place]
    """Any one will do."""
    profile: Profile | None = None
    intent: str | None = None
    restrictions: Restrictions | None = None


class RouteSource:
    """Asking for a route never blocks: the answer is collected later.

    Every method but `world` may raise `DefiladeError`. This class itself has no planner.
    """

    profile: Profile | None = None
    """For a trip that names none."""

    def ask(self, level: str, bot: str, state: BotState, trip: Trip) -> None:
        """Asks for a route, in place of any that is still awaited."""
        raise _not_ready(level)

    def take(self) -> Route | None:
        return None

    def adviser(self, level: str) -> "Planner | ServiceAdviser":
        raise _not_ready(level)

    def world(self, level: str) -> TacticalMap | None:
        """Returns the level's analysis, if this process has it."""
        return None


class LocalRoutes(RouteSource):
    def __init__(
        self, planner: Planner | Callable[[str], Planner | None], profile: Profile | None = None
    ) -> None:
        """`planner` may be a function that gives a level's planner once that is ready."""
        self.profile = profile
        self._planner_for = planner if callable(planner) else lambda _: planner
        self._answer: Route | None = None

    def ask(self, level: str, bot: str, state: BotState, trip: Trip) -> None:
        self._answer = self.adviser(level).plan(
            _with_intent(state, trip),
            trip.goals,
            bot=bot,
            profile=trip.profile or self.profile,
            restrictions=trip.restrictions,
        )

    def take(self) -> Route | None:
        answer, self._answer = self._answer, None
        return answer

    def adviser(self, level: str) -> Planner:
        if (planner := self._planner_for(level)) is None:
            raise _not_ready(level)
        return planner

    def world(self, level: str) -> TacticalMap | None:
        planner = self._planner_for(level)
        return planner.world if planner else None


class RemoteRoutes(RouteSource):
    """Routes from a service, at which bots share memory only if they have the same `match_key`.

    Queries do block, so they have a client of their own with a short timeout.
    """

    def __init__(
        self, routes: PollingClient, queries: Client, profile: Profile | None, match_key: str | None
    ) -> None:
        self.profile = profile
        self._client = routes
        self._options: dict[str, Any] = {"match": match_key}
        self._adviser = ServiceAdviser(queries, match_key)

    def ask(self, level: str, bot: str, state: BotState, trip: Trip) -> None:
        request = request_from(
            _with_intent(state, trip),
            "plan",
            goals=trip.goals,
            map=level,
            bot=bot,
            profile=trip.profile or self.profile,
            restrictions=trip.restrictions,
            **self._options,
        )
        self._client.ask(request)

    def take(self) -> Route | None:
        return self._client.take_route()

    def adviser(self, level: str) -> "ServiceAdviser":
        self._adviser.level = level
        return self._adviser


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


class ServiceAdviser:
    """The queries of a `Planner`, put to a service."""

    def __init__(self, client: Client, match_key: str | None) -> None:
        self.level = ""
        self._client, self._match_key = client, match_key
        self._paused_until = -math.inf

    def find_places(self, state: BotState, query: str | PlaceQuery, **options: Any) -> Places:
        return self._call(self._client.find_places, state, query, match=self._match_key, **options)

    def intercept(
        self, state: BotState, enemy: Place, goals: Sequence[Place], **options: Any
    ) -> Interception | None:
        return self._call(self._client.intercept, state, enemy, goals, **options)

    def belief(self, bot: str, enemy: str) -> list[str]:
        return self._call(self._client.belief, bot, enemy, match=self._match_key)

    def _call(self, method: Callable[..., Answer], *arguments: Any, **options: Any) -> Answer:
        """Leaves a silent service alone for a while, since every wait holds up all the bots."""
        if time.monotonic() < self._paused_until:
            raise DefiladeError("timeout", "The planner does not answer.")
        try:
            return method(*arguments, map=self.level, **options)
        except DefiladeError as error:
            if error.code == "timeout":
                self._paused_until = time.monotonic() + _PAUSE_SECONDS
            raise


def _with_intent(state: BotState, trip: Trip) -> BotState:
    return replace(state, intent=trip.intent) if trip.intent else state


def _not_ready(level: str) -> DefiladeError:
    return DefiladeError("unknown_map", f"The analysis of {level[:80]} is not ready.")
