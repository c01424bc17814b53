"""A planner that tells a watcher what each named bot asks, and what it is given."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from planner.calls import Call, Sighting, Watcher
from planner.costs.profile_file import ProfileSource, load_profile
from planner.costs.terms import Term
from planner.maps.places import Place
from planner.maps.tactical_map import TacticalMap
from planner.planner import Planner
from planner.positions.queries import PlaceQuery, Places
from planner.route import Explanation, Route
from planner.state import BotState


class WatchedPlanner(Planner):
    """It is a class of its own so that a planner that nobody watches pays nothing."""

    def __init__(
        self, watcher: Watcher, world: TacticalMap, profile: ProfileSource, terms: Sequence[Term]
    ) -> None:
        super().__init__(world, profile, terms)
        self._watcher = watcher
        self._has_shortcuts = bool(world.graph.shortcuts)
        self._is_trying_routes = False

    @property
    def weights(self) -> dict[str, float]:
        """Each one, as the profile gave it for the latest request."""
        values = self._work.prices.weights.all.tolist()
        return dict(zip(self._terms.weight_names, values, strict=True))

    def plan(
        self,
        state: BotState,
        goals: Sequence[Place],
        *,
        profile: ProfileSource | None = None,
        explain: bool = False,
        **options: Any,
    ) -> Route:
        with self._lock:
            route = super().plan(state, goals, profile=profile, explain=explain, **options)
            if options.get("bot") is not None and not self._is_trying_routes:
                call = Call(state, goals, shortcuts=self._has_shortcuts, **options)
                self._tell(call, profile)
                self._watcher.on_route(call, route, partial(self._explain, route), self._sightings)
        return route

    def find_places(
        self,
        state: BotState,
        query: str | PlaceQuery,
        *,
        profile: ProfileSource | None = None,
        **options: Any,
    ) -> Places:
        with self._lock:
            self._is_trying_routes = True
            try:
                places = super().find_places(state, query, profile=profile, **options)
            finally:
                self._is_trying_routes = False
            if options.get("bot") is not None:
                call = Call(state, query=query, shortcuts=self._has_shortcuts, **options)
                self._tell(call, profile)
        return places

    def _tell(self, call: Call, profile: ProfileSource | None) -> None:
        self._watcher.on_call(call, self.profile if profile is None else load_profile(profile))

    def _explain(self, route: Route) -> Explanation | None:
        return route.explanation or (self._explainer.explain(route) if route.found else None)

    def _sightings(self) -> list[Sighting]:
        return [(threat.point, threat.presence) for threat in self._explainer.threats()]


def planner_maker(
    watcher: Watcher | None,
) -> Callable[[TacticalMap, ProfileSource, Sequence[Term]], Planner]:
    return partial(WatchedPlanner, watcher) if watcher else Planner
