"""Chooses a bot's weapon, and holds its trigger."""

import math

from defilade.bridge.gamebots.commands import ChangeWeapon, Command, Shoot, StopShooting
from defilade.bridge.gamebots.messages import Died, Killed, Left, Message, Player, WeaponChanged
from defilade.bridge.movement.controls import Controls
from defilade.bridge.perception.inventory import Carried
from defilade.bridge.perception.perception import Perception
from defilade.ut2004.items import MIDDLING_WEAPON, class_key, weapon_of

_BLIND_FIRE_SECONDS = 0.6
"""How long a bot goes on firing at a target that it has lost sight of."""
_ROUNDS_A_SHOT = {"LinkGun": 2}
_OWN_SPLASH, _OWN_SPLASH_DAMAGE = 250.0, 60
_REDEEMER_CLEARANCE = 2400.0  # Its splash reaches 2,000 uu, and the bot runs on while it flies.
_CHANGE_SECONDS = 1.0  # A change that takes longer was dropped by the server.
_UNKNOWN_MERIT, _EMPTY_MERIT = 1e-9, -1.0
_IN_HAND = 1.3  # Changing weapon takes time, so the weapon in hand is rated this much higher.


class Trigger:
    """Stops the fire when the target is dead or out of sight, since the server never does."""

    def __init__(self, senses: Perception, controls: Controls, outbox: list[Command]) -> None:
        self._senses, self._controls, self._outbox = senses, controls, outbox
        self._target: str | None = None
        """The player that the order names. The order stands while that player is out of sight."""
        self._renewed_at = 0.0
        """When the order was last given, or its target last seen."""
        self._drawn: Carried | None = None
        self._drawn_at = -math.inf
        """When the bot asked for `_drawn`, until the server says that it is in hand."""

    def draw(self, weapon: Carried) -> None:
        """Changes weapon, unless that is under way. No shot is fired until it is in hand."""
        senses = self._senses
        if weapon is not (self._drawn if self._is_changing else senses.weapon):
            self._outbox.append(ChangeWeapon(weapon.inventory_id))
            self._drawn = weapon
            self._drawn_at = -math.inf if weapon is senses.weapon else senses.time

    def order(self, player: Player | None) -> None:
        if player is None or player.id in self._senses.dead:
            self._target = None
            self._hold_fire()
        else:
            self._target = player.id
            self._fire_at(player)

    def on_batch(self) -> None:
        senses = self._senses
        if self._target is None or self._renewed_at == senses.time:
            return
        if player := self._target_in_sight():
            self._fire_at(player)
        elif senses.time > self._renewed_at + _BLIND_FIRE_SECONDS:
            self._hold_fire()

    def on_event(self, event: Message) -> None:
        if isinstance(event, Killed | Left) and event.id == self._target:
            self.order(None)
        elif isinstance(event, Died):  # The server lets go of a dead bot's trigger.
            self._target = self._controls.target = None
            self._drawn_at = -math.inf
        elif isinstance(event, WeaponChanged):  # A change lets go of the trigger too.
            self._drawn_at = -math.inf
            if (player := self._target_in_sight()) and self._is_safe_to_fire(player):
                self._outbox.append(Shoot(player.id, player.location))

    @property
    def _is_changing(self) -> bool:
        return self._senses.time < self._drawn_at + _CHANGE_SECONDS

    def _target_in_sight(self) -> Player | None:
        players = (*self._senses.enemies, *self._senses.teammates)
        return next((player for player in players if player.id == self._target), None)

    def _is_safe_to_fire(self, player: Player) -> bool:
        weapon, here = self._senses.weapon, self._senses.position
        is_near = math.dist(player.location or here, here) < _REDEEMER_CLEARANCE
        return not (is_near and weapon and class_key(weapon.type) == "redeemer")

    def _fire_at(self, player: Player) -> None:
        """Sends the order again until the weapon fires, since the server drops it in a reload."""
        is_shooting = self._senses.me.shooting
        if not self._is_safe_to_fire(player):
            self._outbox += [StopShooting()] if is_shooting else []
        elif not self._is_changing and (player.id != self._controls.target or not is_shooting):
            self._outbox.append(Shoot(player.id, player.location))
        self._controls.target, self._renewed_at = player.id, self._senses.time

    def _hold_fire(self) -> None:
        if self._controls.target:
            self._outbox.append(StopShooting())
            self._controls.target = None


def best_weapon(senses: Perception, distance: float) -> Carried | None:
    """Returns the strongest loaded weapon for a fight at that distance.

    A weapon that Defilade does not know may be harmless, or kill its owner. So it is chosen only
    if no known weapon can do damage.
    """

    def merit(name: str) -> float:
        weapon, carried = weapon_of(name), senses.weapons[name]
        if weapon.loaded and carried.ammo < _ROUNDS_A_SHOT.get(name, 1):
            return _EMPTY_MERIT
        if weapon is MIDDLING_WEAPON:
            return _UNKNOWN_MERIT * (_IN_HAND if carried is senses.weapon else 1)
        if weapon.name == "Redeemer" and distance < _REDEEMER_CLEARANCE:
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
