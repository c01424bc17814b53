"""Pickups, and what touching one does."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING

from arena.pawn import Life
from arena.rules.weapons import MODES, class_of
from bridge.gamebots.messages import InventoryAdded, PickedUp, PickupSound
from planner.game import Vector, flat_distance
from planner.items import Item, ItemKind, item_of

if TYPE_CHECKING:
    from arena.game import Game

_TOUCH_RADIUS, _TOUCH_HEIGHT = 25.0 + 32.0, 44.0 + 32.0
_CELL = 64
_DROPPED_SECONDS = 16.0
_DOUBLE_DAMAGE_SECONDS = 30.0
_HEARD_WITHIN = 1100.0


@dataclass(eq=False, slots=True)
class Lying:
    """A pickup in the level, there or not."""

    id: str
    type: str
    position: Vector
    item: Item
    amount: int
    point: int
    spot: str | None
    back_at: float = 0.0
    gone_at: float = float("inf")
    """Finite for a dropped weapon."""


class Pickups:
    def __init__(self, game: "Game") -> None:
        graph = game.world.graph
        self._game = game
        self.placed = [
            Lying(
                graph.full_id(p.name),
                p.type,
                p.position,
                item,
                item.amount,
                p.waypoint,
                graph.ids[p.waypoint],
            )
            for p in graph.pickups
            if p.waypoint is not None and (item := item_of(p.type))
        ]
        self.dropped: list[Lying] = []
        self._cells: dict[tuple[float, float], list[Lying]] = defaultdict(list)
        for lying in self.placed:
            for cell in self._cells_of(lying):
                cell.append(lying)
        self.restart()

    def restart(self) -> None:
        for lying in list(self.dropped):
            self._remove(lying)
        for lying in self.placed:
            lying.back_at = self._game.time + lying.item.first_seconds

    def drop_weapon(self, life: Life) -> None:
        kind, game = f"{class_of(life.weapon)}Pickup", self._game
        if (item := item_of(kind)) and (rounds := life.ammo[life.weapon]):
            name = game.new_id(f"{life.weapon}Pickupid")
            at, gone_at = life.body, game.time + _DROPPED_SECONDS
            self.dropped.append(
                Lying(name, kind, at.position, item, rounds, at.sight_point, None, 0.0, gone_at)
            )

            for cell in self._cells_of(self.dropped[-1]):
                cell.append(self.dropped[-1])

    def expire(self) -> None:
        while self.dropped and self._game.time >= self.dropped[0].gone_at:
            self._remove(self.dropped[0])

    def _remove(self, lying: Lying) -> None:
        for listed in (self.dropped, *self._cells_of(lying)):
            listed.remove(lying)

    def _cells_of(self, lying: Lying) -> list[list[Lying]]:
        reach = (-_TOUCH_RADIUS, 0, _TOUCH_RADIUS)
        xs, ys = ({(at + side) // _CELL for side in reach} for at in lying.position[:2])
        return [self._cells[cell] for cell in product(xs, ys)]

    def collect(self, life: Life) -> None:
        game, here = self._game, life.body.position
        for lying in tuple(self._cells.get((here[0] // _CELL, here[1] // _CELL), ())):
            if (
                abs(here[2] - lying.position[2]) < _TOUCH_HEIGHT
                and flat_distance(here, lying.position) < _TOUCH_RADIUS
                and game.time >= lying.back_at
                and self.give(life, lying)
            ):
                stays = game.mode.has_teams and lying.item.kind is ItemKind.WEAPON
                if lying.spot is None:
                    self._remove(lying)
                elif not stays:
                    lying.back_at = game.time + lying.item.respawn_seconds
                game.sound(PickupSound, lying.id, lying.type, lying.position, _HEARD_WITHIN, life)

    def give(self, life: Life, lying: Lying) -> bool:
        """False if the pawn leaves it lying."""
        game, item, is_greedy = self._game, lying.item, not self._game.mode.has_teams
        match item.kind:
            case ItemKind.HEALTH:
                if not (
                    life.vitals.heal(item.amount, item.limit) or (is_greedy and item.limit > 100)
                ):
                    return False
            case ItemKind.ARMOR if not life.vitals.add_armor(item.amount) and not is_greedy:
                return False
            case ItemKind.DOUBLE_DAMAGE:
                life.double_damage_until = game.time + _DOUBLE_DAMAGE_SECONDS
            case ItemKind.WEAPON | ItemKind.AMMO if not self._arm(life, lying):
                return False
        inventory = life.weapons.get(item.weapon.name) if item.weapon else None
        second = 0 if item.kind is ItemKind.WEAPON else None
        is_dropped = lying.gone_at < float("inf")
        life.pawn.outbox.append(
            PickedUp(
                lying.id, inventory, lying.position, lying.amount, second, is_dropped, lying.type
            )
        )
        return True

    def _arm(self, life: Life, lying: Lying) -> bool:
        weapon, game = lying.item.weapon, self._game
        if weapon is None or weapon.name not in MODES:
            return False
        rounds, is_weapon = life.ammo.get(weapon.name, 0), lying.item.kind is ItemKind.WEAPON
        if is_weapon and weapon.name not in life.weapons:
            # The engine does not number such actors, and Pogamut reads a weapon's kind from its id.
            life.weapons[weapon.name] = game.world.graph.full_id(weapon.name)
            life.pawn.outbox.append(
                InventoryAdded(life.weapons[weapon.name], class_of(weapon.name), lying.type)
            )
        elif (is_weapon and game.mode.has_teams and lying.spot) or (
            not is_weapon and rounds >= weapon.most_ammo
        ):
            return False
        life.ammo[weapon.name] = min(rounds + lying.amount, weapon.most_ammo)
        return True

    def grant(self, life: Life, pickup_class: str) -> None:
        """As if it had been picked up where the pawn stands."""
        if item := item_of(pickup_class):
            name = self._game.new_id(f"{pickup_class.rpartition('.')[2]}id")
            self.give(
                life, Lying(name, pickup_class, life.body.position, item, item.amount, 0, None)
            )
