"""When to search, and when a new path is worth leaving the old one for."""

import numpy as np

from planner.compiled import subroutine
from planner.maps.path import PARTIAL, WHOLE, PathSummary, copy_path
from planner.memory.layout import BotMemory, TeamMemory
from planner.pricing.path_costs import cost_path
from planner.search.direct import search_directly
from planner.search.stops import add_stops, value_stops
from planner.search.tables import Search

_LEAST_SWITCH_SECONDS = 0.2


@subroutine
def choose_path(search: Search, bot: BotMemory, team: TeamMemory) -> None:
    """Leaves the choice in `search.best`, and in the bot's memory."""
    own, settings = bot.summary, search.request.settings
    can_keep = _recheck_old_path(search, bot, team)
    is_due = own.has_news or own.time >= own.searched_at + settings.replan_seconds - 1e-6
    is_new = False
    if is_due or not can_keep:
        _search(search, bot, team)
        old, new = bot.route.summary, search.best.summary
        is_new = not can_keep or _is_clearly_better(new, old, settings.switch_margin)
    if is_new:
        copy_path(search.best, bot.route)
        is_whole = search.best.summary.status == WHOLE
        own.goal = search.best.summary.last if is_whole else search.request.goals[0]
    else:
        copy_path(bot.route, search.best)
    search.best.summary.is_new = is_new
    search.best.summary.intent = search.prices.scene.summary.intent


@subroutine
def _recheck_old_path(search: Search, bot: BotMemory, team: TeamMemory) -> bool:
    """Costs the remainder of the bot's route afresh. Returns whether it can still be followed."""
    old = bot.route.summary
    leads_on = old.status == WHOLE or (old.status == PARTIAL and old.link_count > 0)
    if not leads_on or old.stop_count > search.request.settings.max_stops:
        return False
    cost_path(search.prices, bot.route)
    return value_stops(search, team, bot.route) and old.cost < np.inf


@subroutine
def _search(search: Search, bot: BotMemory, team: TeamMemory) -> None:
    own = bot.summary
    own.searched_at = own.time
    own.has_news = False
    longest = search_directly(search)
    if search.best.summary.status == WHOLE and search.request.settings.max_stops:
        # Each search would allow a new detour, so the first one's limit holds for the whole trip.
        if own.due_at == np.inf:
            own.due_at = own.time + longest
        add_stops(search, bot, team, min(longest, own.due_at - own.time))


@subroutine
def _is_clearly_better(new: PathSummary, old: PathSummary, switch_margin: float) -> bool:
    if new.status != WHOLE:  # A partial route is followed to its end, or the bot would dither.
        return False
    if old.status == PARTIAL:
        return True
    margin = max(switch_margin * old.cost, _LEAST_SWITCH_SECONDS) if switch_margin else 0.0
    return new.cost - new.worth < old.cost - old.worth - margin
