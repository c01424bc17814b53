"""All that the compiled planner reads of a map. Every planner on that map shares it."""

from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Bytes, Floats, Indices
from defilade.base.compiled import pin
from defilade.base.compiled.records import Table
from defilade.planner.maps.graph import Graph, WaypointKind
from defilade.planner.maps.links.harm import Harm
from defilade.planner.maps.links.triggers import brushing_shares
from defilade.planner.maps.locator import Locator
from defilade.planner.maps.network import Network
from defilade.planner.maps.pickup_table import PickupRow, pickup_table
from defilade.planner.maps.sight.link_views import LinkViews, new_link_views
from defilade.planner.maps.sight.sight import Sight
from defilade.planner.maps.sight.usual_threat import UsualThreat


class MapTables(NamedTuple):
    network: Network
    locator: Locator
    sight_points: Floats
    sight_bits: Bytes
    views: LinkViews
    seconds_from: Floats
    """`[start, goal]`: the least travel time, which is infinite where no route leads."""
    seconds_to: Floats
    """The same as `[goal, start]`, so that the times to one goal lie together in memory."""
    pickups: Table[PickupRow]
    harm: Harm
    usual_threat: UsualThreat
    brushes_at: Floats
    """How far along each link it passes through a pad or a teleporter, or 0."""
    has_brushes: int
    has_shortcuts: int
    starts: Indices
    shuffled: Indices
    """All waypoints in a fixed random order, so that a sample of a belief changes little."""


def map_tables(
    graph: Graph,
    sight: Sight,
    network: Network,
    locator: Locator,
    travel: Floats,
    harm: Harm,
    usual_threat: UsualThreat,
) -> MapTables:
    brushes = brushing_shares(graph)
    tables = MapTables(
        network=network,
        locator=locator,
        sight_points=np.ascontiguousarray(sight.points),
        sight_bits=np.ascontiguousarray(sight.bits),
        views=new_link_views(sight),
        seconds_from=travel,
        seconds_to=np.ascontiguousarray(travel.T),
        pickups=pickup_table(graph),
        harm=harm,
        usual_threat=usual_threat,
        brushes_at=brushes,
        has_brushes=int(brushes.any()),
        has_shortcuts=int(network.is_shortcut.any()),
        starts=np.array(graph.of_kind(WaypointKind.START), np.int32),
        shuffled=np.random.default_rng(0).permutation(len(graph.waypoints)).astype(np.int32),
    )
    return pin(tables)
