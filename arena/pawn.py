"""One player: what lasts across its lives, and the life that it has now."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from arena.bodies.body import Body
from arena.rules.vitals import Vitals
from bridge.gamebots.messages import Message
from bridge.gamebots.values import FULL_TURN, Rotator
from planner.game import Vector

_TURN_RATE = 60_000 * math.tau / FULL_TURN
_CONE_COSINE = math.cos(math.radians(42.5))
_CONE_RANGE, _ALWAYS_NOTICED = 5000.0, 300.0
_STEADY = math.radians(3)  # Nearer its focus than this, a pawn does not bother to turn.


class _HasPosition(Protocol):
    position: Vector


Placed = TypeVar("Placed", bound=_HasPosition)


@dataclass(eq=False, slots=True)
class Pawn:
    id: str
    name: str
    team: int
    outbox: list[Message]
    skill: float = 7.0
    leads_targets: bool = False
    spawns_itself: bool = True
    score: int = 0
    deaths: int = 0
    life: "Life | None" = None


@dataclass(eq=False, slots=True)
class Life:
    pawn: Pawn
    body: Body
    weapon: str
    ammo: dict[str, int]
    """By weapon, for those that it carries and those that it only has rounds for."""
    weapons: dict[str, str] = field(default_factory=dict)
    """Each carried weapon's inventory id."""
    vitals: Vitals = field(default_factory=Vitals)
    double_damage_until: float = 0.0
    yaw: float = 0.0
    pitch: float = 0.0
    rotation: Rotator = Rotator(0, 0)  # noqa: RUF009
    facing: Vector = (1.0, 0.0, 0.0)
    focus: "Life | Vector | None" = None
    settled_on: Vector | None = None
    """The direction that it has finished turning to."""
    runs_on: bool = False
    is_crouched: bool = False
    is_walking: bool = False
    trigger: int = 0
    """0 when released, 1 for primary fire and 2 for alternate."""
    aim: "Life | Vector | None" = None
    last_aim: Vector | None = None
    ready_at: float = 0.0
    is_switching: bool = False
    burst: int = 0
    last_attacker: Pawn | None = None
    next_dodge: float = 0.0
    heard: dict[tuple[str, str], float] = field(default_factory=dict)
    sounds: list[Message] = field(default_factory=list)

    def turn(self, seconds: float) -> None:
        """Toward its focus, or else the way that it runs."""
        focus, here = self.focus, self.body.position
        if focus is None:
            (x, y, _), z = self.body.velocity, 0.0
        else:
            there = focus.body.position if isinstance(focus, Life) else focus
            x, y, z = there[0] - here[0], there[1] - here[1], there[2] - here[2]
        if (x or y) and (x, y, z) != self.settled_on:
            left = (math.atan2(y, x) - self.yaw + math.pi) % math.tau - math.pi
            pitch, most = math.atan2(z, math.hypot(x, y)), _TURN_RATE * seconds
            if abs(left) + abs(pitch - self.pitch) > _STEADY:
                self.face(
                    self.yaw + (most if left > most else -most if left < -most else left), pitch
                )
            self.settled_on = (x, y, z) if abs(left) <= most else None

    def face(self, yaw: float, pitch: float) -> None:
        self.yaw, self.pitch, flat, scale = yaw, pitch, math.cos(pitch), FULL_TURN / math.tau
        self.rotation = Rotator(round(pitch * scale) % FULL_TURN, round(yaw * scale) % FULL_TURN)
        self.facing = (flat * math.cos(yaw), flat * math.sin(yaw), math.sin(pitch))

    def faces(self, point: Vector, cosine: float, reach: float, near: float = 0.0) -> bool:
        (x, y, z), facing = self.body.position, self.facing
        x, y, z = point[0] - x, point[1] - y, point[2] - z
        gap = math.sqrt(x * x + y * y + z * z)
        ahead = x * facing[0] + y * facing[1] + z * facing[2]
        return gap < near or (gap <= reach and ahead >= cosine * gap)

    def has_in_cone(self, point: Vector, reach: float = _CONE_RANGE) -> bool:
        """The field of view for everything but players."""
        return self.faces(point, _CONE_COSINE, reach, _ALWAYS_NOTICED)

    def those_in_cone(self, things: Iterable[Placed]) -> list[Placed]:
        """As `has_in_cone`, for the dozens of things that every batch looks over."""
        (x, y, z), (ahead_x, ahead_y, ahead_z), found = self.body.position, self.facing, []
        for thing in things:
            there_x, there_y, there_z = thing.position
            dx, dy, dz = there_x - x, there_y - y, there_z - z
            gap, ahead = math.hypot(dx, dy, dz), dx * ahead_x + dy * ahead_y + dz * ahead_z
            if gap < _ALWAYS_NOTICED or (ahead >= _CONE_COSINE * gap and gap <= _CONE_RANGE):
                found.append(thing)
        return found
