"""Everything that one planner's kernels read and write."""

from typing import NamedTuple

import numpy as np

from planner import limits
from planner.arrays import Bytes, Doubles, Floats, Indices
from planner.costs.profile import INPUTS
from planner.costs.situational_terms import Situation
from planner.costs.static_costs import StaticCosts
from planner.maps.locator import Locator
from planner.maps.network import Network
from planner.maps.tactical_map import TacticalMap
from planner.search.astar import Search, new_search


class Workspace(NamedTuple):
    # Shared with every planner of the map.
    network: Network
    locator: Locator
    link_views: Bytes
    static: StaticCosts
    # The question.
    places: Doubles
    """Rows of x, y, z and a waypoint or -1: the bot, its goals, then its enemies."""
    inputs: Doubles
    # Scratch.
    weights: Floats
    enemy_points: Indices
    link_costs: Floats
    situation: Situation
    search: Search
    # The answer.
    route_links: Indices


def new_workspace(world: TacticalMap, static: StaticCosts, weight_count: int) -> Workspace:
    network = world.network
    return Workspace(
        network=network,
        locator=world.locator,
        link_views=world.link_views,
        static=static,
        places=np.zeros((1 + limits.GOALS + limits.ENEMIES, 4)),
        inputs=np.zeros(len(INPUTS)),
        weights=np.zeros(weight_count, np.float32),
        enemy_points=np.zeros(limits.ENEMIES, np.int32),
        link_costs=np.zeros_like(network.seconds),
        situation=Situation(np.zeros_like(network.seconds)),
        search=new_search(network),
        route_links=np.zeros(len(network.position), np.int32),
    )
