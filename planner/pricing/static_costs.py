"""The static terms of one map: each link's measure, and the least between any two waypoints."""

from collections.abc import Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from defilade.base.arrays import Flags, Floats
from defilade.planner.maps.network import all_pairs
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.terms.static_terms import STATIC_TERMS, StaticTerm

_SMALL_MAP_WAYPOINTS = 1_000


class StaticTables(NamedTuple):
    link_seconds: Floats
    """`[link, term]`."""
    is_anywhere: Flags
    """Whether each term is above 0 on some link. If not, it can be passed over."""
    least_to: Floats
    """`[term, goal, start]`: the least total on any route. It is 0 until the term is prepared."""


class StaticCosts:
    def __init__(self, world: TacticalMap, terms: Mapping[str, StaticTerm]) -> None:
        network = self._network = world.network
        count = len(network.position)
        self.tables = StaticTables(
            link_seconds=np.zeros((len(network.seconds), len(terms)), np.float32),
            is_anywhere=np.zeros(len(terms), np.bool_),
            least_to=np.zeros((len(terms), count, count), np.float32),
        )
        self.unmeasured: set[str] = set()
        """The terms whose score this map lacks."""
        self._unprepared: dict[str, int] = {}
        for index, (name, term) in enumerate(terms.items()):
            if (seconds := term(world)) is None:
                self.unmeasured.add(name)
            elif seconds.any():
                self.tables.is_anywhere[index] = True
                self.tables.link_seconds[:, index] = seconds
                self._unprepared[name] = index
        # A small map's tables are filled now, so that no request with a new profile has to wait.
        for name in terms if count <= _SMALL_MAP_WAYPOINTS else ():
            self.prepare(name)

    def prepare(self, name: str) -> None:
        """Fills the term's table, which on a large map is slow and takes much memory."""
        if (index := self._unprepared.get(name)) is not None:
            link_seconds = self.tables.link_seconds[:, index]
            self.tables.least_to[index] = all_pairs(self._network, link_seconds).T
            self._unprepared.pop(name, None)


_shared: WeakKeyDictionary[TacticalMap, StaticCosts] = WeakKeyDictionary()


def static_costs(world: TacticalMap, terms: Mapping[str, StaticTerm]) -> StaticCosts:
    """Returns one object for all the planners on this map that have no static term of a user's."""
    if terms != STATIC_TERMS:
        return StaticCosts(world, terms)
    if world not in _shared:
        _shared[world] = StaticCosts(world, terms)
    return _shared[world]
