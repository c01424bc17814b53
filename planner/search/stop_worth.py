"""What the pickups on a path are worth, and which of them a bot leaves to its team-mates."""

import numpy as np

from defilade.base.arrays import Doubles
from defilade.base.compiled import as_int64, fill, inlined, subroutine
from defilade.planner.maps.path import FOUND, Path
from defilade.planner.memory.layout import BotMemory, TeamMemory, release_claims
from defilade.planner.memory.respawns import chance_there
from defilade.planner.search.tables import Search
from defilade.planner.terms.pickup_needs import Supplies, counting_on, stays, supplies_of, take

_ROUNDING_SECONDS = 1e-3


@subroutine
def share_of_worth(search: Search, team: TeamMemory, pickup: int, arrival: float) -> float:
    """Returns the share of its full worth that a pickup has for a bot that comes at `arrival`.

    A far pickup counts for less, since the bot may die or get another goal on the way.
    """
    request, settings, claim = search.request, search.request.settings, team.claims[pickup]
    share = 1.0
    if settings.stop_fade_seconds > 0:
        share /= 1 + max(arrival - request.header.time, 0.0) / settings.stop_fade_seconds
    if stays(request, search.world.pickups[pickup]):
        return share
    if (
        claim.bot != search.prices.scene.summary.bot
        and request.header.time <= claim.arrival < arrival
    ):
        return 0.0
    return share * chance_there(team.respawns[pickup], arrival, settings.stale_seconds)


@subroutine
def supplies_for(search: Search, team: TeamMemory, path: Path) -> Supplies:
    """Returns what the bot has, counting a weapon at the path's goal.

    A bot that is fetching a weapon gains nothing from a weaker one, and may even settle for it.
    """
    has = supplies_of(search.prices.scene)
    arrival = search.request.header.time + path.summary.seconds
    for index, pickup in enumerate(search.world.pickups):
        if pickup.waypoint == path.summary.last and (
            stays(search.request, pickup) or chance_there(team.respawns[index], arrival, 0.0) > 0.5
        ):
            has = counting_on(has, pickup)
    return has


@subroutine
def value_stops(search: Search, team: TeamMemory, path: Path) -> bool:
    """Sets what the stops are worth. Returns whether all may be there, and are of use."""
    path.summary.worth = 0.0
    if path.summary.stop_count == 0:
        return True
    has, are_all_useful = supplies_for(search, team, path), True
    for stop in path.stops[: path.summary.stop_count]:
        pickup = search.world.pickups[stop.pickup]
        need, has = take(search.request, has, pickup)
        share = share_of_worth(search, team, stop.pickup, _arrival(search, path, stop.links_before))
        stop.worth = share * need * np.float64(search.prices.weights.pickups[pickup.kind])
        path.summary.worth += stop.worth
        are_all_useful = are_all_useful and bool(stop.worth > 0)
    return are_all_useful


@subroutine
def value_pickups_passed(search: Search, team: TeamMemory, path: Path, worths: Doubles) -> None:
    """Sets each pickup's worth if the path takes it, as a stop or in passing, and else 0."""
    request, world, weights = search.request, search.world, search.prices.weights.pickups
    has, summary = supplies_of(search.prices.scene), path.summary
    fill(worths, 0)
    for passed in range(summary.links_begun, summary.link_count + 1):
        waypoint = as_int64(world.network.end[path.links[passed - 1]]) if passed else summary.first
        for index, pickup in enumerate(world.pickups):
            if pickup.waypoint == waypoint and worths[index] == 0 and not summary.is_direct:
                share = share_of_worth(search, team, index, _arrival(search, path, passed))
                if share > 0:
                    need, has = take(request, has, pickup)
                    worths[index] = share * need * np.float64(weights[pickup.kind])


@subroutine
def claim_pickups(search: Search, bot: BotMemory, team: TeamMemory) -> None:
    """Renews the bot's claims: to its stops or, if it has none, to a pickup at its goal."""
    path, scene = search.best, search.prices.scene
    release_claims(team, bot)
    if path.summary.status != FOUND or scene.summary.is_standing:
        return
    for stop in path.stops[: path.summary.stop_count]:
        _claim(search, team, stop.pickup, stop.links_before)
    if path.summary.stop_count > 0 or path.summary.is_direct:
        return
    for index, pickup in enumerate(search.world.pickups):
        if pickup.waypoint == path.summary.last:
            need, _ = take(search.request, supplies_of(scene), pickup)
            if need > 0:
                _claim(search, team, index, path.summary.link_count)


@subroutine
def _claim(search: Search, team: TeamMemory, pickup: int, links_before: int) -> None:
    arrival = _arrival(search, search.best, links_before)
    if share_of_worth(search, team, pickup, arrival) > 0:
        team.claims[pickup].bot = search.prices.scene.summary.bot
        team.claims[pickup].arrival = arrival


@inlined
def _arrival(search: Search, path: Path, links_before: int) -> float:
    seconds = path.summary.seconds - seconds_after(search, path, links_before)
    return search.request.header.time + seconds + _ROUNDING_SECONDS


@inlined
def seconds_after(search: Search, path: Path, links_before: int) -> float:
    seconds = path.summary.ending_seconds
    for link in path.links[links_before : path.summary.link_count]:
        seconds += search.world.network.seconds[link]
    return seconds
