"""Pickups, and what touching one does."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import product

import numpy as np

from defilade.arena.pawn import Life
from defilade.arena.rules.combat.combat_log import CombatLog, Taken
from defilade.arena.rules.combat.weapons import MODES, class_of, pickup_class_of
from defilade.arena.rules.modes import Mode
from defilade.arena.rules.sounds import Sounds
from defilade.arena.rules.state import ActorIds, Clock
from defilade.bridge.gamebots.messages import InventoryAdded, PickedUp
from defilade.planner.maps.graph import Pickup
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import Vector, flat_distance
from defilade.ut2004.items import Item, ItemKind, class_key, item_of

_TOUCH_RADIUS, _TOUCH_HEIGHT = 25.0 + 32.0, 44.0 + 32.0
_CELL = 64
_DROPPED_SECONDS = 16.0
_DOUBLE_DAMAGE_SECONDS = 30.0
_PICKUP_LOUDNESS = 0.2


@dataclass(eq=False, slots=True)
class PlacedItem:
    """A pickup's place in the level, and when the pickup is next there."""

    id: str
    type: str
    position: Vector
    item: Item
    amount: int
    point: int
    spot: str | None
    """The id of its waypoint, if the game has one for it."""
    back_at: float = 0.0
    gone_at: float = float("inf")
    """When a dropped weapon vanishes. Infinite for the level's own pickups."""
    hides_amount: bool = False
    """Whether it reports 0 rounds, as a loaded weapon does if it has no base and is new."""

    @property
    def is_dropped(self) -> bool:
        return self.gone_at < float("inf")

    @property
    def reported_amount(self) -> int:
        return 0 if self.hides_amount else self.amount


