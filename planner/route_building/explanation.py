"""Explains a route: its cost by term, beside that of the shortest and of the previous route."""

import numpy as np

from defilade.base.arrays import Doubles
from defilade.base.compiled import QuickStart, fill, subroutine
from defilade.base.compiled.records import row_reader
from defilade.planner.changes import BETTER, CHANGES, Change
from defilade.planner.maps.map_tables import stoppable
from defilade.planner.maps.path import Path, PathSummary, copy_path
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.memory.layout import TeamMemory
from defilade.planner.memory.scene import SceneSummary, ThreatRow
from defilade.planner.pricing.link_prices import forget_prices
from defilade.planner.pricing.path_costs import cost_path
from defilade.planner.route import (
    EnemyPlace,
    Explanation,
    OnBothRoutes,
    PassedPickup,
    Route,
    TermCost,
)
from defilade.planner.search.direct import search_shortest
from defilade.planner.search.stop_worth import value_pickups_passed
from defilade.planner.search.tables import Search
from defilade.planner.terms.damage_ahead import (
    damage_by_known_enemies,
    damage_on_path,
    seconds_in_view,
)
from defilade.planner.terms.terms import TermSet
from defilade.planner.terms.weight_inputs import WEIGHT_INPUTS

_ROUTE, _SHORTEST, _REPLACED = range(3)
_TOTAL, _TRAVEL, _FIRST_WEIGHT = range(3)
_IN_VIEW, _BY_KNOWN, _FIRST_PICKUP = range(3)
_NO_COST = TermCost(0.0, 0.0, 0.0)


class Explainer:
    """Explains the route that `search` has just found, and can do that only once."""

    def __init__(self, world: TacticalMap, search: Search, terms: TermSet) -> None:
        scene = search.prices.scene
        self._search, self._header = search, search.request.header
        self._ids = world.graph.ids
        self._link_ends = [world.graph.ids[link.end] for link in world.graph.links]
        self._term_rows = {name: terms.weight_names.index(name) for name in terms.names}
        self._costs = np.zeros((_FIRST_WEIGHT + len(terms.weight_names), 3))
        self._figures = np.zeros((2, _FIRST_PICKUP + len(world.tables.pickups)))
        self._pickups = stoppable(world.graph)
        self._scene = row_reader(scene.summary, SceneSummary)
        self._threat = row_reader(scene.threats, ThreatRow)
        self._shortest = row_reader(search.trial.summary, PathSummary)
        self._replaced = row_reader(search.replaced.summary, PathSummary)

    def explain(self, route: Route, team: TeamMemory) -> Explanation:
        cost_by_term.run(self._search, team, self._costs, self._figures)
        figures = self._figures
        total, travel, *by_weight = self._costs.tolist()
        weights = self._search.prices.weights.all.tolist()
        table = {"travel": TermCost(1.0, travel[_ROUTE], travel[_SHORTEST])}
        savings = {"travel": travel[_REPLACED] - travel[_ROUTE]}
        for name, row in self._term_rows.items():
            table[name] = _NO_COST
            if weight := weights[row]:
                costs = zip(by_weight[row], travel, strict=True)
                own, shortest, replaced = (weight * max(cost - base, 0.0) for cost, base in costs)
                table[name], savings[name] = TermCost(weight, own, shortest), replaced - own
        savings["pickups"] = sum(stop.worth for stop in route.stops) - self._replaced(0).worth
        name = "squad" if self._header.in_squad else "other"
        by_terms = sum(savings.values()) - savings["pickups"]
        savings[name] = total[_REPLACED] - total[_ROUTE] - by_terms
        change = CHANGES[self._scene(0).change] if route.changed else Change.KEPT
        return Explanation(
            terms=table | _unaccounted(name, table, total),
            inputs=dict(zip(WEIGHT_INPUTS, self._search.prices.inputs.tolist(), strict=True)),
            stops=[
                f"{stop.type} at {stop.waypoint} is worth {stop.worth:.1f} s to the bot,"
                f" and the detour costs {stop.detour:.1f} s."
                for stop in route.stops
            ],
            shortest=self._shortest_waypoints(),
            enemies=[EnemyPlace((t.x, t.y, t.z), t.presence) for t in self.threats()],
            change=change,
            better_by=max(savings, key=savings.__getitem__) if change is Change.BETTER else None,
            shortest_damage=self._shortest(0).expected_damage,
            seconds_in_view=OnBothRoutes(*figures[:, _IN_VIEW].tolist()),
            damage_by_known=OnBothRoutes(*figures[:, _BY_KNOWN].tolist()),
            pickups=self._passed(figures[:, _FIRST_PICKUP:]),
        )

    def threats(self) -> list[ThreatRow]:
        rows = map(self._threat, range(self._scene(0).threat_count))
        return [threat for threat in rows if not threat.is_duplicate]

    def _passed(self, worths: Doubles) -> list[PassedPickup]:
        pickups = ((self._pickups[i], worths[:, i].tolist()) for i in np.flatnonzero(worths.any(0)))
        return [PassedPickup(p.type, self._ids[p.waypoint or 0], *both) for p, both in pickups]

    def _shortest_waypoints(self) -> list[str]:
        path = self._shortest(0)
        if path.is_direct:
            return []
        links = self._search.trial.links[path.links_begun : path.link_count].tolist()
        return [self._ids[path.first], *(self._link_ends[link] for link in links)]


