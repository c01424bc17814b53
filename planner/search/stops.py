"""Pickups as stops: the most promising are tried in turn, and kept if they repay their detour."""

import numpy as np

from planner import limits
from planner.compiled import copy, subroutine, whole
from planner.costs.pickups import stays, supplies_of, take
from planner.costs.terms import FIRST_PICKUP
from planner.costs.weighting import Strategy
from planner.memory.layout import BotMemory, TeamMemory
from planner.search.legs import aim, extend, heuristic_weight, leave_bot
from planner.search.path import WHOLE, Path, copy_path
from planner.search.pricing import total_up
from planner.search.workspace import Workspace

_LEAST_GAIN = 0.05
_MOST_REFUSALS = 3
_RETRY_SECONDS = 20.0


@subroutine
def add_stops(
    work: Workspace, strategy: Strategy, bot: BotMemory, team: TeamMemory, longest: float
) -> None:
    best, trial = work.best, work.trial
    # One that is still there after a stop could not be taken, and the bot must not circle it.
    long_ago = work.question.body[0].time - _RETRY_SECONDS
    for index in range(len(work.promise)):
        work.promise[index] = bot.stopped_at[index] < long_ago
    _update_promise(work)
    refusals = 0
    while best.head[0].stops < strategy.max_stops and refusals < _MOST_REFUSALS:
        pickup, gap = _most_promising(work, team, longest)
        if pickup < 0:
            return
        work.promise[pickup] = 0
        refusals += 1
        if _try_stop(work, strategy, pickup, gap) and trial.head[0].seconds <= longest:
            detour = trial.head[0].cost - best.head[0].cost
            all_there = value_stops(work, team, trial)
            if all_there and trial.head[0].worth - best.head[0].worth > detour + _LEAST_GAIN:
                trial.stops[gap].detour = max(detour, 0.0)
                copy_path(trial, best)
                _update_promise(work)
                refusals -= 1


@subroutine
def value_stops(work: Workspace, team: TeamMemory, path: Path) -> bool:
    """Set what the stops are worth in their order. False if one will be missing or of no use."""
    body, head, seconds = work.question.body[0], path.head[0], work.terrain.network.seconds
    has, all_there, head.worth = supplies_of(body), True, 0.0
    for stop in path.stops[: head.stops]:
        arrival = body.time + head.seconds
        for link in path.links[stop.after : head.links]:
            arrival -= seconds[link]
        pickup = work.pickups[stop.pickup]
        need, has = take(has, pickup)
        stop.worth = need * work.weights[FIRST_PICKUP + pickup.kind]
        head.worth += stop.worth
        all_there &= stop.worth > 0 and _is_there(work, team, stop.pickup, arrival + 1e-3)
    return all_there


@subroutine
def _is_there(work: Workspace, team: TeamMemory, pickup: int, time: float) -> bool:
    if stays(work.pickups[pickup], work.question.body[0].weapon_stay):
        return True
    respawn = team.respawns[pickup]
    has_appeared = time >= work.pickups[pickup].first_at or respawn.seen_at >= 0
    return bool(has_appeared and time >= respawn.back_at)


@subroutine
def _update_promise(work: Workspace) -> None:
    """What each untried pickup would be worth after the stops so far."""
    pickups, promise, weights = work.pickups, work.promise, work.weights
    has = supplies_of(work.question.body[0])
    for stop in work.best.stops[: work.best.head[0].stops]:
        has = take(has, pickups[stop.pickup])[1]
    for index in range(len(promise)):
        if promise[index] > 0:
            promise[index] = (
                take(has, pickups[index])[0] * weights[FIRST_PICKUP + pickups[index].kind]
            )


@subroutine
def _most_promising(work: Workspace, team: TeamMemory, longest: float) -> tuple[int, int]:
    """By the travel table: the pickup, or -1, and how many of the stops come before it."""
    best, pickups, promise = work.best, work.pickups, work.promise
    head, seconds = best.head[0], work.terrain.network.seconds
    choice, most, start = (-1, 0), _LEAST_GAIN, work.footing[0].origin
    left = head.seconds
    for gap in range(head.stops + 1):
        is_last = gap == head.stops
        end = head.last if is_last else pickups[best.stops[gap].pickup].waypoint
        stop_link, after = head.links if is_last else best.stops[gap].after, 0.0
        for link in best.links[stop_link : head.links]:
            after += seconds[link]
        out, back = work.terrain.travel[start], work.static.tables[end, 0]
        # The tactical way may be the longer one, and a pickup beside either is worth a try.
        direct, slack = left - after, longest - head.seconds
        for index in range(len(promise)):
            if promise[index] > most:
                waypoint = pickups[index].waypoint
                detour = out[waypoint] + back[waypoint] - direct
                gain = promise[index] - max(detour, 0.0)
                if gain > most and detour <= slack:
                    latest = work.question.body[0].time + head.seconds - left + out[waypoint] + 1
                    if _is_there(work, team, index, latest):
                        choice, most = (index, gap), gain
        start, left = end, after
    return choice


@subroutine
def _try_stop(work: Workspace, strategy: Strategy, pickup: int, gap: int) -> bool:
    """Make `work.trial` the path with this stop put in. False if no way leads there or on."""
    best, trial, head = work.best, work.trial, work.trial.head[0]
    stop_count, target = best.head[0].stops, work.queue[:1]
    target[0] = work.pickups[pickup].waypoint
    aim(work, target, heuristic_weight(work, strategy, target[0]))
    if gap == 0:
        leave_bot(work, trial, whole(limits.WAYPOINTS))
    else:
        copy_path(best, trial)
        head.links, head.last = (
            best.stops[gap - 1].after,
            work.pickups[best.stops[gap - 1].pickup].waypoint,
        )
    if head.status != WHOLE or (gap > 0 and not extend(work, trial)):
        return False
    trial.stops[gap].pickup, trial.stops[gap].after = pickup, head.links

    is_last = gap == stop_count
    target[0] = best.head[0].last if is_last else work.pickups[best.stops[gap].pickup].waypoint
    aim(work, target, heuristic_weight(work, strategy, target[0]))
    if not extend(work, trial):
        return False
    rejoined = best.head[0].links if is_last else best.stops[gap].after
    copy(best.stops[gap:], trial.stops[gap + 1 :], stop_count - gap)
    for later in trial.stops[gap + 1 : stop_count + 1]:
        later.after += head.links - rejoined
    copy(best.links[rejoined:], trial.links[head.links :], best.head[0].links - rejoined)
    head.links += best.head[0].links - rejoined
    head.last, head.stops = best.head[0].last, stop_count + 1
    total_up(work, trial)
    return bool(head.cost < np.inf)
