"""Which of its weapons a bot should draw."""

from defilade.bridge.perception.inventory import Carried
from defilade.bridge.perception.perception import Perception
from defilade.ut2004.items import weapon_of

_ROUNDS_A_SHOT = {"LinkGun": 2}
_OWN_SPLASH, _OWN_SPLASH_DAMAGE = 250.0, 60
_IN_HAND = 1.3  # A change takes time, so the weapon in hand gets the benefit of the doubt.


def best_weapon(senses: Perception, distance: float) -> Carried | None:
    """Returns the strongest loaded weapon for a fight at that distance."""

    def merit(name: str) -> float:
        weapon, carried = weapon_of(name), senses.weapons[name]
        if weapon.loaded and carried.ammo < _ROUNDS_A_SHOT.get(name, 1):
            return 0.0
        fit = min(weapon.reach / 2 / max(distance, 1), 1)
        safety = _rocket_safety(senses.me.health, distance) if name == "RocketLauncher" else 1
        return weapon.strength * fit * safety * (_IN_HAND if carried is senses.weapon else 1)

    return senses.weapons[max(senses.weapons, key=merit)] if senses.weapons else None


def _rocket_safety(health: int, distance: float) -> float:
    """A rocket may burst on a wall nearby, whatever it was aimed at."""
    if health <= _OWN_SPLASH_DAMAGE:
        return 0.15
    return 0.3 if distance < _OWN_SPLASH else 1
