"""How much a bot needs each pickup. A need of 1 is worth its kind's weight, in seconds."""

from typing import NamedTuple

from defilade.base.compiled import inlined
from defilade.planner.maps.map_tables import ITEM_KINDS, PickupRow
from defilade.planner.memory.scene import Scene
from defilade.planner.request.tables import Request
from defilade.ut2004.items import MOST_ARMOR, MOST_SMALL_ARMOR, NO_WEAPON, ItemKind

_HEALTH = ITEM_KINDS.index(ItemKind.HEALTH)
_ARMOR = ITEM_KINDS.index(ItemKind.ARMOR)
_WEAPON = ITEM_KINDS.index(ItemKind.WEAPON)
_AMMO = ITEM_KINDS.index(ItemKind.AMMO)
_HEALTH_PACK, _SHIELD_PACK = 25.0, 50.0
_GOOD_UPGRADE = 0.5
_SPARE_WEAPON = 0.03
_PLENTY_OF_AMMO = 1.5


class Supplies(NamedTuple):
    """What pickups can change about a bot."""

    health: float
    armor: float
    small_armor: float
    strength: float
    ammo: float
    weapons: int


@inlined
def supplies_of(scene: Scene) -> Supplies:
    request = scene.request
    return Supplies(
        health=request.bot.health,
        armor=request.bot.armor,
        small_armor=scene.summary.small_armor,
        strength=request.armament.strength,
        ammo=request.armament.ammo,
        weapons=request.bot.other_weapons | 1 << request.bot.weapon,
    )


@inlined
def counting_on(has: Supplies, pickup: PickupRow) -> Supplies:
    """Returns the supplies with the strength of a weapon that the bot is about to get anyway."""
    strength = max(has.strength, pickup.strength) if pickup.kind == _WEAPON else has.strength
    return Supplies(has.health, has.armor, has.small_armor, strength, has.ammo, has.weapons)


@inlined
def stays(request: Request, pickup: PickupRow) -> bool:
    """Returns whether the pickup stays once taken. A super weapon, which spawns late, does not."""
    return request.header.weapon_stay and pickup.kind == _WEAPON and pickup.first_seconds == 0


@inlined
def take(request: Request, has: Supplies, pickup: PickupRow) -> tuple[float, Supplies]:
    """Returns the need that the pickup meets, and what the bot has after it."""
    health, armor, strength, ammo = has.health, has.armor, has.strength, has.ammo
    small_armor, weapons, in_hand = has.small_armor, has.weapons, request.bot.weapon
    need = 1.0
    if pickup.kind == _HEALTH:
        gain = max(min(pickup.amount, pickup.limit - health), 0.0)
        need = gain / _HEALTH_PACK
        health += gain
    elif pickup.kind == _ARMOR:
        is_small = pickup.limit == MOST_SMALL_ARMOR
        gain = max(min(pickup.amount - small_armor * is_small, MOST_ARMOR - armor), 0.0)
        need = gain / _SHIELD_PACK
        armor += gain
        small_armor += gain * is_small
    elif pickup.kind == _WEAPON and in_hand != NO_WEAPON and not weapons >> pickup.weapon & 1:
        need = _SPARE_WEAPON + max(pickup.strength - strength, 0.0) / _GOOD_UPGRADE
        strength = max(strength, pickup.strength)
        weapons |= 1 << pickup.weapon
    elif stays(request, pickup):
        need = 0.0
    elif pickup.kind in (_WEAPON, _AMMO):
        is_for_its_weapon = pickup.weapon == in_hand
        gain = max(min(pickup.amount, _PLENTY_OF_AMMO - ammo), 0.0) * is_for_its_weapon
        need = gain * max(1 - ammo / _PLENTY_OF_AMMO, 0.0)
        ammo += gain
    return need, Supplies(health, armor, small_armor, strength, ammo, weapons)
