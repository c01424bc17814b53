"""A route's cost by term, beside the shortest route's."""

import numpy as np

from planner.arrays import Doubles
from planner.compiled import QuickStart, fill
from planner.costs.terms import TermSet
from planner.costs.weight_inputs import WEIGHT_INPUTS
from planner.maps.path import copy_path
from planner.pricing.link_prices import forget_prices
from planner.pricing.path_costs import cost_path
from planner.route import Explanation, Route, TermCost
from planner.search.direct import search_shortest
from planner.search.tables import Search


def explain_route(route: Route, search: Search, terms: TermSet) -> Explanation:
    """The route must be the one that `search` has just found."""
    prices = search.prices
    total, travel, by_term = np.zeros(2), np.zeros(2), np.zeros((len(terms.weight_names), 2))
    cost_by_term.run(search, total, travel, by_term)
    table = {"travel": TermCost(1.0, *travel.tolist())}
    for name, weight, cost in zip(
        terms.weight_names, prices.weights.all.tolist(), by_term, strict=True
    ):
        if name in terms.names:
            table[name] = TermCost(weight, *(weight * np.maximum(cost - travel, 0)).tolist())
    rest = total - np.sum([(term.route, term.shortest) for term in table.values()], axis=0)
    if (rest > 1e-3 * total + 1e-3).any():  # Variety, failed links and forbidden ground.
        table["other"] = TermCost(1.0, *np.maximum(rest, 0).tolist())
    reasons = [
        f"{stop.type} at {stop.waypoint} is worth {stop.worth:.1f} s to the bot,"
        f" and the detour costs {stop.detour:.1f} s."
        for stop in route.stops
    ]
    inputs = dict(zip(WEIGHT_INPUTS, prices.inputs.tolist(), strict=True))
    return Explanation(table, inputs, reasons)


@QuickStart
def cost_by_term(search: Search, total: Doubles, travel: Doubles, by_term: Doubles) -> None:
    """Writes pairs of the route's and the shortest route's cost.

    They are with all the weights, with none, and with each weight alone at 1.
    """
    prices = search.prices
    if search.best.summary.is_direct:
        copy_path(search.best, search.trial)
    else:
        search_shortest(search, search.trial)
    total[0], total[1] = search.best.summary.cost, search.trial.summary.cost
    for weight in range(-1, len(by_term)):
        fill(prices.applied.all, 0)
        if weight >= 0:
            prices.applied.all[weight] = 1
        forget_prices(prices)
        cost_path(prices, search.best)
        cost_path(prices, search.trial)
        costs = by_term[weight] if weight >= 0 else travel
        costs[0], costs[1] = search.best.summary.cost, search.trial.summary.cost
