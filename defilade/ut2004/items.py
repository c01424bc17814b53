"""UT2004's stock pickups and weapons, as far as routes depend on them."""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from defilade.base.limits import check_name


class ItemKind(StrEnum):
    HEALTH = "health"
    ARMOR = "armor"
    WEAPON = "weapon"
    AMMO = "ammo"
    DOUBLE_DAMAGE = "double_damage"
    ADRENALINE = "adrenaline"


class Weapon(NamedTuple):
    name: str
    """Its class, without the package."""
    strength: float
    """Our own rating of it in a fight, from 0 to 1."""
    reach: float
    """The distance beyond which it is little threat."""
    loaded: int
    box: int
    most_ammo: int

    @staticmethod
    def named(name: str | None) -> "Weapon":
        """Returns the stock weapon of this name or class, or an average weapon for a mod's."""
        return weapon_of(name)

    @property
    def ammo_name(self) -> str:
        """Its ammunition's class, without the package."""
        return re.sub("(Rifle|Gun|Cannon|Launcher)?$", "Ammo", self.name, count=1)


WEAPONS = {
    weapon.name.lower(): weapon
    for weapon in (
        Weapon("ShieldGun", 0.1, 300, 0, 0, 0),
        Weapon("AssaultRifle", 0.25, 2000, 100, 50, 200),
        Weapon("BioRifle", 0.4, 1200, 20, 20, 50),
        Weapon("ShockRifle", 0.75, 8000, 20, 10, 50),
        Weapon("LinkGun", 0.8, 2200, 70, 50, 220),
        Weapon("Minigun", 0.9, 2800, 150, 50, 300),
        Weapon("FlakCannon", 0.95, 1800, 15, 10, 35),
        Weapon("RocketLauncher", 0.85, 2000, 12, 9, 30),
        Weapon("SniperRifle", 0.7, 12000, 15, 10, 40),
        Weapon("ClassicSniperRifle", 0.7, 12000, 15, 10, 35),
        Weapon("Redeemer", 1.0, 8000, 1, 0, 1),
        Weapon("Translauncher", 0.0, 0, 0, 0, 0),
    )
}


class Item(NamedTuple):
    kind: ItemKind
    amount: int
    limit: int = 0
    """The most health or armour that this item can raise a bot to."""
    respawn_seconds: float = 30.0
    first_seconds: float = 0.0
    """How long after the match's start it first appears."""
    weapon: Weapon | None = None

    def stays(self, weapon_stay: bool) -> bool:
        """Returns whether it is still there once taken. A super weapon never is."""
        return weapon_stay and self.kind is ItemKind.WEAPON and not self.first_seconds


MOST_ARMOR, MOST_SMALL_ARMOR = 150, 50
"""The game counts small armour, which comes from shield packs, apart from the rest."""

_LATE = 30.5
_ITEMS = {
    "minihealthpack": Item(ItemKind.HEALTH, 5, 199),
    "healthpack": Item(ItemKind.HEALTH, 25, 100),
    "superhealthpack": Item(ItemKind.HEALTH, 100, 199, 60, _LATE),
    "shieldpack": Item(ItemKind.ARMOR, 50, MOST_SMALL_ARMOR, 30, _LATE),
    "supershieldpack": Item(ItemKind.ARMOR, 100, MOST_ARMOR, 60, _LATE),
    "udamagepack": Item(ItemKind.DOUBLE_DAMAGE, 0, 0, 90, _LATE),
    "adrenalinepickup": Item(ItemKind.ADRENALINE, 2),
    **{f"{key}pickup": Item(ItemKind.WEAPON, w.loaded, weapon=w) for key, w in WEAPONS.items()},
    **{
        f"{w.ammo_name.lower()}pickup": Item(ItemKind.AMMO, w.box, weapon=w)
        for w in WEAPONS.values()
        if w.box
    },
    "redeemerpickup": Item(ItemKind.WEAPON, 1, 0, 120, _LATE, WEAPONS["redeemer"]),
    "transpickup": Item(ItemKind.WEAPON, 0, weapon=WEAPONS["translauncher"]),
}


