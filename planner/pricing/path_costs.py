"""What a whole path costs at the present prices, from where the bot stands."""

from typing import NamedTuple

import numpy as np

from planner.compiled import as_int64, inlined, subroutine
from planner.game import RUN_SPEED
from planner.maps.locator import AT_WAYPOINT
from planner.maps.path import Path
from planner.pricing.link_prices import Prices, price_of
from planner.vectors import distance, position_of, row


class Approach(NamedTuple):
    """The way from the bot to the first waypoint of a path."""

    cost: float
    seconds: float
    length: float


@subroutine
def link_cost(prices: Prices, link: int) -> float:
    return np.float64(prices.scene.world.network.seconds[link] + price_of(prices, link))


@subroutine
def approach(prices: Prices, link: int, waypoint: int) -> Approach:
    """Returns the rest of `link`, which ends at `waypoint`. With a link of -1, it runs straight."""
    request, network = prices.scene.request, prices.scene.world.network
    gap = distance(position_of(request.bot), row(network.position, waypoint))
    if link < 0:
        gap = gap if gap > AT_WAYPOINT else 0.0
        return Approach(cost=gap / RUN_SPEED, seconds=gap / RUN_SPEED, length=gap)
    share = gap / max(np.float64(network.length[link]), 1.0)
    cost, seconds = link_cost(prices, link), np.float64(network.seconds[link])
    if cost == np.inf and request.last_obstacles[link] < 1 - min(share, 1.0):
        cost = seconds  # Whatever bars this link is not ahead of the bot.
    return Approach(cost=max(share, 1e-6) * cost, seconds=share * seconds, length=gap)


@subroutine
def measure_path(prices: Prices, path: Path) -> None:
    """Sets the path's seconds and length."""
    summary, network = path.summary, prices.scene.world.network
    onto_path = _approach_to(prices, path)
    summary.seconds, summary.length = onto_path.seconds, onto_path.length
    for link in path.links[summary.links_begun : summary.link_count]:
        summary.seconds += network.seconds[link]
        summary.length += network.length[link]


@subroutine
def cost_path(prices: Prices, path: Path) -> None:
    """Sets the path's seconds, length and cost."""
    summary = path.summary
    measure_path(prices, path)
    summary.cost = _approach_to(prices, path).cost
    for link in path.links[summary.links_begun : summary.link_count]:
        summary.cost += link_cost(prices, as_int64(link))


@inlined
def _approach_to(prices: Prices, path: Path) -> Approach:
    link = as_int64(path.links[0]) if path.summary.links_begun else -1
    return approach(prices, link, path.summary.first)
