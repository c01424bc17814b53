"""A player: `Pawn` is what lasts through the match, and `Life` lasts from a spawn to a death."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeVar

from defilade.arena.bodies.body import Body
from defilade.arena.rules.combat.weapons import FireMode
from defilade.arena.rules.vitals import Vitals
from defilade.bridge.gamebots.messages import NO_TEAM, Message, Noise, PickupSound
from defilade.bridge.gamebots.values import FULL_TURN, Rotator
from defilade.ut2004.game import BODY_HALF_HEIGHT, CROUCHED_HALF_HEIGHT, EYE_ABOVE_CENTER, Vector

_TURN_RATE = 60_000 * math.tau / FULL_TURN
_CONE_COSINE = math.cos(math.radians(42.5))
_CONE_RANGE, _ALWAYS_NOTICED = 5000.0, 300.0
_STEADY = math.radians(3)  # Nearer its focus than this, a pawn does not bother to turn.
_CROUCHED_EYE_ABOVE_CENTER = min(0.8 * CROUCHED_HALF_HEIGHT, CROUCHED_HALF_HEIGHT - 10)
"""The formula of Pawn.StartCrouch."""
_CROUCH_DROP = BODY_HALF_HEIGHT - CROUCHED_HALF_HEIGHT
_SWERVE_COSINE = 0.95


class _HasPosition(Protocol):
    position: Vector


Placed = TypeVar("Placed", bound=_HasPosition)


class LastShot(NamedTuple):
    trigger: int
    interval: float
    reloaded_at: float


class Sound(NamedTuple):
    kind: type[Noise | PickupSound]
    source: str
    source_class: str
    position: Vector


class Controller(Protocol):
    """What the rules tell one of the game's own bots. A GameBots bot gets messages instead."""

    def on_spawn(self, life: "Life") -> None: ...

    def on_tick(self) -> None: ...

    def on_death(self) -> None: ...

    def on_hurt(self, attacker: "Life") -> None: ...

    def on_noise(self, maker: "Life", position: Vector, loudness: float) -> None: ...

    def on_bump(self, other: "Life") -> None: ...

    def on_near_miss(self, shooter: "Life") -> None: ...

    def on_projectile(self, missile: "Missile") -> None: ...


@dataclass(eq=False, slots=True)
class Pawn:
    id: str
    name: str
    team: int
    outbox: list[Message]
    skill: float = 7.0
    accuracy: float = 1.0
    leads_targets: bool = False
    spawns_itself: bool = True
    has_one_life: bool = False
    """Set by a scene. Not even `RESPAWN` brings the pawn back."""
    passes_pickups_by: bool = False
    turn_rate: float = _TURN_RATE
    """In radians a second."""
    score: int = 0
    deaths: int = 0
    life: "Life | None" = None
    next_spawn_try: float = 0.0
    controller: Controller | None = None
    """Set for a stock bot, and for no other player."""

    def is_teammate_of(self, other: "Pawn") -> bool:
        return other is not self and self.team == other.team != NO_TEAM


