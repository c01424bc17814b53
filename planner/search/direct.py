"""The best path to the goals with no stops, kept within the profile's limit on stretch."""

import numpy as np

from defilade.base.compiled import as_int64, inlined, subroutine
from defilade.planner.maps.path import FOUND, NO_PATH, Path
from defilade.planner.pricing.link_prices import Prices, scale_prices
from defilade.planner.pricing.path_costs import cost_path, ending
from defilade.planner.pricing.surcharges import bars_shortcuts, can_refuse, has_obstacles
from defilade.planner.request.tables import Request
from defilade.planner.search.astar import NO_BUDGET
from defilade.planner.search.legs import (
    EXACT,
    aim_at_goals,
    begin_path,
    heuristic_weight,
    start_nodes,
)
from defilade.planner.search.tables import Search
from defilade.planner.state import ROAM

_ROUNDING_SECONDS = 1e-3
_HARM_ABOVE_ALL = 100.0
_WEAKER_WEIGHTS = (0.5, 0.2, 0.0)


@subroutine
def search_directly(search: Search) -> float:
    """Leaves the path in `search.best`, and returns the most seconds that any path may take."""
    settings, prices, best = search.request.settings, search.prices, search.best
    weight = heuristic_weight(search, as_int64(search.request.goals[0]))
    _search_for_a_survivable_path(search, best, weight, settings.budget or as_int64(NO_BUDGET))
    stretch = _most_stretch(search.request, prices.scene.summary.intent)
    if best.summary.status != FOUND or stretch == np.inf:
        return np.inf
    longest = stretch * _least_seconds(search) + _ROUNDING_SECONDS
    # The travel table takes shortcuts, so by itself it would leave too little time for stops.
    is_too_tight = settings.max_stops > 0 and bars_shortcuts(prices.scene)
    if is_too_tight or (best.summary.seconds > longest and has_obstacles(prices.scene)):
        search_shortest(search, search.trial)
        longest = stretch * search.trial.summary.seconds + _ROUNDING_SECONDS
    for scale in _WEAKER_WEIGHTS:
        if best.summary.seconds > longest:
            _search_at_scale(search, best, scale)
    return longest


@subroutine
def search_shortest(search: Search, path: Path) -> None:
    """Makes `path` the quickest that the bot may take."""
    _search_at_scale(search, path, np.float64(0))


@inlined
def _most_stretch(request: Request, intent: int) -> float:
    settings = request.settings
    stretch = settings.max_stretch if settings.max_stretch > 0 else np.inf
    if intent == ROAM and settings.roam_stretch > 0:
        stretch = settings.roam_stretch
    if request.header.flag_game and settings.flag_game_stretch > 0:
        return min(stretch, settings.flag_game_stretch)
    return stretch


@subroutine
def _search_at_scale(search: Search, path: Path, scale: float) -> None:
    """Searches with the weights scaled down, and then costs the path at the true ones."""
    scale_prices(search.prices, scale)
    _search_for_a_survivable_path(search, path, EXACT, as_int64(NO_BUDGET))
    scale_prices(search.prices, 1.0)
    if path.summary.status == FOUND:
        cost_path(search.prices, path)


@subroutine
def _search_for_a_survivable_path(search: Search, path: Path, weight: float, budget: int) -> None:
    """Searches for a path. If its links together kill, takes the least harmful path, or none."""
    prices = search.prices
    aim_at_goals(search, weight)
    begin_path(search, path, budget)
    if path.summary.status == NO_PATH or is_survivable(prices, path):
        return
    prices.settings.harm_cost = _HARM_ABOVE_ALL
    scale_prices(prices, prices.settings.scale)
    begin_path(search, path, budget)
    prices.settings.harm_cost = 0.0
    scale_prices(prices, prices.settings.scale)
    if path.summary.status != NO_PATH and is_survivable(prices, path):
        cost_path(prices, path)
    else:
        path.summary.status = NO_PATH
        path.summary.link_count = 0


@subroutine
def is_survivable(prices: Prices, path: Path) -> bool:
    """Returns whether the bot survives the path, or cannot avoid its harm."""
    if path.summary.harm >= prices.scene.request.bot.health:
        for link in path.links[path.summary.links_begun : path.summary.link_count]:
            if can_refuse(prices.scene, link):
                return False
    return True


@subroutine
def _least_seconds(search: Search) -> float:
    """Returns the quickest time to any goal, by the travel table, which knows no obstacles."""
    request, least = search.request, np.inf
    for start in start_nodes(search):
        if start.waypoint >= 0:
            for goal in range(request.header.goal_count):
                onward = np.float64(search.world.seconds_to[request.goals[goal], start.waypoint])
                last = ending(search.prices, goal)
                if last.cost < np.inf:
                    least = min(least, start.seconds + onward + last.seconds)
    return least
