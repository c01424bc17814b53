"""The static terms of one map, and the heuristic that their tables give."""

from collections.abc import Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from planner.arrays import Floats
from planner.compiled import inlined, subroutine
from planner.costs.static_terms import StaticTerm
from planner.maps.network import all_pairs
from planner.maps.tactical_map import TacticalMap


class StaticCosts(NamedTuple):
    """Row 0 is travel time. The static terms follow in order."""

    measures: Floats
    """`[row, link]`, in seconds."""
    tables: Floats
    """`[goal, row, waypoint]`: the least of that measure on any route to the goal."""


_Prepared = tuple[StaticCosts, frozenset[str]]
_prepared: WeakKeyDictionary[TacticalMap, dict[object, _Prepared]] = WeakKeyDictionary()


def static_costs(world: TacticalMap, terms: Mapping[str, StaticTerm]) -> _Prepared:
    """The costs, made once a map, and the names of the terms that this map cannot measure."""
    known, key = _prepared.setdefault(world, {}), tuple(terms.items())
    if key not in known:
        known[key] = _prepare(world, terms)
    return known[key]


def _prepare(world: TacticalMap, terms: Mapping[str, StaticTerm]) -> _Prepared:
    network = world.network
    count = len(network.position)
    measures = np.zeros((1 + len(terms), len(network.seconds)), np.float32)
    tables = np.zeros((count, len(measures), count), np.float32)
    measures[0], tables[:, 0] = network.seconds, world.travel_table.T
    missing = set()
    for row, (name, term) in enumerate(terms.items(), start=1):
        if (seconds := term(world)) is None:
            missing.add(name)
        else:
            measures[row], tables[:, row] = seconds, all_pairs(network, seconds).T
    return StaticCosts(measures, tables), frozenset(missing)


@subroutine
def price_links(static: StaticCosts, weights: Floats, link_costs: Floats) -> None:
    _weighted_sum(static.measures, weights, link_costs)


@subroutine
def lower_estimates(
    static: StaticCosts, weights: Floats, goal: int, estimates: Floats, scratch: Floats
) -> None:
    """Lower each waypoint's estimate to a bound on its cost to `goal`.

    No route has less of a measure than its table says, so the weighted sum of the tables never
    overestimates, teleporters or not. Situational terms only add to the true cost.
    """
    _weighted_sum(static.tables[goal], weights, scratch)
    for waypoint in range(len(estimates)):
        estimates[waypoint] = min(estimates[waypoint], scratch[waypoint])


@inlined
def _weighted_sum(rows: Floats, weights: Floats, total: Floats) -> None:
    for index in range(len(total)):
        total[index] = rows[0, index]
    for term in range(len(weights)):
        weight, values = weights[term], rows[term + 1]
        if weight > 0:
            for index in range(len(total)):
                total[index] += weight * values[index]
