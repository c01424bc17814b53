"""The memory that a search runs in."""

from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Doubles
from defilade.base.compiled import pin
from defilade.planner.maps.map_tables import MapTables
from defilade.planner.maps.path import Path, empty_path
from defilade.planner.pricing.link_prices import Prices
from defilade.planner.request.tables import BotLocation, Request
from defilade.planner.search.astar import Nodes, new_nodes


class Search(NamedTuple):
    world: MapTables
    request: Request
    location: BotLocation
    prices: Prices
    nodes: Nodes
    best: Path
    """The answer so far."""
    trial: Path
    replaced: Path
    """The remainder of the last route, if `best` has beaten it."""
    promise: Doubles
    """What each pickup would be worth as a stop, or 0 once it has been tried."""


def new_search(prices: Prices) -> Search:
    world = prices.scene.world
    waypoint_count = len(world.network.position)
    search = Search(
        world=world,
        request=prices.scene.request,
        location=prices.scene.location,
        prices=prices,
        nodes=new_nodes(world.network),
        best=empty_path(waypoint_count),
        trial=empty_path(waypoint_count),
        replaced=empty_path(waypoint_count),
        promise=np.zeros(len(world.pickups)),
    )
    return pin(search)
