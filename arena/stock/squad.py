"""A squad of stock bots, which share a list of enemies, after SquadAI."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Protocol

from defilade.arena.pawn import Life
from defilade.ut2004.game import Vector

_MOST_ENEMIES = 8


class Role(Enum):
    ATTACK = auto()
    DEFEND = auto()
    FREELANCE = auto()


class Member(Protocol):
    """What a squad's bots know of each other."""

    @property
    def life(self) -> Life: ...

    @property
    def enemy(self) -> Life | None: ...

    @property
    def seconds_without_contact(self) -> float: ...


@dataclass(eq=False)
class Squad:
    role: Role
    is_freelance: bool = False
    """Whether its role follows the score."""
    post: Vector | None = None
    """A place to defend, in a game with no flags."""
    members: list[Member] = field(default_factory=list)
    """Its bots that are alive."""
    _listed: list[Life] = field(default_factory=list)

    @property
    def enemies(self) -> list[Life]:
        self._listed = [enemy for enemy in self._listed if enemy.is_alive]
        return self._listed

    def is_listed(self, enemy: Life) -> bool:
        return enemy in self._listed

    def add_enemy(self, enemy: Life) -> bool:
        """Returns whether the enemy is new to the list, and has found room on it."""
        if enemy in self._listed or len(self.enemies) >= _MOST_ENEMIES:
            return False
        self._listed.append(enemy)
        return True

    def remove_enemy(self, enemy: Life) -> None:
        self._listed = [listed for listed in self._listed if listed is not enemy]

    def others_fighting(self, enemy: Life, asker: Member) -> Iterator[Member]:
        return (mate for mate in self.members if mate is not asker and mate.enemy is enemy)
