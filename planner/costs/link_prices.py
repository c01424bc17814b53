"""What a link costs beyond its travel time.

A search looks at a few dozen links, so this is worked out only for those, and once a request.
"""

from typing import NamedTuple

import numpy as np

from planner.arrays import Floats
from planner.compiled import inlined
from planner.costs.scene import Scene, Terrain
from planner.costs.situational_terms import situational_share
from planner.costs.terms import FIRST_STATIC
from planner.records import Layout, Records

UNKNOWN = -1.0
TARIFF = Layout(origin=int, fade_rate=float, has_surcharges=int, has_static=int)


class Prices(NamedTuple):
    terrain: Terrain
    scene: Scene
    tariff: Records
    weights: Floats
    static_seconds: Floats
    """`[link, term]`."""
    extra_seconds: Floats
    """`[term, link]`, for the terms that users measure at every request."""
    surcharges: Floats
    """Variety, barriers and failed links."""
    known: Floats
    """Each link's price, or `UNKNOWN`."""


@inlined
def price_of(prices: Prices, link: int | np.uint32) -> float:
    index = np.uint32(link)  # Unsigned, which spares numba a check for counting from the end.
    if prices.known[index] == UNKNOWN:
        prices.known[index] = _work_out(prices, index)
    price: float = prices.known[index]
    return price


@inlined
def _work_out(prices: Prices, link: np.uint32) -> float:
    terrain, tariff, weights = prices.terrain, prices.tariff[0], prices.weights
    static, extra = prices.static_seconds, prices.extra_seconds
    lasting = prices.surcharges[link] if tariff.has_surcharges else np.float32(0)
    for term in range(static.shape[1] if tariff.has_static else 0):
        lasting += weights[np.uint32(FIRST_STATIC + term)] * static[link, term]
    passing = (
        situational_share(terrain, prices.scene, weights, link) * terrain.network.seconds[link]
    )
    for term in range(len(extra)):
        passing += weights[FIRST_STATIC + static.shape[1] + term] * extra[term, link]
    if passing == 0:
        return float(lasting)
    # Things will have changed by the time the bot gets to a far link.
    away = terrain.travel[np.uint32(tariff.origin), np.uint32(terrain.network.start[link])]
    fade = 1 / (1 + tariff.fade_rate * (away if away < 1e6 else 1e6))
    return float(lasting + fade * passing)
