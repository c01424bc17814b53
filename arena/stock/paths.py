"""Shortest paths over the level's own links. They take no account of who can see them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph

from defilade.arena.rules.state import Clock
from defilade.base.arrays import Doubles, Indices
from defilade.planner.maps.links.link_rules import needs_double_jump
from defilade.planner.maps.network import regions, with_entrances
from defilade.planner.maps.tactical_map import TacticalMap

LAST_RESORT = 100_000.0
"""The cost of a link that a bot takes only if there is no other way."""
_DEATH_FEAR, _FEAR_KEPT, _FEAR_SECONDS = 600.0, 0.95, 1.1


class PathTree(NamedTuple):
    """The cheapest ways from one waypoint to all the others. Costs are in uu."""

    costs: Doubles
    parents: Indices
    waypoints: list[int]
    """The waypoint of each node of the search. A teleporter has two nodes."""

    def path_to(self, goal: int) -> list[int]:
        """Returns the waypoints from the start to the goal, or none if no way leads there."""
        path, node = [], goal if np.isfinite(self.costs[goal]) else -1
        while node >= 0:
            path.append(self.waypoints[node])
            node = self.parents[node]
        return path[::-1]


class Paths:
    def __init__(self, world: TacticalMap, clock: Clock) -> None:
        graph, network = world.graph, world.network
        self._clock, self._link_indices = clock, graph.link_indices
        lengths = network.length + LAST_RESORT * (world.harm.by_link > 0)
        lengths[network.is_shortcut] = np.inf
        is_high = np.array([needs_double_jump(k, *graph.ends_of(k)) for k in graph.links], np.bool_)
        self._search, teleporters = with_entrances(network, lengths)
        self._link_costs = {
            True: self._search.data.copy(),
            False: with_entrances(network, lengths + LAST_RESORT * is_high)[0].data,
        }
        self._waypoints = [*range(len(graph.waypoints)), *teleporters.tolist()]
        self._ends = np.array(self._waypoints)[self._search.indices]
        self.is_connected = (regions(network, ~network.is_shortcut) == 0) & ~network.is_added
        """Whether a bot can reach each waypoint from most of the level, and come back."""
        self._fear, self._fear_beats = np.zeros(len(graph.waypoints)), 0

    @property
    def fear(self) -> Doubles:
        """What each waypoint costs because bots have died on their way to it."""
        beats = int(self._clock.time / _FEAR_SECONDS)
        self._fear *= _FEAR_KEPT ** (beats - self._fear_beats)
        self._fear_beats = beats
        return self._fear

    def note_death(self, waypoint: int) -> None:
        self.fear[waypoint] = 2 * self.fear[waypoint] + _DEATH_FEAR

    def tree_from(
        self,
        start: int,
        can_double_jump: bool,
        waypoint_costs: Mapping[int, float],
        failed_links: list[tuple[int, int]],
    ) -> PathTree:
        extra = self.fear.copy()
        extra[list(waypoint_costs)] += list(waypoint_costs.values())
        self._search.data = self._link_costs[can_double_jump] + extra[self._ends]
        self._search.data[[self._link_indices[link] for link in failed_links]] += LAST_RESORT
        costs, parents = csgraph.dijkstra(self._search, indices=start, return_predecessors=True)
        return PathTree(costs, parents, self._waypoints)
