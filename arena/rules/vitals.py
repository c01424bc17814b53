"""Health and armour."""

from dataclasses import dataclass

_MOST_ARMOR, _MOST_SMALL_ARMOR, _FULL_ABSORPTION_ABOVE = 150.0, 50.0, 100.0


@dataclass(slots=True)
class Vitals:
    health: int = 100
    armor: float = 0.0
    small_armor: float = 0.0
    """The part of `armor` that came from shield packs."""

    def absorb(self, damage: float) -> int:
        """Takes a hit, and returns the health that it cost."""
        top = min(damage, max(self.armor - _FULL_ABSORPTION_ABOVE, 0))
        self.armor, damage = self.armor - top, damage - top
        is_large = self.armor > self.small_armor
        absorbed = (
            min(0.75 * damage, self.armor - self.small_armor)
            if is_large
            else min(0.5 * damage, self.armor)
        )
        self.armor -= absorbed
        self.small_armor = min(self.small_armor, self.armor)
        return self.lose(damage - absorbed)

    def lose(self, damage: float) -> int:
        """Takes damage that armour does not stop, and returns the health that it cost."""
        lost = int(damage)
        self.health -= lost
        return lost

    def heal(self, amount: int, limit: int) -> bool:
        before, self.health = self.health, max(self.health, min(self.health + amount, limit))
        return self.health > before

    def add_armor(self, amount: int) -> bool:
        before = self.armor
        if amount <= _MOST_SMALL_ARMOR:
            self.armor += _MOST_SMALL_ARMOR - self.small_armor
            self.small_armor = _MOST_SMALL_ARMOR
        else:
            self.armor += amount
        self.armor = min(self.armor, _MOST_ARMOR)
        return self.armor > before
