"""The pickups that a route can stop for, as compiled code reads them."""

from defilade.base.compiled.records import Row, Table, row_writer, table
from defilade.planner.maps.graph import Graph, Pickup
from defilade.ut2004.items import ItemKind, item_of
from defilade.ut2004.weapon_table import weapon_number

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
    """The stock pickups that stand on a waypoint. Compiled code knows each by its index here."""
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
