"""The weapons that a bot carries, and their ammunition."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from defilade.bridge.gamebots.messages import InventoryAdded, ItemClass, PickedUp
from defilade.ut2004.items import ItemKind, class_key, is_stock_weapon, item_of, weapon_of


@dataclass(slots=True)
class Carried:
    inventory_id: str
    type: str
    ammo: int = 0

    @property
    def name(self) -> str:
        """Its class, without the package."""
        return self.type.rpartition(".")[2]


class Inventory:
    """Keeps count of a bot's weapons and rounds.

    A class is known by the server's `ITC` line, or else by what the stock game has.
    """

    def __init__(self, item_classes: Iterable[ItemClass]) -> None:
        self.weapons: dict[str, Carried] = {}
        """By class name, without the package."""
        self._spare_ammo: Counter[str] = Counter()
        """Rounds for weapons that are not carried, by the ammunition's class."""
        self._described: dict[str, ItemClass] = {}
        """By the pickup's class, and by the class of what it gives."""
        for item_class in item_classes:
            self.learn(item_class)

    def learn(self, item_class: ItemClass) -> None:
        for name in (item_class.pickup_type, item_class.inventory_type):
            if name:
                self._described[class_key(name)] = item_class

    def is_weapon_class(self, name: str) -> bool:
        """Returns whether the class is known to be a weapon's."""
        if described := self._described.get(class_key(name)):
            return described.item_category.lower() == "weapon"
        return is_stock_weapon(name)

    def clear(self) -> None:
        self.weapons = {}
        self._spare_ammo.clear()

    def find(self, inventory_id: str | None) -> Carried | None:
        return next((w for w in self.weapons.values() if w.inventory_id == inventory_id), None)

    def add(self, added: InventoryAdded) -> None:
        """Notes a weapon that the server says the bot has gained.

        Ammunition is announced just as a weapon is, but is counted from its `IPK`.
        """
        if self._announces_weapon(added):
            spare = self._spare_ammo.pop(self._ammo_class(added.type), 0)
            weapon = Carried(added.id, added.type, spare)
            self.weapons[weapon.name] = weapon

    def pick_up(self, pickup: PickedUp) -> None:
        if weapon := self.find(pickup.inventory_id) or self._weapon_fed_by(pickup.type):
            # A weapon with no pickup base reports no rounds, and comes fully loaded.
            is_unstated = not pickup.amount and not pickup.amount_sec
            self._load(weapon, self._initial_rounds(weapon) if is_unstated else pickup.amount)
        elif ammo_class := self._ammo_class(pickup.type):
            self._spare_ammo[ammo_class] += pickup.amount

    def _announces_weapon(self, added: InventoryAdded) -> bool:
        for name in (added.type, added.pickup_type):
            if class_key(name) in self._described:
                return self.is_weapon_class(name)
        if item := item_of(added.pickup_type):
            return item.kind is ItemKind.WEAPON
        # Nothing describes this class, so go by how the game names its ammunition.
        return not (
            class_key(added.type).endswith(("ammo", "ammunition"))
            or class_key(added.pickup_type).endswith("ammopickup")
        )

    def _ammo_class(self, name: str) -> str:
        """Returns the key of the ammunition in a weapon or a pickup, or "" if it is unknown."""
        described = self._described.get(class_key(name))
        if described and described.pri_ammo_type not in (None, "None"):
            return class_key(described.pri_ammo_type or "")
        item = item_of(name)
        weapon = item.weapon if item else weapon_of(name)
        return class_key(weapon.ammo_name) if weapon and weapon.name else ""

    def _weapon_fed_by(self, pickup_class: str) -> Carried | None:
        if not (ammo_class := self._ammo_class(pickup_class)):
            return None
        fed = (w for w in self.weapons.values() if self._ammo_class(w.type) == ammo_class)
        return next(fed, None)

    def _initial_rounds(self, weapon: Carried) -> int:
        described = self._described.get(class_key(weapon.type))
        if described and described.pri_initial_amount is not None:
            return described.pri_initial_amount
        return weapon_of(weapon.type).loaded

    def _load(self, weapon: Carried, rounds: int) -> None:
        described = self._described.get(class_key(weapon.type))
        most = (described and described.pri_max_amount) or weapon_of(weapon.type).most_ammo
        weapon.ammo = min(weapon.ammo + rounds, most) if most else weapon.ammo + rounds
