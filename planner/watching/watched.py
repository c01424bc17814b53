"""A planner that tells a watcher what each named bot asks, and what it is given."""

from collections.abc import Callable, Sequence
from functools import partial

from defilade.planner.calls import Call
from defilade.planner.maps.path import FOUND
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.places.queries import Places
from defilade.planner.planner import Planner
from defilade.planner.profiles.profile_file import ProfileSource, load_profile
from defilade.planner.route import Explanation, Route
from defilade.planner.terms.terms import Term
from defilade.planner.watching.watcher import Sighting, Watcher


class WatchedPlanner(Planner):
    """It is a class of its own so that a planner that nobody watches pays nothing."""

    def __init__(
        self, watcher: Watcher, world: TacticalMap, profile: ProfileSource, terms: Sequence[Term]
    ) -> None:
        super().__init__(world, profile, terms)
        self._watcher = watcher

    @property
    def weights(self) -> dict[str, float]:
        """Each one, as the profile gave it for the latest request."""
        values = self._work.prices.weights.all.tolist()
        return dict(zip(self._terms.weight_names, values, strict=True))

    def _answer_plan(self, call: Call, profile: ProfileSource | None, explain: bool) -> Route:
        route = super()._answer_plan(call, profile, explain)
        if call.bot is not None:
            self._tell(call, profile)
            self._watcher.on_route(call, route, partial(self._explain, route), self._sightings)
        return route

    def _answer_query(self, call: Call, profile: ProfileSource | None) -> Places:
        places = super()._answer_query(call, profile)
        if call.bot is not None:
            self._tell(call, profile)
        return places

    def _tell(self, call: Call, profile: ProfileSource | None) -> None:
        self._watcher.on_call(call, self.profile if profile is None else load_profile(profile))

    def _explain(self, route: Route) -> Explanation | None:
        is_whole = self._work.search.best.summary.status == FOUND
        return route.explanation or (self._explainer.explain(route) if is_whole else None)

    def _sightings(self) -> list[Sighting]:
        return [(threat.point, threat.presence) for threat in self._explainer.threats()]


def planner_maker(
    watcher: Watcher | None,
) -> Callable[[TacticalMap, ProfileSource, Sequence[Term]], Planner]:
    return partial(WatchedPlanner, watcher) if watcher else Planner
