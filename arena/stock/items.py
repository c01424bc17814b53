"""Which pickup a stock bot wants most, after each class's BotDesireability."""

import math
from collections.abc import Callable, Iterable

from defilade.arena.pawn import Life
from defilade.arena.rules.pickups import PlacedItem
from defilade.arena.stock.armory import GOOD_RATING, TRAITS
from defilade.ut2004.items import MOST_ARMOR, MOST_SMALL_ARMOR, Item, ItemKind, Weapon

_FULL_HEALTH, _BADLY_HURT = 100, 45


def desire(life: Life, item: Item, weapon_stay: bool) -> float:
    vitals, is_well_armed = life.vitals, TRAITS[life.weapon].rating > GOOD_RATING
    if (weapon := item.weapon) and item.kind is ItemKind.AMMO:
        return _desire_for_ammo(life, weapon)
    if weapon:
        wish = TRAITS[weapon.name].desire
        if weapon.name not in life.weapons:
            return wish if is_well_armed else 2 * wish
        return 0.0 if item.stays(weapon_stay) else wish / 4
    if item.kind is ItemKind.HEALTH:
        gain = max(min(item.amount, item.limit - vitals.health), 0) * (1.7 if is_well_armed else 1)
        if item.limit > _FULL_HEALTH or vitals.health < _BADLY_HURT:
            return min(0.03 * gain, 2.2)
        return min(0.017 * (max(gain, 25) if gain > 6 else gain), 2.0)
    if item.kind is ItemKind.ARMOR:
        amount = item.amount - vitals.small_armor * (item.limit == MOST_SMALL_ARMOR)
        return 0.0195 * min(amount, MOST_ARMOR - vitals.armor)
    return 2.0 if item.kind is ItemKind.DOUBLE_DAMAGE else 0.3


def best_pickup(
    life: Life,
    pickups: Iterable[PlacedItem],
    path_length: Callable[[PlacedItem], float],
    weapon_stay: bool,
    least_weight: float = 0.0,
) -> PlacedItem | None:
    """Returns the pickup with the most desire for each uu of its path, if that is enough."""
    desires: dict[str, float] = {}
    best, most = None, least_weight
    for pickup in pickups:
        if pickup.type not in desires:
            desires[pickup.type] = desire(life, pickup.item, weapon_stay)
        if desires[pickup.type] > 0 and (length := path_length(pickup)) < math.inf:
            weight = desires[pickup.type] / max(length, 1.0)
            if weight > most:
                best, most = pickup, weight
    return best


def _desire_for_ammo(life: Life, weapon: Weapon) -> float:
    rounds, most = life.ammo.get(weapon.name, 0), weapon.most_ammo
    need = min((most - rounds) / 2, weapon.box) / most if rounds else 1.0
    if weapon.name not in life.weapons:
        need = 0.25 * (rounds < most)
    return TRAITS[weapon.name].ammo_desire * need
