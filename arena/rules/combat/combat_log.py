"""What happens within a tick and leaves no trace in the game's state, kept for a spectator."""

from dataclasses import dataclass, field
from typing import NamedTuple

from defilade.arena.pawn import Pawn
from defilade.ut2004.game import Vector


class Beam(NamedTuple):
    """A shot that hits at once."""

    shooter: Pawn
    start: Vector
    end: Vector


class Burst(NamedTuple):
    center: Vector
    radius: float


class Death(NamedTuple):
    victim: Pawn
    killer: Pawn | None
    damage_type: str
    position: Vector


class Injury(NamedTuple):
    victim: Pawn
    attacker: Pawn | None
    amount: float
    """The health and armour that it cost."""


CombatEvent = Beam | Burst | Death | Injury


@dataclass(slots=True)
class CombatLog:
    is_kept: bool = False
    """Whoever sets this must empty `entries`."""
    entries: list[CombatEvent] = field(default_factory=list)
