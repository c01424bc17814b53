"""When to search, and when a new path is worth leaving the old one for."""

import numpy as np

from defilade.base.compiled import subroutine
from defilade.planner import changes
from defilade.planner.maps.path import FOUND, NO_PATH, PARTIAL, PathSummary, copy_path
from defilade.planner.memory.layout import BotMemory, TeamMemory
from defilade.planner.memory.progress import would_circle
from defilade.planner.pricing.path_costs import cost_path
from defilade.planner.search.direct import is_survivable, search_directly
from defilade.planner.search.stop_worth import claim_pickups, value_stops
from defilade.planner.search.stops import add_stops
from defilade.planner.search.tables import Search
from defilade.planner.state import ESCAPE

_LEAST_SWITCH_SECONDS = 0.2


@subroutine
def choose_path(search: Search, bot: BotMemory, team: TeamMemory) -> None:
    """Chooses the old path or a new one, and leaves it in `search.best` and in the bot's memory."""
    own, settings = bot.summary, search.request.settings
    was_direct = bot.route.summary.is_direct
    scene = search.prices.scene.summary
    scene.change = max(scene.change, _recheck_old_path(search, bot, team))
    can_keep = scene.change == changes.KEPT
    is_due = own.needs_search or own.time >= own.searched_at + settings.replan_seconds - 1e-6
    is_new = False
    begins_escape = scene.intent == ESCAPE and not own.has_escaped
    own.has_escaped |= begins_escape
    if is_due or begins_escape or not can_keep:
        escape_limit = _search(search, bot, team)
        old, new = bot.route.summary, search.best.summary
        if can_keep and begins_escape and old.stop_count > 0 and old.seconds > escape_limit:
            scene.change, can_keep = changes.NEW_INTENT, False
        is_new = not can_keep or (
            _is_clearly_better(new, old, settings.switch_margin)
            and not would_circle(search.request, bot, search.best)
        )
    if is_new and can_keep:
        scene.change = changes.BETTER
        copy_path(bot.route, search.replaced)
    if is_new:
        copy_path(search.best, bot.route)
        is_whole = search.best.summary.status == FOUND
        own.goal = search.best.summary.last if is_whole else search.request.goals[0]
    else:
        copy_path(bot.route, search.best)
    if search.request.counts.is_exact and _goes_directly(search):
        is_new = not was_direct
        if scene.change < changes.NEW_INTENT:
            scene.change = changes.DIRECT
        bot.route.summary.is_direct = True
        bot.route.summary.status = NO_PATH
    if search.request.header.is_remembered:
        claim_pickups(search, bot, team)
    search.best.summary.is_new = is_new
    search.best.summary.intent = scene.intent


@subroutine
def _goes_directly(search: Search) -> bool:
    """Takes the run straight to the goal, if it exists and costs no more. Returns whether so."""
    if not search.request.direct.exists:
        return False
    best, direct = search.best.summary, search.trial.summary
    direct.status = FOUND
    direct.is_direct = True
    direct.link_count = direct.links_begun = direct.stop_count = 0
    cost_path(search.prices, search.trial)
    reaches_the_spot = best.status == FOUND and not search.request.counts.falls_short
    if reaches_the_spot and best.cost + _LEAST_SWITCH_SECONDS < direct.cost:
        return False
    copy_path(search.trial, search.best)
    return True


@subroutine
def _recheck_old_path(search: Search, bot: BotMemory, team: TeamMemory) -> int:
    """Costs the remainder of the bot's route afresh. Returns `KEPT`, or why it cannot be."""
    old = bot.route.summary
    leads_on = old.status == FOUND or (old.status == PARTIAL and old.link_count > 0)
    if not leads_on or old.stop_count > search.request.settings.max_stops:
        return changes.FIRST
    cost_path(search.prices, bot.route)
    if not value_stops(search, team, bot.route):
        return changes.STOP_LOST
    if old.cost == np.inf or not is_survivable(search.prices, bot.route):
        return changes.BARRED
    return changes.KEPT


@subroutine
def _search(search: Search, bot: BotMemory, team: TeamMemory) -> float:
    """Leaves a new path in `search.best`. Returns the most seconds that an escape allows one."""
    own, settings, best = bot.summary, search.request.settings, search.best.summary
    own.searched_at = own.time
    own.needs_search = False
    longest, escape_limit = search_directly(search), np.inf
    if best.status == FOUND and settings.max_stops:
        # Each search would allow a new detour, so the first one's limit holds for the whole trip.
        if own.trip_deadline == np.inf:
            own.trip_deadline = own.time + longest
        # This limit outlasts the escape, or wavering odds would bring a long detour back.
        if own.has_escaped and settings.escape_stop_stretch > 0:
            escape_limit = settings.escape_stop_stretch * best.seconds
            own.trip_deadline = min(own.trip_deadline, own.time + escape_limit)
        add_stops(search, bot, team, min(longest, own.trip_deadline - own.time))
    return escape_limit


@subroutine
def _is_clearly_better(new: PathSummary, old: PathSummary, switch_margin: float) -> bool:
    if new.status != FOUND:  # A partial route is followed to its end, or the bot would dither.
        return False
    if old.status == PARTIAL:
        return True
    margin = max(switch_margin * old.cost, _LEAST_SWITCH_SECONDS) if switch_margin else 0.0
    return new.cost - new.worth < old.cost - old.worth - margin
