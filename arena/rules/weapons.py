"""The stock weapons' modes of fire."""

from typing import NamedTuple


class FireMode(NamedTuple):
    damage: float
    interval: float
    speed: float = 0.0
    """0 for hitscan."""
    splash: float = 0.0
    spread: float = 0.0
    aim_error: float = 600.0
    """In rotator units, before skill and motion."""
    range: float = 10_000.0
    shots: int = 1
    ammo: int = 1
    warm_up: float = 0.0
    bloom: float = 0.0
    """What each shot of a burst adds to the spread."""
    acceleration: float = 0.0
    head_bonus: bool = False


MOST_SPREAD, MOST_SPEED = 0.12, 4000.0
SWITCH_SECONDS = 0.66

MODES: dict[str, tuple[FireMode, ...]] = {
    "ShieldGun": (FireMode(40, 0.6, range=112 + 25, ammo=0),),
    "AssaultRifle": (FireMode(7, 0.16, spread=0.02, aim_error=800, bloom=0.02),),
    "BioRifle": (FireMode(19, 0.33, speed=2000, splash=120, range=2000),),
    "ShockRifle": (FireMode(45, 0.7, aim_error=700, range=17_000), FireMode(45, 0.6, 1150, 150)),
    "LinkGun": (FireMode(30, 0.2, 1000, ammo=2, acceleration=3000), FireMode(9, 0.12, range=1100)),
    "Minigun": (
        FireMode(7.5, 0.067, spread=0.08, aim_error=900, warm_up=0.27),
        FireMode(15, 0.2, spread=0.03, aim_error=900, warm_up=0.15),
    ),
    "FlakCannon": (
        FireMode(13, 0.895, 2500, spread=0.067, range=2500, shots=9),
        FireMode(90, 1.11, 1200, 220, range=1500),
    ),
    "RocketLauncher": (FireMode(90, 0.9, 1350, 220),),
    "SniperRifle": (FireMode(70, 1.6, aim_error=850, range=17_000, head_bonus=True),),
    "ClassicSniperRifle": (FireMode(60, 1.33, aim_error=850, range=17_000, head_bonus=True),),
}
"""Primary, then alternate. A weapon with one mode here fires it for both."""

STARTING_WEAPONS = ("ShieldGun", "AssaultRifle")


def class_of(weapon: str) -> str:
    return f"UTClassic.{weapon}" if weapon.startswith("Classic") else f"XWeapons.{weapon}"
