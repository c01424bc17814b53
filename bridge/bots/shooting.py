"""Holds a bot's trigger, and changes its weapon."""

import math
from typing import NamedTuple

from defilade.bridge.bots.weapon_choice import REDEEMER_CLEARANCE
from defilade.bridge.gamebots.commands import ChangeWeapon, Command, Shoot, StopShooting
from defilade.bridge.gamebots.messages import Died, Killed, Left, Message, Player, WeaponChanged
from defilade.bridge.movement.controls import Controls
from defilade.bridge.perception.inventory import Carried
from defilade.bridge.perception.perception import Perception
from defilade.bridge.perception.projectiles import Projectile
from defilade.ut2004.game import Vector
from defilade.ut2004.items import class_key

_BLIND_FIRE_SECONDS = 0.6
"""How long a bot goes on firing at a target that it has lost sight of."""
_CHANGE_SECONDS = 1.0  # A change that takes longer was dropped by the server.
_FIRE_ON_RELEASE = ("assaultrifle", "biorifle")
"""The alternate fire of these weapons charges for as long as the trigger is held."""
_CHARGE_SECONDS = 1.0


class FireOrder(NamedTuple):
    target: str | None
    """The id of a player or a projectile, or None for a spot."""
    position: Vector | None
    is_alternate: bool = False
    needs_sight: bool = True
    """If not, the bot fires at `position` while it does not see the target."""


class Trigger:
    """Stops the fire when the target is dead or out of sight, since the server never does."""

    def __init__(self, senses: Perception, controls: Controls, outbox: list[Command]) -> None:
        self._senses, self._controls, self._outbox = senses, controls, outbox
        self._order: FireOrder | None = None
        """The order is kept while its target is out of sight."""
        self._is_alternate = False
        """The mode that the server was last told."""
        self._pulled_at = 0.0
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

    def order(self, order: FireOrder | None) -> None:
        if order is None or order.target in self._senses.dead:
            self._order = None
            self._hold_fire()
        else:
            self._order = order
            self._fire(self._aimed_order() or order)

    def on_batch(self) -> None:
        senses = self._senses
        if self._order is None or self._renewed_at == senses.time:
            return
        if order := self._aimed_order():
            self._fire(order)
        elif senses.time > self._renewed_at + _BLIND_FIRE_SECONDS:
            self._hold_fire()

    def on_event(self, event: Message) -> None:
        if isinstance(event, Killed | Left) and self._order and event.id == self._order.target:
            self.order(None)
        elif isinstance(event, Died):  # The server lets go of a dead bot's trigger.
            self._order = self._controls.target = None
            self._drawn_at = -math.inf
        elif isinstance(event, WeaponChanged):  # A change lets go of the trigger too.
            self._drawn_at = -math.inf
            if (order := self._aimed_order()) and self._is_safe_to_fire(order):
                self._pull(order)

    @property
    def _is_changing(self) -> bool:
        return self._senses.time < self._drawn_at + _CHANGE_SECONDS

    def _aimed_order(self) -> FireOrder | None:
        """Returns the order with its target's present place, or None if there is nothing to hit."""
        senses = self._senses
        if (order := self._order) is None:
            return None
        in_sight: list[Player | Projectile] = [
            *senses.enemies,
            *senses.teammates,
            *senses.projectiles,
        ]
        for seen in in_sight:
            if seen.id == order.target:
                return order._replace(position=seen.position)
        if order.needs_sight:
            return None
        position, _ = senses.last_known.get(order.target or "", (order.position, 0))
        return order._replace(target=None, position=position)

    def _is_safe_to_fire(self, order: FireOrder) -> bool:
        here = self._senses.position
        return not (
            self._holds("redeemer") and math.dist(order.position or here, here) < REDEEMER_CLEARANCE
        )

    def _holds(self, *weapons: str) -> bool:
        return self._senses.weapon is not None and class_key(self._senses.weapon.type) in weapons

    def _fire(self, order: FireOrder) -> None:
        """Sends the order again until the weapon fires, since the server drops it in a reload."""
        senses, focus = self._senses, order.target or order.position
        is_new = focus != self._controls.target or order.is_alternate != self._is_alternate
        is_charged = order.is_alternate and self._is_alternate and self._holds(*_FIRE_ON_RELEASE)
        is_charged &= senses.me.shooting and senses.time >= self._pulled_at + _CHARGE_SECONDS
        if is_charged or not self._is_safe_to_fire(order):
            self._outbox += [StopShooting()] if senses.me.shooting else []
        elif not self._is_changing and (is_new or not senses.me.shooting):
            self._pull(order)
        self._controls.target, self._renewed_at = focus, senses.time

    def _pull(self, order: FireOrder) -> None:
        if order.is_alternate != self._is_alternate or not self._senses.me.shooting:
            self._is_alternate, self._pulled_at = order.is_alternate, self._senses.time
        self._outbox.append(Shoot(order.target, order.position, order.is_alternate or None))

    def _hold_fire(self) -> None:
        if self._controls.target:
            self._outbox.append(StopShooting())
            self._controls.target = None
