"""Keeps up a bot's order to shoot, and stops the fire when the target is dead or out of sight.

The server holds the trigger until it is told to let go, whatever has become of the target.
"""

from defilade.bridge.gamebots.commands import Command, Shoot, StopShooting
from defilade.bridge.gamebots.messages import Died, Killed, Left, Message, Player
from defilade.bridge.movement.controls import Controls
from defilade.bridge.perception.perception import Perception

_BLIND_FIRE_SECONDS = 0.6
"""How long a bot goes on firing at a target that it has lost sight of."""


class Trigger:
    def __init__(self, senses: Perception, controls: Controls, outbox: list[Command]) -> None:
        self._senses, self._controls, self._outbox = senses, controls, outbox
        self._target: str | None = None
        """The player that the order names. The order stands while that player is out of sight."""
        self._renewed_at = 0.0
        """When the order was last given, or its target last seen."""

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
        in_sight = (p for p in (*senses.enemies, *senses.teammates) if p.id == self._target)
        if player := next(in_sight, None):
            self._fire_at(player)
        elif senses.time > self._renewed_at + _BLIND_FIRE_SECONDS:
            self._hold_fire()

    def on_event(self, event: Message) -> None:
        if isinstance(event, Killed | Left) and event.id == self._target:
            self.order(None)
        elif isinstance(event, Died):  # The server lets go of a dead bot's trigger.
            self._target = self._controls.target = None

    def _fire_at(self, player: Player) -> None:
        if player.id != self._controls.target or not self._senses.me.shooting:
            self._outbox.append(Shoot(player.id, player.location))
        self._controls.target, self._renewed_at = player.id, self._senses.time

    def _hold_fire(self) -> None:
        if self._controls.target:
            self._outbox.append(StopShooting())
            self._controls.target = None
