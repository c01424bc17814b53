"""A route's cost by term, beside the shortest route's."""

import numpy as np

from planner.arrays import Doubles
from planner.compiled import fill, kernel, subroutine
from planner.costs.profile import INPUTS
from planner.costs.terms import TermSet
from planner.costs.weighting import Strategy
from planner.memory.layout import BotMemory
from planner.pinning import Pinned, borrow
from planner.route import Explanation, Route, TermCost
from planner.search.legs import search_shortest
from planner.search.pricing import price_terms, total_up
from planner.search.routing import Pins
from planner.search.workspace import Workspace


def explain_route(route: Route, work: Workspace, terms: TermSet, pins: Pins) -> Explanation:
    """For the route just found, whose question is still in the workspace."""
    costs = np.zeros((len(work.weights) + 2, 2))
    _measure(*pins[:3], costs)
    *by_weight, travel, whole = costs
    table = {"travel": TermCost(1.0, *travel.tolist())}
    for name, weight, cost in zip(
        terms.weight_names, work.weights.tolist(), by_weight, strict=True
    ):
        if name in terms.names:
            table[name] = TermCost(weight, *(weight * np.maximum(cost - travel, 0)).tolist())
    rest = whole - np.sum([(term.route, term.shortest) for term in table.values()], axis=0)
    if (rest > 1e-3 * whole + 1e-3).any():  # Variety, failed links and forbidden ground.
        table["other"] = TermCost(1.0, *np.maximum(rest, 0).tolist())
    reasons = [
        f"{stop.type} at {stop.waypoint} is worth {stop.worth:.1f} s to the bot,"
        f" and the detour costs {stop.detour:.1f} s."
        for stop in route.stops
    ]
    return Explanation(table, dict(zip(INPUTS, work.inputs.tolist(), strict=True)), reasons)


@kernel
def _measure(
    work: Pinned[Workspace], strategy: Pinned[Strategy], bot: Pinned[BotMemory], costs: Doubles
) -> None:
    _measure_each_term(borrow(work), borrow(strategy), borrow(bot), costs)


@subroutine
def _measure_each_term(work: Workspace, strategy: Strategy, bot: BotMemory, costs: Doubles) -> None:
    """Rows: the two paths' costs with each weight alone at 1, then with none, then with all."""
    search_shortest(work, strategy, bot, work.trial)
    costs[-1, 0], costs[-1, 1] = work.best.head[0].cost, work.trial.head[0].cost
    for term in range(len(costs) - 1):
        fill(work.prices.weights, 0)
        if term < len(work.weights):
            work.prices.weights[term] = 1
        price_terms(work, strategy)
        total_up(work, work.best)
        total_up(work, work.trial)
        costs[term, 0], costs[term, 1] = work.best.head[0].cost, work.trial.head[0].cost
