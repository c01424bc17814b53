"""A link's price: what it costs beyond its travel time, in seconds.

A search looks at only a few of the links, so a price is worked out when it is first asked for.
"""

from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Doubles, Floats
from defilade.base.compiled import by_index, fill, inlined, pin, subroutine
from defilade.base.compiled.records import Row, record
from defilade.planner.memory.arrival_times import seconds_until
from defilade.planner.memory.scene import Scene
from defilade.planner.pricing.overlap import Overlap, measure_overlap, new_overlap, overlap_of
from defilade.planner.pricing.static_costs import StaticTables
from defilade.planner.pricing.surcharges import has_obstacles, set_surcharges
from defilade.planner.pricing.weights import (
    ProfileTables,
    Weights,
    evaluate_weights,
    new_weights,
    read_inputs,
)
from defilade.planner.terms.situational_terms import SITUATIONAL_TERMS, LinkPart
from defilade.planner.terms.terms import TermSet
from defilade.planner.terms.weight_inputs import WEIGHT_INPUTS
from defilade.ut2004.vectors import row

_UNKNOWN = -1.0
_FARTHEST_SECONDS = 1e6
_SITUATIONAL_COUNT = len(SITUATIONAL_TERMS)
_situational_share = by_index(SITUATIONAL_TERMS.values(), "scene", "part")


class PriceSettings(Row):
    scale: float
    fade_rate: float
    harm_cost: float
    """The seconds that a point of health costs, while the least harmful path is sought."""
    squad_spread: float
    has_surcharges: bool
    has_static: bool


class Prices(NamedTuple):
    scene: Scene
    static: StaticTables
    users_factors: Doubles
    """What the profile's Python functions multiply each weight by."""
    users_seconds: Floats
    """`[term, link]`, for the users' terms that are measured at every request."""
    inputs: Doubles
    weights: Weights
    """The weights that the profile gives for this scene."""
    applied: Weights
    """The weights in force. They are lower while a route is being shortened or explained."""
    settings: PriceSettings
    surcharges: Floats
    overlap: Overlap
    cached: Floats


def new_prices(scene: Scene, static: StaticTables, terms: TermSet) -> Prices:
    link_count = len(scene.world.network.seconds)
    prices = Prices(
        scene=scene,
        static=static,
        users_factors=np.ones(len(terms.weight_names)),
        users_seconds=np.zeros((len(terms.per_request), link_count), np.float32),
        inputs=np.zeros(len(WEIGHT_INPUTS)),
        weights=new_weights(terms),
        applied=new_weights(terms),
        settings=record(PriceSettings),
        surcharges=np.zeros(link_count, np.float32),
        overlap=new_overlap(scene.world.network),
        cached=np.zeros(link_count, np.float32),
    )
    return pin(prices)


@subroutine
def set_prices(prices: Prices, profile: ProfileTables) -> None:
    read_inputs(prices.scene, prices.inputs)
    intent = prices.scene.summary.intent
    evaluate_weights(profile, prices.inputs, intent, prices.users_factors, prices.weights.all)
    fade_seconds = profile.settings.fade_seconds
    prices.settings.fade_rate = 1 / max(fade_seconds, 1e-3) if fade_seconds else 0.0
    prices.settings.harm_cost = 0.0
    if _has_squad_mates(prices.scene):
        measure_overlap(prices.scene.request, prices.overlap)
    scale_prices(prices, 1.0)


@subroutine
def scale_prices(prices: Prices, scale: float) -> None:
    """Puts each weight at this share of its value. Barriers and failed links count even at 0."""
    prices.settings.scale = scale
    for index in range(len(prices.weights.all)):
        prices.applied.all[index] = np.float64(prices.weights.all[index]) * scale
    forget_prices(prices)
    if _has_squad_mates(prices.scene):
        prices.settings.squad_spread = scale * prices.scene.request.settings.squad_spread
    variety = prices.scene.request.settings.variety if scale > 0 else 0.0
    if variety > 0 or has_obstacles(prices.scene):
        set_surcharges(prices.scene, variety, prices.settings.harm_cost, prices.surcharges)
        prices.settings.has_surcharges = True


@inlined
def _has_squad_mates(scene: Scene) -> bool:
    return scene.request.header.in_squad and scene.request.squad.mate_count > 0


@subroutine
def forget_prices(prices: Prices) -> None:
    """Starts afresh with the weights in `applied`, and with no surcharges or overlap."""
    fill(prices.cached, _UNKNOWN)
    prices.settings.squad_spread = 0.0
    prices.settings.has_surcharges = prices.settings.has_static = False
    for term, weight in enumerate(prices.applied.static):
        prices.settings.has_static |= weight > 0 and prices.static.is_anywhere[term]


@inlined
def price_of(prices: Prices, link: int) -> float:
    if prices.cached[link] == _UNKNOWN:
        surcharge = prices.surcharges[link] if prices.settings.has_surcharges else np.float32(0)
        network = prices.scene.world.network
        start, end = network.start[link], network.end[link]
        whole = LinkPart(link, row(network.position, start), row(network.position, end))
        fading = _fading_price(prices, whole)
        prices.cached[link] = surcharge + _lasting_price(prices, link) + fading
    price: float = prices.cached[link]
    return price


@subroutine
def price_of_part(prices: Prices, part: LinkPart, seconds: float) -> float:
    """Returns the terms' price for a run of `seconds` along a part of a link, or near it."""
    link_seconds = prices.scene.world.network.seconds[part.link]
    if link_seconds == 0:
        return 0.0
    price = _lasting_price(prices, part.link) + _fading_price(prices, part)
    return price * seconds / np.float64(link_seconds)


@inlined
def _lasting_price(prices: Prices, link: int) -> float:
    price = np.float32(0)
    if prices.settings.has_static:
        for term, weight in enumerate(prices.applied.static):
            price += weight * prices.static.link_seconds[link, term]
    if prices.settings.squad_spread > 0:
        overlap = overlap_of(prices.overlap, prices.scene.world.network, link)
        return np.float64(price) + prices.settings.squad_spread * overlap
    return np.float64(price)


@inlined
def _fading_price(prices: Prices, part: LinkPart) -> float:
    """Returns the situational terms' price, reduced for a link that the bot reaches later."""
    scene, network, link = prices.scene, prices.scene.world.network, part.link
    share = np.float64(0)
    for term in range(_SITUATIONAL_COUNT):
        weight = prices.applied.situational[term]
        if weight > 0:
            share += np.float64(weight) * _situational_share(term, scene, part)
    if not share >= 0:
        raise ValueError("One of SITUATIONAL_TERMS gave a negative share, or NaN.")
    price = share * network.seconds[link]
    for term, weight in enumerate(prices.applied.per_request):
        price += weight * prices.users_seconds[term, link]
    fade = 1 / (1 + prices.settings.fade_rate * min(seconds_until(scene, link), _FARTHEST_SECONDS))
    return np.float64(fade * price)
