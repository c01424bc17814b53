"""Chooses among the weapons that a bot carries."""

from defilade.base.errors import unknown, wrong_type
from defilade.bridge.perception.inventory import Carried
from defilade.bridge.perception.perception import Perception
from defilade.ut2004.items import MIDDLING_WEAPON, WEAPONS, class_key, weapon_key, weapon_of

REDEEMER_CLEARANCE = 2400.0  # Its splash reaches 2,000 uu, and the bot runs on while it flies.
_ROUNDS_A_SHOT = {"LinkGun": 2}
_OWN_SPLASH, _OWN_SPLASH_DAMAGE = 250.0, 60
_UNKNOWN_MERIT, _EMPTY_MERIT = 1e-9, -1.0
_IN_HAND = 1.3  # Changing weapon takes time, so the weapon in hand is rated this much higher.


def carried_weapon(senses: Perception, name: str) -> Carried | None:
    """Returns the weapon of that name, or None if the bot lacks it or its rounds."""
    if not isinstance(name, str):
        raise wrong_type("`name`", "a weapon's name, such as ShockRifle", name)
    for carried in senses.weapons.values():
        if class_key(carried.name) == weapon_key(name):
            return None if _is_empty(carried) else carried
    if not senses.is_weapon_class(weapon_key(name)):
        raise unknown("weapon", name, [*senses.weapons, *(w.name for w in WEAPONS.values())])
    return None


def _is_empty(carried: Carried) -> bool:
    needs_rounds = weapon_of(carried.name).loaded > 0
    return needs_rounds and carried.ammo < _ROUNDS_A_SHOT.get(carried.name, 1)


def best_weapon(senses: Perception, distance: float) -> Carried | None:
    """Returns the strongest loaded weapon for a fight at that distance.

    A weapon that Defilade does not know may be harmless, or kill its owner. So it is chosen only
    if no known weapon can do damage.
    """

    def merit(name: str) -> float:
        weapon, carried = weapon_of(name), senses.weapons[name]
        if _is_empty(carried):
            return _EMPTY_MERIT
        if weapon is MIDDLING_WEAPON:
            return _UNKNOWN_MERIT * (_IN_HAND if carried is senses.weapon else 1)
        if weapon.name == "Redeemer" and distance < REDEEMER_CLEARANCE:
            return 0.0
        fit = min(weapon.reach / 2 / max(distance, 1), 1)
        safety = _rocket_safety(senses.me.health, distance) if name == "RocketLauncher" else 1
        return weapon.strength * fit * safety * (_IN_HAND if carried is senses.weapon else 1)

    return senses.weapons[max(senses.weapons, key=merit)] if senses.weapons else None


def _rocket_safety(health: int, distance: float) -> float:
    """Returns a factor that marks rockets down when their splash could hurt or kill the bot."""
    if health <= _OWN_SPLASH_DAMAGE:
        return 0.15
    return 0.3 if distance < _OWN_SPLASH else 1
