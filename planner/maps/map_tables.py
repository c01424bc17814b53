"""All that the compiled planner reads of a map. Every planner on that map shares it."""

from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Bytes, Floats, Indices
from defilade.base.compiled import pin
from defilade.base.compiled.records import Row, Table, row_writer, table
from defilade.planner.maps.graph import Graph, Pickup, WaypointKind
from defilade.planner.maps.links.harm import Harm
from defilade.planner.maps.links.triggers import brushing_shares
from defilade.planner.maps.locator import Locator
from defilade.planner.maps.network import Network
from defilade.planner.maps.sight.sight import LinkViews, Sight, new_link_views
from defilade.planner.maps.sight.usual_threat import UsualThreat
from defilade.ut2004.items import ItemKind, item_of, weapon_number

ITEM_KINDS = tuple(ItemKind)


class PickupRow(Row):
    waypoint: int
    kind: int
    """Its index in `ITEM_KINDS`."""
    amount: float
    """Points, or for ammunition a share of what the weapon comes with."""
    limit: float
    respawn_seconds: float
    first_seconds: float
    weapon: int
    strength: float


def stoppable(graph: Graph) -> list[Pickup]:
    """Returns the stock pickups on waypoints. Compiled code knows each by its index here."""
    return [p for p in graph.pickups if p.waypoint is not None and item_of(p.type)]


def pickup_table(graph: Graph) -> Table[PickupRow]:
    pickups = stoppable(graph)
    rows = table(PickupRow, len(pickups))
    write = row_writer(rows)
    for index, pickup in enumerate(pickups):
        write(index, _row_of(pickup))
    return rows


def _row_of(pickup: Pickup) -> PickupRow:
    item = item_of(pickup.type)
    assert item is not None
    weapon = item.weapon
    return PickupRow(
        waypoint=pickup.waypoint or 0,
        kind=ITEM_KINDS.index(item.kind),
        amount=item.amount / max(weapon.loaded, 1) if weapon else item.amount,
        limit=item.limit,
        respawn_seconds=item.respawn_seconds,
        first_seconds=item.first_seconds,
        weapon=weapon_number(weapon.name if weapon else None),
        strength=weapon.strength if weapon else 0,
    )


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
    can_heal: int
    """0 if the map lists pickups, and none of them is health."""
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
    kinds = {item.kind for pickup in graph.pickups if (item := pickup.item)}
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
        can_heal=int(not kinds or ItemKind.HEALTH in kinds),
        starts=np.array(graph.of_kind(WaypointKind.START), np.int32),
        shuffled=np.random.default_rng(0).permutation(len(graph.waypoints)).astype(np.int32),
    )
    return pin(tables)
