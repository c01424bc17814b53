"""Pickups as stops: the most promising are tried in turn, and kept if they repay their detour.

A path with n stops has n + 1 legs. Trying a stop searches one leg again, by way of the pickup.
"""

import numpy as np

from defilade.base.compiled import as_int64, copy, inlined, subroutine
from defilade.planner.maps.path import FOUND, Path, copy_path
from defilade.planner.memory.arrival_times import seconds_to_reach
from defilade.planner.memory.layout import BotMemory, TeamMemory
from defilade.planner.memory.progress import would_circle
from defilade.planner.pricing.path_costs import cost_path
from defilade.planner.pricing.surcharges import last_resort_cost
from defilade.planner.search.astar import NO_BUDGET
from defilade.planner.search.direct import is_survivable
from defilade.planner.search.legs import aim_at, begin_path, extend_path, heuristic_weight
from defilade.planner.search.stop_worth import (
    seconds_after,
    share_of_worth,
    supplies_for,
    value_stops,
)
from defilade.planner.search.tables import Search
from defilade.planner.terms.pickup_needs import take

_LEAST_GAIN_SECONDS = 0.05
_MOST_REFUSALS = 3
_RETRY_SECONDS = 20.0
_TABLE_SLACK_SECONDS = 1.0  # A route is often slower than the travel table.


@subroutine
def add_stops(search: Search, bot: BotMemory, team: TeamMemory, longest: float) -> None:
    """Puts stops into `search.best`, which may then take up to `longest` seconds."""
    best, trial = search.best, search.trial
    # A pickup that is still there after a stop cannot be taken, so it is not retried at once.
    long_ago = search.request.header.time - _RETRY_SECONDS
    for pickup in range(len(search.promise)):
        search.promise[pickup] = bot.stopped_at[pickup] < long_ago
    refusals, most_refusals = 0, _MOST_REFUSALS
    if search.prices.settings.squad_spread > 0:
        _leave_pickups_to_squad_mates(search)
        most_refusals = 1  # The travel table knows nothing of overlap, so most trials would fail.
    while best.summary.stop_count < search.request.settings.max_stops and refusals < most_refusals:
        _update_promise(search, team)
        pickup, leg = _most_promising(search, team, longest)
        if pickup < 0:
            return
        search.promise[pickup] = 0
        if _try_stop(search, pickup, leg) and _trial_repays(search, bot, team, longest):
            trial.stops[leg].detour = max(trial.summary.cost - best.summary.cost, 0.0)
            copy_path(trial, best)
        else:
            refusals += 1


@subroutine
def _leave_pickups_to_squad_mates(search: Search) -> None:
    """Rules out each pickup that lies on a squad-mate's route, or on its side of the goal."""
    for index, pickup in enumerate(search.world.pickups):
        search.promise[index] *= search.prices.overlap.by_waypoint[pickup.waypoint] < 1


@subroutine
def _trial_repays(search: Search, bot: BotMemory, team: TeamMemory, longest: float) -> bool:
    best, trial = search.best.summary, search.trial.summary
    if trial.seconds > longest or not is_survivable(search.prices, search.trial):
        return False
    scene = search.prices.scene
    if last_resort_cost(scene, search.trial) > last_resort_cost(scene, search.best):
        return False  # No pickup is worth that, however high its weight.
    if would_circle(search.request, bot, search.trial) or not value_stops(
        search, team, search.trial
    ):
        return False
    return trial.worth - best.worth > trial.cost - best.cost + _LEAST_GAIN_SECONDS


@subroutine
def _update_promise(search: Search, team: TeamMemory) -> None:
    """Sets what each untried pickup would be worth after the stops so far."""
    request, pickups, best = search.request, search.world.pickups, search.best
    has = supplies_for(search, team, best)
    for stop in best.stops[: best.summary.stop_count]:
        _, has = take(request, has, pickups[stop.pickup])
    for index, pickup in enumerate(pickups):
        if search.promise[index] > 0:
            need, _ = take(request, has, pickup)
            search.promise[index] = need * np.float64(search.prices.weights.pickups[pickup.kind])


@subroutine
def _most_promising(search: Search, team: TeamMemory, longest: float) -> tuple[int, int]:
    """Returns the pickup that gains most by the travel table, or -1, and the leg that it is on."""
    world, scene, best, promise = search.world, search.prices.scene, search.best, search.promise
    choice, most_gain = (-1, 0), _LEAST_GAIN_SECONDS
    start, seconds_left = search.location.origin, best.summary.seconds
    for leg in range(best.summary.stop_count + 1):
        end, links_before_end = _end_of_leg(search, leg)
        onward = seconds_after(search, best, links_before_end)
        set_out_at = search.request.header.time + best.summary.seconds - seconds_left
        for index in range(len(promise)):
            if promise[index] <= most_gain:
                continue
            via = world.pickups[index].waypoint
            out = world.seconds_from[start, via] if leg else seconds_to_reach(scene, via)
            back = world.seconds_to[end, via]
            # The tactical way may be the longer one, and a pickup beside either is worth a try.
            detour = np.float64(out + back) - (seconds_left - onward)
            lost = max(detour, 0.0)
            if promise[index] - lost > most_gain and detour <= longest - best.summary.seconds:
                arrival = set_out_at + out + _TABLE_SLACK_SECONDS
                gain = promise[index] * share_of_worth(search, team, index, arrival) - lost
                if gain > most_gain:
                    choice, most_gain = (index, leg), gain
        start, seconds_left = end, onward
    return choice


@subroutine
def _try_stop(search: Search, pickup: int, leg: int) -> bool:
    """Makes `search.trial` the best path with this stop put in. Returns whether there is a way."""
    best, trial = search.best, search.trial
    _aim(search, search.world.pickups[pickup].waypoint)
    if leg == 0:
        begin_path(search, trial, as_int64(NO_BUDGET))
        if trial.summary.status != FOUND:
            return False
    else:
        copy_path(best, trial)
        trial.summary.last, trial.summary.link_count = _end_of_leg(search, leg - 1)
        if not extend_path(search, trial):
            return False
    trial.stops[leg].pickup = pickup
    trial.stops[leg].links_before = trial.summary.link_count
    end, links_before_end = _end_of_leg(search, leg)
    _aim(search, end)
    if not extend_path(search, trial):
        return False
    _rejoin(best, trial, leg, links_before_end)
    cost_path(search.prices, trial)
    return trial.summary.cost < np.inf


@subroutine
def _rejoin(best: Path, trial: Path, leg: int, links_replaced: int) -> None:
    """Gives `trial` the links and stops that `best` has after the leg."""
    links_left = best.summary.link_count - links_replaced
    copy(best.links[links_replaced:], trial.links[trial.summary.link_count :], links_left)
    copy(best.stops[leg:], trial.stops[leg + 1 :], best.summary.stop_count - leg)
    trial.summary.stop_count = best.summary.stop_count + 1
    for later in trial.stops[leg + 1 : trial.summary.stop_count]:
        later.links_before += trial.summary.link_count - links_replaced
    trial.summary.link_count += links_left
    trial.summary.last = best.summary.last


@inlined
def _aim(search: Search, waypoint: int) -> None:
    aim_at(search, waypoint, heuristic_weight(search, waypoint))


@inlined
def _end_of_leg(search: Search, leg: int) -> tuple[int, int]:
    """Returns the waypoint where that leg of the best path ends, and the links before it."""
    best = search.best
    if leg == best.summary.stop_count:
        return best.summary.last, best.summary.link_count
    return search.world.pickups[best.stops[leg].pickup].waypoint, best.stops[leg].links_before
