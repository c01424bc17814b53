"""Describes pickup classes in the handshake. Pogamut uses no weapon that is not described here."""

from collections.abc import Iterator

from defilade.arena.rules.combat.weapons import (
    MODES,
    STARTING_WEAPONS,
    TRANSLOCATOR,
    class_of,
    pickup_class_of,
)
from defilade.bridge.gamebots.messages import Bare, ItemClass, Message
from defilade.planner.maps.graph import Graph
from defilade.ut2004.items import ItemKind, Weapon, item_of

_CATEGORIES = {ItemKind.ARMOR: "Shield", ItemKind.DOUBLE_DAMAGE: "Other"}
_FULL_HEALTH = 100


def class_block(graph: Graph) -> Iterator[Message]:
    starting = map(pickup_class_of, (*STARTING_WEAPONS, TRANSLOCATOR))
    yield Bare("SITC")
    yield from map(describe_class, dict.fromkeys([*starting, *(p.type for p in graph.pickups)]))
    yield Bare("EITC")


def describe_class(pickup_class: str) -> ItemClass:
    if not (item := item_of(pickup_class)):
        return ItemClass(None, pickup_class)
    told = ItemClass(None, pickup_class, _CATEGORIES.get(item.kind, item.kind.title()))
    if item.kind not in (ItemKind.WEAPON, ItemKind.DOUBLE_DAMAGE):
        told.amount = item.amount
    if item.kind is ItemKind.HEALTH:
        told.super_heal = item.limit > _FULL_HEALTH
    if weapon := item.weapon:
        # The translocator has no class of ammunition.
        ammo_class = None if weapon.name == TRANSLOCATOR else class_of(weapon.ammo_name)
        told.inventory_type = told.pri_ammo_type = ammo_class
        told.pri_initial_amount, told.pri_max_amount = weapon.loaded, weapon.most_ammo
        if item.kind is ItemKind.WEAPON:
            _describe_fire(told, weapon)
    return told


def _describe_fire(told: ItemClass, weapon: Weapon) -> None:
    told.inventory_type, told.uses_alt_ammo = class_of(weapon.name), False
    told.sec_ammo_type, told.sec_max_amount = told.pri_ammo_type, told.pri_max_amount
    for mode in MODES.get(weapon.name, ())[:1]:
        told.pri_instant_hit, told.pri_fire_rate = not mode.speed, mode.interval
        told.pri_ammo_per_fire, told.pri_max_range = mode.ammo, mode.range
        told.pri_damage, told.pri_speed = mode.damage, mode.speed
        told.pri_damage_radius = mode.reported_radius
