"""The stock weapons' modes of fire."""

from typing import NamedTuple

MOST_SPEED = 4000.0
_MOST_SPREAD = 0.12
_FULL_DAMAGE_SECONDS, _LEAST_DAMAGE = 1.0, 5.0


class FireMode(NamedTuple):
    damage: float
    interval: float
    speed: float = 0.0
    """The projectile's speed, or 0 for hitscan."""
    projectile: str = ""
    """The projectile's class."""
    splash: float = 0.0
    unused_radius: float = 0.0
    """The `DamageRadius` of a projectile that inherits one and has no splash."""
    knock_back: float = 0.0
    """The speed that a hit gives a pawn, whose mass is 100."""
    spread: float = 0.0
    bloom: float = 0.0
    """What each shot of a burst adds to the spread."""
    shots: int = 1
    pellet_spread: float = 0.0
    """The most that each of several shots strays in yaw and in pitch, in rotator units."""
    weakening: float = 0.0
    """The damage that a projectile loses in each second of flight after the first."""
    aim_error: float = 600.0
    """The base error in rotator units (65,536 to a turn), before skill and motion scale it."""
    range: float = 10_000.0
    ammo: int = 1
    warm_up: float = 0.0
    acceleration: float = 0.0
    aims_at_feet: bool = False
    is_melee: bool = False
    is_sniping: bool = False
    """Such a weapon does double damage to the head."""
    refire_chance: float = 0.99
    """The chance that a stock bot fires again after a shot."""
    warning_chance: float = 0.0
    """The chance that a hitscan shot warns the stock bot that it is aimed at."""
    is_heard: bool = True
    """False if its sound is an ambient loop, of which bots are not told."""

    @property
    def reported_radius(self) -> float:
        return self.splash or self.unused_radius

    def spread_after(self, shots_fired: int) -> float:
        return min(self.spread + self.bloom * shots_fired, _MOST_SPREAD)

    def damage_after(self, flight_seconds: float) -> float:
        lost = self.weakening * max(flight_seconds - _FULL_DAMAGE_SECONDS, 0)
        return max(self.damage - lost, _LEAST_DAMAGE)


TRANSLOCATOR = "Translauncher"
_HARMLESS = FireMode(0, 0.25, shots=0, range=0, ammo=0, is_heard=False)
"""A zoom, a shield or a translocator's beacon, none of which the arena models."""
_LIGHTNING = FireMode(
    70, 1.6, aim_error=850, range=17_000, is_sniping=True, refire_chance=0.4, warning_chance=0.5
)

MODES: dict[str, tuple[FireMode, ...]] = {
    "ShieldGun": (
        FireMode(40, 0.6, knock_back=650, range=112 + 25, ammo=0, is_melee=True, refire_chance=1),
        _HARMLESS,
    ),
    "AssaultRifle": (FireMode(7, 0.16, spread=0.02, bloom=0.02, aim_error=800),),
    "BioRifle": (
        FireMode(
            19,
            0.33,
            2000,
            "XWeapons.BioGlob",
            120,
            knock_back=400,
            range=2000,
            aims_at_feet=True,
            refire_chance=0.8,
        ),
    ),
    "ShockRifle": (
        FireMode(45, 0.7, knock_back=600, aim_error=700, range=17_000, refire_chance=0.7),
        FireMode(
            45, 0.6, 1150, "XWeapons.ShockProjectile", 150, knock_back=700, refire_chance=0.35
        ),
    ),
    "LinkGun": (
        FireMode(30, 0.2, 1000, "XWeapons.LinkProjectile", ammo=2, acceleration=3000),
        FireMode(9, 0.12, knock_back=20, range=1100, warning_chance=0.2, is_heard=False),
    ),
    "Minigun": (
        FireMode(7.5, 0.067, spread=0.08, aim_error=900, warm_up=0.27, is_heard=False),
        FireMode(15, 0.2, spread=0.03, aim_error=900, warm_up=0.15, is_heard=False),
    ),
    "FlakCannon": (
        FireMode(
            13,
            0.895,
            2500,
            "XWeapons.FlakChunk",
            unused_radius=220,
            knock_back=100,
            shots=9,
            pellet_spread=700,
            weakening=5,
            range=2.7 * 2500,
            refire_chance=0.7,
        ),
        FireMode(
            90,
            1.11,
            1200,
            "XWeapons.FlakShell",
            220,
            knock_back=750,
            range=1500,
            aims_at_feet=True,
            refire_chance=0.5,
        ),
    ),
    "RocketLauncher": (
        FireMode(
            90,
            0.9,
            1350,
            "XWeapons.RocketProj",
            220,
            knock_back=500,
            aims_at_feet=True,
            refire_chance=0.5,
        ),
    ),
    "SniperRifle": (_LIGHTNING, _HARMLESS),
    "ClassicSniperRifle": (_LIGHTNING._replace(damage=60, interval=1.33), _HARMLESS),
    "Redeemer": (
        FireMode(
            250,
            1.0,
            1000,
            "XWeapons.RedeemerProjectile",
            2000,
            knock_back=2000,
            aims_at_feet=True,
            refire_chance=0.5,
        ),
    ),
    TRANSLOCATOR: (_HARMLESS,),
}
"""Each weapon's primary and alternate fire. A weapon with one mode uses it for both."""

STARTING_WEAPONS = ("ShieldGun", "AssaultRifle")


def class_of(name: str) -> str:
    """Returns the class of a stock weapon or of its ammunition, with its package."""
    return f"UTClassic.{name}" if name.startswith("Classic") else f"XWeapons.{name}"


def pickup_class_of(weapon: str) -> str:
    return "XWeapons.Transpickup" if weapon == TRANSLOCATOR else f"{class_of(weapon)}Pickup"
