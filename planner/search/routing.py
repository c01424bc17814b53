"""One whole request in compiled code."""

import numpy as np

from planner.compiled import kernel, subroutine
from planner.costs.weighting import Strategy
from planner.memory.layout import BotMemory, TeamMemory
from planner.pinning import Pinned, borrow
from planner.search.appraisal import INTENT_INPUT
from planner.search.legs import search_directly
from planner.search.observing import ALL_ON_MAP, observe
from planner.search.path import NO_PATH, PARTIAL, WHOLE, copy_path
from planner.search.pricing import price, total_up
from planner.search.stops import add_stops, value_stops
from planner.search.workspace import Workspace

_LEAST_SWITCH_SECONDS = 0.2

Pins = tuple[Pinned[Workspace], Pinned[Strategy], Pinned[BotMemory], Pinned[TeamMemory]]
Outcome = tuple[int, bool, int]
"""`ALL_ON_MAP` or the place that is not; whether the route is a new one; the intent."""


@kernel
def find_route(
    work: Pinned[Workspace],
    strategy: Pinned[Strategy],
    bot: Pinned[BotMemory],
    team: Pinned[TeamMemory],
) -> Outcome:
    """Answers `work.question`, and leaves the route in `work.best`."""
    return _find_route(borrow(work), borrow(strategy), borrow(bot), borrow(team))


@subroutine
def _find_route(work: Workspace, strategy: Strategy, bot: BotMemory, team: TeamMemory) -> Outcome:
    off_map = observe(work, strategy, bot, team)
    if off_map != ALL_ON_MAP:
        return off_map, False, 0
    price(work, strategy, bot, 0.0)
    is_new = _replan(work, strategy, bot, team)
    if is_new:
        copy_path(work.best, bot.route)
        is_whole = work.best.head[0].status == WHOLE
        bot.summary[0].goal = work.best.head[0].last if is_whole else work.goals[0]
    else:
        copy_path(bot.route, work.best)
    _choose_where_to_look(work)
    return ALL_ON_MAP, is_new, int(work.inputs[INTENT_INPUT])


@subroutine
def _replan(work: Workspace, strategy: Strategy, bot: BotMemory, team: TeamMemory) -> bool:
    """Whether `work.best` is to replace the remainder of the bot's route."""
    old, new, own = bot.route.head[0], work.best.head[0], bot.summary[0]
    is_usable = old.status == WHOLE or (old.status == PARTIAL and old.links > 0)
    is_usable &= old.stops <= strategy.max_stops
    if is_usable:
        total_up(work, bot.route)
        is_usable = value_stops(work, team, bot.route) and old.cost < np.inf
    is_due = own.time >= own.planned_at + strategy.replan_seconds - 1e-6
    if is_usable and not is_due and not own.has_news:
        return False
    own.planned_at, own.has_news = own.time, False
    longest = search_directly(work, strategy, bot, work.best)
    if new.status == WHOLE and strategy.max_stops:
        # Each search would allow a new detour, so the first one's limit holds for the whole trip.
        own.due_at = own.time + longest if own.due_at == np.inf else own.due_at
        add_stops(work, strategy, bot, team, min(longest, own.due_at - own.time))
    if not is_usable or old.status == PARTIAL:
        # A partial route is followed to its end, or the bot would dither between two.
        return bool(not is_usable or new.status == WHOLE)
    margin = max(
        strategy.switch_margin * old.cost, _LEAST_SWITCH_SECONDS * (strategy.switch_margin > 0)
    )
    return bool(new.status == WHOLE and new.cost - new.worth < old.cost - old.worth - margin)


@subroutine
def _choose_where_to_look(work: Workspace) -> None:
    head, views, looks = work.best.head[0], work.terrain.link_views, work.looks
    threats = work.scene.threats[: work.scene.tally[0].threats]
    for index in range(head.links if head.status != NO_PATH else 0):
        link, looks[index], most = work.best.links[index], -1, 0.0
        for threat in range(len(threats)):
            likelihood = threats[threat].presence * views[threats[threat].point, link]
            if likelihood > most:
                looks[index], most = threat, likelihood
