"""A bot's questions to the planner. While there is no planner, each has an empty answer."""

import logging
import math
import os
from functools import lru_cache
from typing import Any

from defilade.base.errors import DefiladeError
from defilade.bridge.perception.perception import Perception
from defilade.bridge.routing.route_source import PASSING_FAULTS, Query, RouteSource
from defilade.planner.places.queries import PlaceQuery, Places
from defilade.planner.profiles.profile import Profile
from defilade.planner.profiles.profile_file import ProfileSource, load_profile
from defilade.planner.state import Belief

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
        senses, self._reported_at = self._senses, self._senses.time
        options |= {"bot": senses.id, "profile": options.get("profile") or self._routes.profile}
        return self.ask("find_places", senses.state(), query, **options) or Places(
            "none", [], False
        )

    def belief(self, enemy: str) -> Belief:
        senses = self._senses
        # A bot with no goal asks for no routes, so this query tells the planner what it has seen.
        if self._reported_at != senses.time:
            self.find_places(_ANYWHERE, among=[senses.position])
        return self.ask("belief", senses.id, enemy) or Belief()

    def ask(self, name: Query, *arguments: Any, **options: Any) -> Any:
        """Returns the planner's answer, or None for an error that the bot could not avoid."""
        try:
            return self._routes.query(self._senses.graph.name, name, *arguments, **options)
        except DefiladeError as error:
            if error.code not in PASSING_FAULTS:
                raise
            _log.debug("A query has no answer. %s", error)
            return None
