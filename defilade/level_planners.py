"""A planner in the bots' own process for each level that their server runs."""

from collections.abc import Callable, Sequence

from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.planner import Planner
from defilade.planner.terms.terms import Term
from defilade.planner.watching.watched import planner_maker
from defilade.planner.watching.watcher import Watcher


class LevelPlanners:
    def __init__(
        self,
        find_map: Callable[[str], TacticalMap | None],
        terms: Sequence[Term],
        watcher: Watcher | None = None,
    ) -> None:
        self._make_planner = planner_maker(watcher)
        self._find_map, self._terms = find_map, terms
        self._planners: dict[TacticalMap, Planner] = {}

    def find(self, level: str) -> Planner | None:
        """Returns None until the level's analysis is ready."""
        if (world := self._find_map(level)) is None:
            return None
        if world not in self._planners:
            self._planners[world] = self._make_planner(world, "balanced", self._terms)
            self._planners[world].warm_up(wait=False)
        return self._planners[world]
