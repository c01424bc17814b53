"""The best path to the goals with no stops, kept within the profile's `max_stretch`."""

import numpy as np

from planner.compiled import as_int64, subroutine
from planner.maps.path import WHOLE, Path
from planner.pricing.link_prices import scale_prices
from planner.pricing.path_costs import cost_path
from planner.pricing.surcharges import has_obstacles
from planner.search.astar import NO_BUDGET
from planner.search.heuristic import EXACT, aim_at_goals, heuristic_weight
from planner.search.legs import begin_path, entries
from planner.search.tables import Search

_ROUNDING_SECONDS = 1e-3
_WEAKER_WEIGHTS = (0.5, 0.2, 0.0)


@subroutine
def search_directly(search: Search) -> float:
    """Leaves the path in `search.best`, and returns the most seconds that any path may take."""
    settings, best = search.request.settings, search.best
    aim_at_goals(search, heuristic_weight(search, as_int64(search.request.goals[0])))
    begin_path(search, best, settings.budget or as_int64(NO_BUDGET))
    if best.summary.status != WHOLE or settings.max_stretch == 0:
        return np.inf
    longest = settings.max_stretch * _least_seconds(search) + _ROUNDING_SECONDS
    if best.summary.seconds > longest and has_obstacles(search.prices.scene):
        search_shortest(search, search.trial)
        longest = settings.max_stretch * search.trial.summary.seconds + _ROUNDING_SECONDS
    for scale in _WEAKER_WEIGHTS:
        if best.summary.seconds > longest:
            _search_at_scale(search, best, scale)
    return longest


@subroutine
def search_shortest(search: Search, path: Path) -> None:
    """Makes `path` the quickest that the bot may take."""
    _search_at_scale(search, path, np.float64(0))


@subroutine
def _search_at_scale(search: Search, path: Path, scale: float) -> None:
    """Searches with the weights scaled down, and then costs the path at the true ones."""
    scale_prices(search.prices, scale)
    aim_at_goals(search, EXACT)
    begin_path(search, path, as_int64(NO_BUDGET))
    scale_prices(search.prices, 1.0)
    if path.summary.status == WHOLE:
        cost_path(search.prices, path)


@subroutine
def _least_seconds(search: Search) -> float:
    """Returns the quickest time to any goal, by the travel table, which knows no obstacles."""
    request, least = search.request, np.inf
    for entry in entries(search):
        if entry.waypoint >= 0:
            for goal in request.goals[: request.header.goal_count]:
                onward = np.float64(search.world.seconds_to[goal, entry.waypoint])
                least = min(least, entry.seconds + onward)
    return least