@lru_cache(maxsize=1024)
def class_key(name: str) -> str:
    """Returns a class's name for comparing: without its package, and in lower case."""
    return name.rpartition(".")[2].lower()


def weapon_key(name: str) -> str:
    """Returns the `class_key` of a weapon. Two weapons are better known by another name."""
    key = class_key(name)
    return {"lightninggun": "sniperrifle", "translocator": "translauncher"}.get(key, key)


@lru_cache(maxsize=1024)
def item_of(pickup_class: str) -> Item | None:
    """Returns the stock item of this class, with or without its package, or None for a mod's."""
    return _ITEMS.get(class_key(pickup_class))


MIDDLING_WEAPON = Weapon("", 0.6, 1e6, 20, 0, 0)
"""An average weapon. It stands for a mod's weapon, and for a weapon that was not named."""


@lru_cache(maxsize=1024)
def weapon_of(name: str | None) -> Weapon:
    """Returns the weapon with this class, pickup class or inventory id, or `MIDDLING_WEAPON`."""
    if name is not None:
        check_name(name, "a weapon's name")
    key = weapon_key(name or "").rstrip("0123456789")
    if (item := _ITEMS.get(key)) and item.weapon and item.kind is ItemKind.WEAPON:
        return item.weapon
    return WEAPONS.get(key, MIDDLING_WEAPON)


def stock_amount(pickup_class: str) -> int:
    item = item_of(pickup_class)
    return item.amount if item else 0


_UNRATED_WEAPONS = {
    "balllauncher", "painter", "supershockrifle", "zoomsupershockrifle",
    "classicbiorifle", "classicflakcannon", "classicminigun", "classicrocketlauncher",
    "classicshieldgun", "classicshockrifle", "classictranslauncher",
    "onsavril", "onsgrenadelauncher", "onsminelayer", "onspainter",
}  # fmt: skip


def is_stock_weapon(name: str) -> bool:
    """Returns whether a player can carry a weapon of this class in the stock game."""
    return class_key(name) in WEAPONS or class_key(name) in _UNRATED_WEAPONS


_SPLASHLESS_PROJECTILES = {
    "flakchunk", "classicflakchunk",
    "translocatorbeacon", "transbeacon", "redbeacon", "bluebeacon",
    "classictransbeacon", "classicredbeacon", "classicbluebeacon",
    "tracerprojectile", "krallbolt", "elitekrallbolt", "fx_spacefighter_instanthitlaser",
    "proj_sentinel_laser", "proj_sentinel_laser_red",
    "proj_turretskaarjplasma", "proj_turretskaarjplasma_red",
}  # fmt: skip
"""The stock classes that have a `DamageRadius`, and whose scripts never use it."""


def splash_radius(projectile_class: str, reported_radius: float) -> float:
    """Returns how far a projectile's burst hurts. For a mod's class, the report is trusted."""
    return 0.0 if class_key(projectile_class) in _SPLASHLESS_PROJECTILES else reported_radius


# Compiled code knows each weapon by a number, and a set of weapons as bits.
NO_WEAPON = 0
"""The number of a weapon that was not named. Number 1 is for every mod's weapon."""
_RATED = (MIDDLING_WEAPON, MIDDLING_WEAPON, *WEAPONS.values())
_NUMBERS = {weapon.name: number for number, weapon in enumerate(_RATED)}

STRENGTHS = np.array([weapon.strength for weapon in _RATED], np.float64)
REACHES = np.array([weapon.reach for weapon in _RATED], np.float64)
FULL_LOADS = np.array([weapon.loaded for weapon in _RATED], np.float64)


@lru_cache(maxsize=1024)
def weapon_number(name: str | None) -> int:
    return NO_WEAPON if name is None else _NUMBERS[weapon_of(name).name]