class Pickups:
    def __init__(
        self,
        world: TacticalMap,
        mode: Mode,
        clock: Clock,
        ids: ActorIds,
        sounds: Sounds,
        tally: Counter[str],
        combat_log: CombatLog,
    ) -> None:
        self._graph = graph = world.graph
        self._has_teams = self.weapon_stay = mode.has_teams
        self._clock = clock
        self._ids = ids
        self._sounds = sounds
        self._tally, self._combat_log = tally, combat_log
        self.placed = [
            _placed(pickup, item, world)
            for pickup in graph.as_in_game.pickups
            if (item := item_of(pickup.type))
        ]
        self.dropped: list[PlacedItem] = []
        self._cells: dict[tuple[float, float], list[PlacedItem]] = defaultdict(list)
        for pickup in self.placed:
            for cell in self._cells_of(pickup):
                cell.append(pickup)
        self.restart()

    def restart(self) -> None:
        for pickup in list(self.dropped):
            self._remove(pickup)
        for pickup in self.placed:
            pickup.back_at = self._clock.time + pickup.item.first_seconds

    def drop_weapon(self, life: Life, spot: Vector | None = None) -> None:
        """Lays the weapon in hand at a spot, or else where the pawn stands."""
        kind = pickup_class_of(life.weapon)
        if (item := item_of(kind)) and (rounds := life.ammo[life.weapon]):
            name = self._ids.new(f"{life.weapon}Pickupid")
            at, point = spot or life.body.position, life.body.sight_point
            gone_at = self._clock.time + _DROPPED_SECONDS
            self.dropped.append(PlacedItem(name, kind, at, item, rounds, point, None, 0.0, gone_at))
            for cell in self._cells_of(self.dropped[-1]):
                cell.append(self.dropped[-1])

    def expire(self) -> None:
        while self.dropped and self._clock.time >= self.dropped[0].gone_at:
            self._remove(self.dropped[0])

    def _remove(self, pickup: PlacedItem) -> None:
        for listed in (self.dropped, *self._cells_of(pickup)):
            listed.remove(pickup)

    def _cells_of(self, pickup: PlacedItem) -> list[list[PlacedItem]]:
        reach = (-_TOUCH_RADIUS, 0, _TOUCH_RADIUS)
        xs, ys = ({(at + side) // _CELL for side in reach} for at in pickup.position[:2])
        return [self._cells[cell] for cell in product(xs, ys)]

    def collect(self, life: Life, only: str | None = None) -> None:
        """Gives the pawn all that it touches, or `only` the pickup with that id."""
        here = life.body.position
        for pickup in tuple(self._cells.get((here[0] // _CELL, here[1] // _CELL), ())):
            if (
                abs(here[2] - pickup.position[2]) < _TOUCH_HEIGHT
                and flat_distance(here, pickup.position) < _TOUCH_RADIUS
                and self._clock.time >= pickup.back_at
                and only in (None, pickup.id)
                and self.give(life, pickup)
            ):
                if pickup.is_dropped:
                    self._remove(pickup)
                elif not pickup.item.stays(self.weapon_stay):
                    pickup.back_at = self._clock.time + pickup.item.respawn_seconds
                self._tally["pickups"] += 1
                if self._combat_log.is_kept:
                    self._combat_log.entries.append(Taken(life.pawn, pickup.type, pickup.position))
                self._sounds.play_pickup(pickup.id, pickup.type, pickup.position)
                self._sounds.make_noise(life, pickup.position, _PICKUP_LOUDNESS)

    def give(self, life: Life, pickup: PlacedItem) -> bool:
        """Gives the pickup to the pawn. Returns False if the pawn has no use for it."""
        item = pickup.item
        is_greedy = not self._has_teams
        match item.kind:
            case ItemKind.HEALTH:
                if not (
                    life.vitals.heal(item.amount, item.limit) or (is_greedy and item.limit > 100)
                ):
                    return False
            case ItemKind.ARMOR if not life.vitals.add_armor(item.amount) and not is_greedy:
                return False
            case ItemKind.DOUBLE_DAMAGE:
                life.double_damage_until = self._clock.time + _DOUBLE_DAMAGE_SECONDS
            case ItemKind.WEAPON | ItemKind.AMMO if not self._arm(life, pickup):
                return False
        ids = life.weapons if item.kind is ItemKind.WEAPON else life.ammo_ids
        inventory = ids.get(item.weapon.name) if item.weapon else None
        second = 0 if item.kind is ItemKind.WEAPON else None
        amount, is_dropped = pickup.reported_amount, pickup.is_dropped
        life.pawn.outbox.append(
            PickedUp(pickup.id, inventory, pickup.position, amount, second, is_dropped, pickup.type)
        )
        return True

    def _arm(self, life: Life, pickup: PlacedItem) -> bool:
        weapon = pickup.item.weapon
        if weapon is None or weapon.name not in MODES:
            return False
        rounds, is_weapon = life.ammo.get(weapon.name, 0), pickup.item.kind is ItemKind.WEAPON
        if is_weapon and weapon.name not in life.weapons:
            # The engine does not number such actors, and Pogamut reads a weapon's kind from its id.
            life.weapons[weapon.name] = self._graph.full_id(weapon.name)
            life.pawn.outbox.append(
                InventoryAdded(life.weapons[weapon.name], class_of(weapon.name), pickup.type)
            )
            life.ammo_ids.pop(weapon.name, None)
        elif weapon.name not in life.ammo:
            # With no weapon to hold them, the rounds are an inventory object of their own.
            ammo_id = life.ammo_ids[weapon.name] = self._graph.full_id(weapon.ammo_name)
            life.pawn.outbox.append(
                InventoryAdded(ammo_id, class_of(weapon.ammo_name), pickup.type)
            )
        elif (pickup.item.stays(self.weapon_stay) and not pickup.is_dropped) or (
            not is_weapon and rounds >= weapon.most_ammo
        ):
            return False
        life.ammo[weapon.name] = min(rounds + pickup.amount, weapon.most_ammo)
        return True

    def grant(self, life: Life, pickup_class: str, amount: int | None = None) -> None:
        """Drops a new pickup where the pawn stands and has it taken at once, as `ADDINV` does."""
        if pickup := self._new_pickup_for(life, pickup_class):
            pickup.gone_at = self._clock.time
            pickup.hides_amount = pickup.item.kind is ItemKind.WEAPON and amount is None
            pickup.amount = pickup.amount if amount is None else amount
            self.give(life, pickup)

    def grant_starting_weapon(self, life: Life, weapon: str) -> None:
        if pickup := self._new_pickup_for(life, pickup_class_of(weapon)):
            self.give(life, pickup)

    def _new_pickup_for(self, life: Life, pickup_class: str) -> PlacedItem | None:
        if not (item := item_of(pickup_class)):
            return None
        name = self._ids.new(f"{pickup_class.rpartition('.')[2]}id")
        return PlacedItem(name, pickup_class, life.body.position, item, item.amount, 0, None)


def _placed(pickup: Pickup, item: Item, world: TacticalMap) -> PlacedItem:
    point, spot = pickup.waypoint, None
    if point is None:
        point = int(np.linalg.norm(world.sight.points - pickup.position, axis=1).argmin())
    else:
        spot = world.graph.ids[point]
    name = world.graph.full_id(pickup.name)
    placed = PlacedItem(name, pickup.type, pickup.position, item, item.amount, point, spot)
    placed.hides_amount = item.kind is ItemKind.WEAPON and not _has_base(pickup, world)
    return placed


def _has_base(pickup: Pickup, world: TacticalMap) -> bool:
    """Returns whether the pickup stands on a base, which a real level shows by its name."""
    is_named_by_class = pickup.name.lower().startswith(class_key(pickup.type))
    return not is_named_by_class or world.origin.get("graph") == "built in"
