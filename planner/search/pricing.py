"""What every link, and a whole path, costs at this moment."""

import numpy as np

from planner.compiled import fill, inlined, subroutine, whole
from planner.costs.link_prices import UNKNOWN, price_of
from planner.costs.situational_terms import PROXIMITY
from planner.costs.terms import FIRST_STATIC
from planner.costs.weighting import Strategy
from planner.game import RUN_SPEED
from planner.maps.locator import AT_WAYPOINT
from planner.memory.layout import BotMemory
from planner.prefetching import prefetch
from planner.search.path import Path
from planner.search.workspace import Workspace
from planner.vectors import distance, position_of, row

_FAILED_LINK_SECONDS = 60.0  # Finite, so that the only way there is still gets another try.


@subroutine
def price(work: Workspace, strategy: Strategy, bot: BotMemory, boldness: float) -> None:
    """With a `boldness` of 1, no term counts. Barriers count whatever it is."""
    weights, priced = work.weights, work.prices.weights
    for threat in work.scene.threats[: work.scene.tally[0].threats]:
        prefetch(work.terrain.link_views[threat.point])
        if weights[PROXIMITY]:
            prefetch(work.terrain.travel_ticks[threat.waypoint])
    prefetch(work.terrain.travel[work.footing[0].origin])
    prefetch(work.static.tables[work.goals[0], 0])
    for index in range(len(weights)):
        priced[index] = weights[index] * (1 - boldness)
    price_terms(work, strategy)
    has_variety = strategy.variety > 0 and boldness < 1
    if has_variety or work.footing[0].has_obstacles:
        work.prices.tariff[0].has_surcharges = True
        fill(work.prices.surcharges, 0)
        if has_variety:
            _add_variety(work, strategy.variety)
        _add_obstacles(work, bot)


@inlined
def price_terms(work: Workspace, strategy: Strategy) -> None:
    """Start afresh, with each term at its weight in `work.prices`, and with no surcharges."""
    fill(work.prices.known, UNKNOWN)
    tariff = work.prices.tariff[0]
    tariff.origin, tariff.fade_rate = work.footing[0].origin, strategy.fade_rate
    tariff.has_surcharges = tariff.has_static = False
    for term in range(work.prices.static_seconds.shape[1]):
        tariff.has_static |= work.prices.weights[FIRST_STATIC + term] > 0


@subroutine
def _add_variety(work: Workspace, variety: float) -> None:
    """Noise that only adds, so that the heuristic stays admissible."""
    surcharges, seconds = work.prices.surcharges, work.terrain.network.seconds
    for link in range(len(surcharges)):
        # The finaliser of SplitMix64.
        bits = np.uint64(work.footing[0].seed) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(link)
        bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
        surcharges[link] += variety * seconds[link] * (bits >> np.uint64(40)) / 2.0**24


@subroutine
def _add_obstacles(work: Workspace, bot: BotMemory) -> None:
    surcharges, barriers, body = (
        work.prices.surcharges,
        work.question.barriers,
        work.question.body[0],
    )
    for link in range(len(surcharges) * body.has_barriers):
        surcharges[link] += barriers[0, link]
    for failed in bot.failed_links:
        if failed.until > body.time:
            surcharges[failed.link] += _FAILED_LINK_SECONDS


@subroutine
def link_cost(work: Workspace, link: int) -> float:
    return float(work.terrain.network.seconds[link] + price_of(work.prices, whole(link)))


@inlined
def approach(work: Workspace, link: int, waypoint: int) -> tuple[float, float, float]:
    """The cost, seconds and length from the bot to `waypoint`, along `link` unless that is -1."""
    network = work.terrain.network
    gap = distance(position_of(work.question.body[0]), row(network.position, waypoint))
    if link < 0:
        gap = gap if gap > AT_WAYPOINT else 0.0
        return gap / RUN_SPEED, gap / RUN_SPEED, gap
    share = gap / max(network.length[link], 1.0)
    cost = link_cost(work, link)
    if cost == np.inf and work.question.barriers[1, link] < 1 - min(share, 1.0):
        cost = network.seconds[link] + 0.0  # Whatever bars this link is not ahead of the bot.
    return max(share, 1e-6) * cost, share * network.seconds[link], gap


@inlined
def measure(work: Workspace, path: Path) -> None:
    """Set the path's seconds and length."""
    head, network, links = path.head[0], work.terrain.network, path.links
    _, seconds, length = approach(work, whole(links[0]) if head.has_lead else -1, head.first)
    for index in range(head.has_lead, head.links):
        seconds += network.seconds[np.uint32(links[index])]
        length += network.length[np.uint32(links[index])]
    head.seconds, head.length = seconds, length


@subroutine
def total_up(work: Workspace, path: Path) -> None:
    """Set the path's seconds, length and cost."""
    head = path.head[0]
    measure(work, path)
    head.cost = approach(work, whole(path.links[0]) if head.has_lead else -1, head.first)[0]
    for link in path.links[head.has_lead : head.links]:
        head.cost += link_cost(work, link)
