"""A bot's questions to the planner. While there is no planner, each has an empty answer."""

import logging
import math
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from defilade.base.errors import DefiladeError
from defilade.bridge.perception.perception import Perception
from defilade.bridge.routing.route_source import PASSING_FAULTS, RouteSource
from defilade.planner.maps.places import Place
from defilade.planner.places.interception import Interception
from defilade.planner.places.queries import PlaceQuery, Places
from defilade.planner.profiles.profile import Profile
from defilade.planner.profiles.profile_file import ProfileSource, load_profile
from defilade.planner.state import BotState

_log = logging.getLogger("defilade")
_ANYWHERE = PlaceQuery({"near": 1.0})


class Queries:
    def __init__(self, senses: Perception, routes: RouteSource) -> None:
        self._senses, self._routes = senses, routes
        self._reported_at = -math.inf
        self._load_once = lru_cache(maxsize=64)(load_profile)

    def profile_from(self, source: ProfileSource | None) -> Profile | None:
        """Returns the profile. A bot may name a file at every `think`, so each is read once."""
        if isinstance(source, str | os.PathLike):
            return self._load_once(os.fspath(source))
        return None if source is None else load_profile(source)

    def find_places(self, query: str | PlaceQuery, **options: Any) -> Places:
        senses, routes = self._senses, self._routes
        options |= {"bot": senses.id, "profile": options.get("profile") or routes.profile}
        with _unless_passing():
            adviser, self._reported_at = routes.adviser(senses.graph.name), senses.time
            return adviser.find_places(senses.state(), query, **options)
        return Places("none", [], False)

    def intercept(
        self, enemy: Place, goals: Sequence[Place], **options: Any
    ) -> Interception | None:
        with _unless_passing():
            adviser = self._routes.adviser(self._senses.graph.name)
            return adviser.intercept(BotState(self._senses.position), enemy, goals, **options)
        return None

    def belief(self, enemy: str) -> list[str]:
        senses = self._senses
        if self._reported_at != senses.time:  # A bot that stands still sends no other news.
            self.find_places(_ANYWHERE, among=[senses.position])
        with _unless_passing():
            return self._routes.adviser(senses.graph.name).belief(senses.id, enemy)
        return []


@contextmanager
def _unless_passing() -> Iterator[None]:
    """Lets through only those errors that the bot's author could have avoided."""
    try:
        yield
    except DefiladeError as error:
        if error.code not in PASSING_FAULTS:
            raise
        _log.debug("A query has no answer. %s", error)