def _unaccounted(name: str, table: dict[str, TermCost], total: list[float]) -> dict[str, TermCost]:
    """Returns what variety, squad-mates, failed links and forbidden ground add, if anything."""
    own = total[_ROUTE] - sum(term.route for term in table.values())
    shortest = total[_SHORTEST] - sum(term.shortest for term in table.values())
    if own <= 1e-3 * (total[_ROUTE] + 1) and shortest <= 1e-3 * (total[_SHORTEST] + 1):
        return {}
    return {name: TermCost(1.0, max(own, 0.0), max(shortest, 0.0))}


@QuickStart
def cost_by_term(search: Search, team: TeamMemory, costs: Doubles, figures: Doubles) -> None:
    """Writes rows of three paths' costs: with all the weights, with none, and with each alone at 1.

    It leaves the shortest path in `search.trial`, and skips the rows of weights that are 0.
    `figures` gets a row for the route and a row for the shortest.
    """
    prices = search.prices
    if search.best.summary.is_direct:
        copy_path(search.best, search.trial)
    else:
        search_shortest(search, search.trial)
    search.trial.summary.expected_damage = damage_on_path(prices.scene, search.trial)
    _measure(search, team, search.best, figures[_ROUTE])
    _measure(search, team, search.trial, figures[_SHORTEST])
    costs[_TOTAL, _ROUTE] = search.best.summary.cost
    costs[_TOTAL, _SHORTEST] = search.trial.summary.cost
    costs[_TOTAL, _REPLACED] = search.replaced.summary.cost
    fill(prices.applied.all, 0)
    _cost_paths(search, costs[_TRAVEL])
    for index, weight in enumerate(prices.weights.all):
        if weight > 0:
            prices.applied.all[index] = 1
            _cost_paths(search, costs[_FIRST_WEIGHT + index])
            prices.applied.all[index] = 0


@subroutine
def _measure(search: Search, team: TeamMemory, path: Path, figures: Doubles) -> None:
    figures[_IN_VIEW] = seconds_in_view(search.prices.scene, path)
    figures[_BY_KNOWN] = damage_by_known_enemies(search.prices.scene, path)
    value_pickups_passed(search, team, path, figures[_FIRST_PICKUP:])


@subroutine
def _cost_paths(search: Search, costs: Doubles) -> None:
    forget_prices(search.prices)
    cost_path(search.prices, search.best)
    cost_path(search.prices, search.trial)
    costs[_ROUTE] = search.best.summary.cost
    costs[_SHORTEST] = search.trial.summary.cost
    if search.prices.scene.summary.change == BETTER:
        cost_path(search.prices, search.replaced)
        costs[_REPLACED] = search.replaced.summary.cost
