"""The static terms of one map, and the heuristic that their tables give."""

from collections.abc import Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from planner.arrays import Floats
from planner.compiled import inlined
from planner.costs.static_terms import StaticTerm
from planner.maps.network import all_pairs
from planner.maps.tactical_map import TacticalMap


class StaticCosts(NamedTuple):
    measures: Floats
    """`[link, term]`, in seconds."""
    tables: Floats
    """`[goal, row, waypoint]`: the least travel time to the goal, then the least of each term."""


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
    measures = np.zeros((len(network.seconds), len(terms)), np.float32)
    tables = np.zeros((count, 1 + len(terms), count), np.float32)
    tables[:, 0] = world.travel_table.T
    missing = set()
    for row, (name, term) in enumerate(terms.items(), start=1):
        if (seconds := term(world)) is None:
            missing.add(name)
        else:
            measures[:, row - 1], tables[:, row] = seconds, all_pairs(network, seconds).T
    return StaticCosts(measures, tables), frozenset(missing)


@inlined
def estimate_costs(
    static: StaticCosts, weights: Floats, goal: int, scale: float, estimates: Floats
) -> None:
    """`scale` times a lower bound on each waypoint's cost to `goal`.

    No route has less of a measure than its table says, so the weighted sum of the tables never
    overestimates, teleporters or not. Situational terms only add to the true cost. A scale
    above 1 makes up for the lightest terms, so their tables are then not worth reading.
    """
    tables = static.tables[goal]
    for waypoint in range(len(estimates)):
        estimates[waypoint] = np.float32(scale) * tables[0, waypoint]
    for term in range(len(tables) - 1):
        if weights[term] > (scale - 1) / 2:
            weight = np.float32(scale) * weights[term]
            for waypoint in range(len(estimates)):
                estimates[waypoint] += weight * tables[term + 1, waypoint]
