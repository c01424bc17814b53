"""The class that a bot's author writes against."""

import random
from collections.abc import Sequence

from bridge.gamebots.commands import ChangeWeapon, Command, Respawn, Shoot, StopShooting
from bridge.gamebots.messages import Player
from bridge.navigator import Navigator
from bridge.perception import Perception
from planner.game import Vector
from planner.items import weapon_of
from planner.maps.graph import Pickup
from planner.maps.places import Place, checked_position

_ROUNDS_A_SHOT = {"LinkGun": 2}
_OWN_SPLASH, _OWN_SPLASH_DAMAGE = 250.0, 60


class Bot:
    """Override `think`. The rest is there to be used from it."""

    random: random.Random
    _senses: Perception
    _navigator: Navigator
    _outbox: list[Command]
    _target: str | None = None

    def think(self) -> None:
        """Called about four times a second, while the bot is alive."""
        raise NotImplementedError("A bot needs a `think` method.")

    @property
    def time(self) -> float:
        return self._senses.time

    @property
    def position(self) -> Vector:
        return self._senses.position

    @property
    def health(self) -> int:
        return self._senses.me.health

    @property
    def armor(self) -> int:
        return self._senses.me.armor

    @property
    def enemies(self) -> Sequence[Player]:
        """The enemies in sight, each with an `id`, a `name`, a `location` and a `weapon`."""
        return self._senses.enemies

    @property
    def pickups(self) -> list[Pickup]:
        """The pickups that can be reached and left, and are not known to be gone."""
        senses, is_connected = self._senses, self._navigator.plain.is_connected
        return [
            pickup
            for pickup in senses.graph.pickups
            if pickup.waypoint is not None
            and is_connected[pickup.waypoint]
            and senses.back_at.get(pickup.waypoint, 0) <= senses.time
        ]

    @property
    def is_travelling(self) -> bool:
        """Whether it is on its way: false with no goal, on arriving, or with no route there."""
        navigator = self._navigator
        return navigator.goal is not None and not (
            navigator.has_arrived or navigator.is_unreachable
        )

    def go_to(self, place: Place | Pickup) -> None:
        """Head for a place or a pickup. Asking again for the same goal changes nothing."""
        graph = self._senses.graph
        if isinstance(place, Pickup):
            place = place.position if place.waypoint is None else graph.ids[place.waypoint]
        goal = (
            graph.ids[graph.index_of(place)] if isinstance(place, str) else checked_position(place)
        )
        self._navigator.go_to(goal)

    def stop(self) -> None:
        self._navigator.go_to(None)

    def shoot(self, enemy: Player | None) -> None:
        """Keep firing at an enemy, and facing it. None holds fire."""
        target = enemy.id if enemy else None
        if target != self._target or (target and not self._senses.me.shooting):
            self._outbox.append(Shoot(enemy.id, enemy.location) if enemy else StopShooting())
        self._target = self._navigator.focus = target

    def choose_weapon(self, distance: float = 800.0) -> None:
        """Draw the strongest loaded weapon for that distance. A hurt bot avoids rockets."""
        senses, in_hand = self._senses, self._senses.weapon

        def merit(name: str) -> float:
            weapon, carried = weapon_of(name), senses.weapons[name]
            if weapon.loaded and carried.ammo < _ROUNDS_A_SHOT.get(name, 1):
                return 0.0
            fit = min(weapon.reach / 2 / max(distance, 1), 1)
            safety = self._rocket_safety(distance) if name == "RocketLauncher" else 1
            return weapon.strength * fit * safety * (1.3 if carried is in_hand else 1)

        best = max(senses.weapons, key=merit, default=None)
        if best and senses.weapons[best] is not in_hand:
            self._outbox.append(ChangeWeapon(senses.weapons[best].inventory_id))

    def _rocket_safety(self, distance: float) -> float:
        """A rocket may burst on a wall nearby, whatever it was aimed at."""
        if self._senses.me.health <= _OWN_SPLASH_DAMAGE:
            return 0.15
        return 0.3 if distance < _OWN_SPLASH else 1

    def respawn(self) -> None:
        """Die and start again at a player start. It costs a death and a point."""
        self._outbox.append(Respawn())
