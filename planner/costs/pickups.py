"""How much a bot needs each pickup. A need of 1 is worth its kind's weight, in seconds."""

from typing import NamedTuple

from planner.compiled import inlined
from planner.items import WEAPONS, ItemKind, item_of
from planner.maps.graph import Graph, Pickup
from planner.records import Layout, Record, Records

WEAPON_BITS = {weapon.name: 2 << index for index, weapon in enumerate(WEAPONS.values())} | {"": 1}

PICKUP = Layout(
    waypoint=int,
    kind=int,
    amount=float,  # Points, or for ammunition a share of what the weapon comes with.
    limit=float,
    period=float,
    first_at=float,
    weapon=int,
    strength=float,
)

_HEALTH, _ARMOR, _WEAPON, _AMMO = range(4)
_HEALTH_PACK, _SHIELD_PACK = 25.0, 50.0
_GOOD_UPGRADE = 0.5
_SPARE_WEAPON = 0.15
_PLENTY_OF_AMMO = 1.5


class Supplies(NamedTuple):
    health: float
    armor: float
    strength: float
    ammo: float
    weapon: int
    weapons: int
    weapon_stay: int


def stoppable(graph: Graph) -> list[Pickup]:
    """Stock pickups that stand on a waypoint. Compiled code knows them by their place here."""
    return [p for p in graph.pickups if p.waypoint is not None and item_of(p.type)]


def pickup_table(graph: Graph) -> Records:
    pickups = stoppable(graph)
    table = PICKUP.table(len(pickups))
    for index, pickup in enumerate(pickups):
        item = item_of(pickup.type)
        assert item is not None
        weapon, timing = item.weapon, (item.respawn_seconds, item.first_seconds)
        amount = item.amount / max(weapon.loaded, 1) if weapon else item.amount
        armament = (WEAPON_BITS[weapon.name], weapon.strength) if weapon else (0, 0)
        kind = list(ItemKind).index(item.kind)
        table[index] = (pickup.waypoint, kind, amount, item.limit, *timing, *armament)
    return table


@inlined
def supplies_of(body: Record) -> Supplies:
    return Supplies(
        body.health,
        body.armor,
        body.strength,
        body.ammo,
        body.weapon,
        body.weapons,
        body.weapon_stay,
    )


@inlined
def stays(pickup: Record, weapon_stay: int) -> bool:
    """A super weapon, which appears late, never does."""
    return bool(weapon_stay and pickup.kind == _WEAPON and pickup.first_at == 0)


@inlined
def take(has: Supplies, pickup: Record) -> tuple[float, Supplies]:
    """The need that the pickup meets, and what the bot has after it."""
    health, armor, strength, ammo, weapon, weapons, weapon_stay = has
    need = 1.0
    if pickup.kind == _HEALTH:
        gain = max(min(pickup.amount, pickup.limit - health), 0.0)
        need, health = gain / _HEALTH_PACK, health + gain
    elif pickup.kind == _ARMOR:
        gain = max(min(pickup.amount, pickup.limit - armor), 0.0)
        need, armor = gain / _SHIELD_PACK, armor + gain
    elif pickup.kind == _WEAPON and weapon and not weapons & pickup.weapon:
        need = _SPARE_WEAPON + max(pickup.strength - strength, 0.0) / _GOOD_UPGRADE
        strength, weapons = max(strength, pickup.strength), weapons | pickup.weapon
    elif stays(pickup, weapon_stay):
        need = 0.0
    elif pickup.kind <= _AMMO:
        gain = max(min(pickup.amount, _PLENTY_OF_AMMO - ammo), 0.0) * (pickup.weapon == weapon)
        need, ammo = gain * max(1 - ammo / _PLENTY_OF_AMMO, 0.0), ammo + gain
    return need, Supplies(health, armor, strength, ammo, weapon, weapons, weapon_stay)