@dataclass(eq=False, slots=True)
class Life:
    pawn: Pawn
    body: Body
    weapon: str
    ammo: dict[str, int]
    """The rounds held for each weapon, whether or not the weapon is carried."""
    weapons: dict[str, str] = field(default_factory=dict)
    """Each carried weapon's inventory id."""
    ammo_ids: dict[str, str] = field(default_factory=dict)
    """The inventory id of the rounds for each weapon that is not carried."""
    vitals: Vitals = field(default_factory=Vitals)
    double_damage_until: float = 0.0
    yaw: float = 0.0
    pitch: float = 0.0
    rotation: Rotator = Rotator(0, 0)  # noqa: RUF009
    facing: Vector = (1.0, 0.0, 0.0)
    focus: "Life | Vector | None" = None
    settled_on: Vector | None = None
    """The direction that the pawn has finished turning to."""
    runs_on: bool = False
    trigger: int = 0
    """0 when released, 1 for primary fire and 2 for alternate."""
    aim: "Life | Vector | None" = None
    last_shots: dict[str, LastShot] = field(default_factory=dict)
    """For each weapon that has been fired."""
    pulled_at: float = -math.inf
    spins_until: float = -math.inf
    """When the minigun's barrels come to rest."""
    pending_weapon: str | None = None
    """The weapon to take once the one in hand is down."""
    changes_at: float = -math.inf
    """When the weapon in hand is down, or was down."""
    burst: int = 0
    protected_until: float = -math.inf
    """Until then, other players' weapons do it no harm."""
    acquired_at: float = -math.inf
    """When a stock bot took on its enemy. It aims worse at first."""
    stopped_at: float | None = None
    """When a stock bot stopped to shoot, if it has. It then aims better."""
    next_bump_report: float = 0.0
    last_attacker: Pawn | None = None
    """Who is credited if a fall kills the pawn. A stock bot forgets that as it lands."""
    hurt_at: float = -math.inf
    last_velocity: Vector = (0.0, 0.0, 0.0)
    """The velocity a tick ago."""
    next_dodge: float = 0.0
    heard: dict[Hashable, float] = field(default_factory=dict)
    """The time from which the pawn may hear each sound again."""
    sounds: list[Sound] = field(default_factory=list)

    @property
    def is_alive(self) -> bool:
        return self.pawn.life is self

    @property
    def is_crouched(self) -> bool:
        return self.body.is_crouched

    @property
    def half_height(self) -> float:
        return self.body.half_height

    @property
    def center(self) -> Vector:
        """Returns the pawn's `Location`, which crouching lowers."""
        x, y, z = position = self.body.position
        return (x, y, z - _CROUCH_DROP) if self.body.is_crouched else position

    @property
    def eye(self) -> Vector:
        x, y, z = self.body.position
        if self.body.is_crouched:
            return x, y, z - _CROUCH_DROP + _CROUCHED_EYE_ABOVE_CENTER
        return x, y, z + EYE_ABOVE_CENTER

    @property
    def is_swerving(self) -> bool:
        """Returns whether the pawn's heading has changed in the last tick."""
        x, y, _ = self.body.velocity
        last_x, last_y, _ = self.last_velocity
        speeds = math.hypot(x, y) * math.hypot(last_x, last_y)
        return x * last_x + y * last_y < _SWERVE_COSINE * speeds

    def turn(self, seconds: float) -> None:
        """Turns the pawn toward its focus, or else in the direction that it runs."""
        focus, here = self.focus, self.body.position
        if focus is None:
            (x, y, _), z = self.body.velocity, 0.0
        else:
            there = focus.body.position if isinstance(focus, Life) else focus
            x, y, z = there[0] - here[0], there[1] - here[1], there[2] - here[2]
        if (x or y) and (x, y, z) != self.settled_on:
            left = (math.atan2(y, x) - self.yaw + math.pi) % math.tau - math.pi
            pitch, most = math.atan2(z, math.hypot(x, y)), self.pawn.turn_rate * seconds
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
        """Returns whether a point is in the field of view that holds for everything but players."""
        return self.faces(point, _CONE_COSINE, reach, _ALWAYS_NOTICED)

    def those_in_cone(self, things: Iterable[Placed]) -> list[Placed]:
        """Returns the things for which `has_in_cone` holds. It is one loop, for speed."""
        (x, y, z), (ahead_x, ahead_y, ahead_z), found = self.body.position, self.facing, []
        for thing in things:
            there_x, there_y, there_z = thing.position
            dx, dy, dz = there_x - x, there_y - y, there_z - z
            gap, ahead = math.hypot(dx, dy, dz), dx * ahead_x + dy * ahead_y + dz * ahead_z
            if gap < _ALWAYS_NOTICED or (ahead >= _CONE_COSINE * gap and gap <= _CONE_RANGE):
                found.append(thing)
        return found


@dataclass(eq=False, slots=True)
class Missile:
    id: str
    shooter: Life
    weapon: str
    mode: FireMode
    position: Vector
    direction: Vector
    speed: float
    range_left: float
    point: int
    """The sight point that it was fired from."""
    flight_seconds: float = 0.0
