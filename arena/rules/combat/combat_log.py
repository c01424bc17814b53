"""Keeps shots, injuries, deaths and pickups for an onlooker, since the game forgets them."""

from dataclasses import dataclass, field
from typing import NamedTuple

from defilade.arena.pawn import Pawn
from defilade.ut2004.game import Vector


class Beam(NamedTuple):
    """A hitscan shot, which hits in the tick in which it is fired."""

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
    """The health and armour that the victim lost."""


class Taken(NamedTuple):
    taker: Pawn
    pickup_class: str
    position: Vector


class FlagMoved(NamedTuple):
    player: Pawn | None
    """None if the flag went home by itself."""
    move: str
    """`taken`, `dropped`, `returned` or `captured`."""
    team: int
    position: Vector


CombatEvent = Beam | Burst | Death | Injury | Taken | FlagMoved


@dataclass(slots=True)
class CombatLog:
    is_kept: bool = False
    """Whether events are logged. The reader that sets this must empty `entries`."""
    entries: list[CombatEvent] = field(default_factory=list)
