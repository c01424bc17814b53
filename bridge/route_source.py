"""Where a bot's routes come from. Asking never blocks: the answer is collected later."""

from collections.abc import Sequence
from typing import Protocol

from planner.costs.profile import Profile
from planner.maps.places import Place
from planner.planner import Planner
from planner.route import Route
from planner.service.client import PollingClient, request_from
from planner.state import BotState


class RouteSource(Protocol):
    """Gives a navigator its routes. Either method may raise `DefiladeError`."""

    def ask(self, level: str, bot: str, state: BotState, goals: Sequence[Place]) -> None:
        """Ask for a route to any of the goals, in place of any that is still awaited."""

    def take(self) -> Route | None: ...


class RemoteRoutes:
    """Routes from a service, at which bots share memory only if they have the same `match_key`."""

    def __init__(
        self, client: PollingClient, profile: Profile | None, match_key: str | None = None
    ) -> None:
        self._match_key = match_key
        self._client = client
        self._profile = profile

    def ask(self, level: str, bot: str, state: BotState, goals: Sequence[Place]) -> None:
        self._client.ask(
            request_from(
                state,
                "plan",
                goals=goals,
                map=level,
                bot=bot,
                match=self._match_key,
                profile=self._profile,
                exact=True,
            )
        )

    def take(self) -> Route | None:
        return self._client.take_route()


class LocalRoutes:
    def __init__(self, planner: Planner, profile: Profile | None = None) -> None:
        self._planner = planner
        self._profile = profile
        self._answer: Route | None = None

    def ask(self, level: str, bot: str, state: BotState, goals: Sequence[Place]) -> None:
        self._answer = self._planner.plan(state, goals, bot=bot, profile=self._profile, exact=True)

    def take(self) -> Route | None:
        answer, self._answer = self._answer, None
        return answer
