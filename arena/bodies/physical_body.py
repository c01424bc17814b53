"""A body with physics. A missed jump is a fall."""

import math
from collections.abc import Sequence
from contextlib import suppress

from defilade.arena.bodies.blocking import slide_past
from defilade.arena.bodies.body import Body
from defilade.arena.bodies.machinery import AT_REST, Lift, Machinery
from defilade.arena.bodies.physics import can_stand_up, step
from defilade.base.errors import DefiladeError
from defilade.planner.maps.graph import Link, LinkKind
from defilade.ut2004.game import BODY_HALF_HEIGHT, GRAVITY, RUN_SPEED, Vector, flat_distance
from defilade.ut2004.vectors import minus

_ACCELERATION, _AIR_CONTROL, _FRICTION = 2048.0, 0.35, 8.0
_TERMINAL_SPEED = 2500.0
_WATER_SPEED = 220.0
_DODGE_SPEED, _DODGE_RISE, _FALLING_FAST = 660.0, 210.0, 100.0
_REACHED, _REACHED_HEIGHT = 16.0, 80.0
_PATIENCE_AFTER_PAD = 2.0


class PhysicalBody(Body):
    def __init__(self, machinery: Machinery, position: Vector) -> None:
        self.position = (float(position[0]), float(position[1]), float(position[2]))
        self._machinery = machinery
        self._targets: list[Vector] = []
        self._patience = 0.0
        self._second_jump = (math.inf, 0.0)
        self._ride: tuple[Lift, Vector] | None = None
        self._touching: Link | None = None
        self._point = 0
        self._located_at: Vector | None = None

    @property
    def sight_point(self) -> int:
        if self._located_at is not self.position:
            self._located_at = self.position
            with suppress(DefiladeError):  # Far off the graph, the last point is kept.
                self._point = self._machinery.world.locate(self.position)[0]
        return self._point

    def run_to(self, targets: Sequence[Vector]) -> None:
        self._targets = list(targets)
        if targets:
            self._patience = 1 + 1.3 * math.dist(self.position, targets[0]) / (
                RUN_SPEED * self.pace
            )

    def jump(self, speed: float, second_speed: float = 0.0, delay: float = 0.0) -> None:
        if self.is_on_ground:
            self.velocity, self.is_on_ground = (*self.velocity[:2], speed), False
            self._second_jump = (delay if second_speed > 0 else math.inf, second_speed)

    def dodge(self, x: float, y: float) -> None:
        """Leaps that way, even in mid-air, where it also slows a fall (xPawn.PerformDodge)."""
        rise = self.velocity[2]
        rise += _DODGE_RISE / 2 if rise < -_DODGE_RISE / 2 else 0.0
        rise = _DODGE_RISE + (rise if rise < -_FALLING_FAST else 0.0)
        self.velocity, self.is_on_ground = (x * _DODGE_SPEED, y * _DODGE_SPEED, rise), False

    def push(self, velocity: Vector) -> None:
        (vx, vy, vz), (x, y, z) = self.velocity, velocity
        self.velocity, self.is_on_ground = (vx + x, vy + y, vz + z), False

    def advance(self, seconds: float, bodies: Sequence[Body]) -> None:
        position, lift = self.position, self._machinery.lift_near(self.position)
        if self._ride:
            ridden, was = self._ride
            position = minus(ridden.carry(position), was)
        solids, offset = (lift.solids, lift.offset) if lift else (self._machinery.fixed, AT_REST)
        self.is_crouched = self.wants_to_crouch or (
            self.is_crouched and not can_stand_up(solids, offset, position)
        )
        velocity = self._on_foot(seconds) if self.is_on_ground else self._in_the_air(seconds)
        if self._machinery.is_under_water(position):
            velocity = _slowed_by_water(velocity)
        velocity, self.bumped = slide_past(self, velocity, seconds, bodies)
        top = 2 * self.half_height - BODY_HALF_HEIGHT
        self.position, (x, y, z), self.is_on_ground, on_lift, landing, wall = step(
            solids, offset, position, velocity, self.is_on_ground, top, seconds
        )
        self.velocity = (x, y, 0.0 if self.is_on_ground else z - GRAVITY * seconds / 2)
        self._ride = (lift, offset) if lift and on_lift else None
        if self._ride:
            self._ride[0].call()
        if landing or self.position[2] < self._machinery.void:
            self.landing_speed, self._second_jump = landing or math.inf, (math.inf, 0.0)
        self.wall = wall if wall != AT_REST else None
        self._touch(self._machinery.touched(self.position))
        self._patience -= seconds
        if self._targets and (self._patience < 0 or self._has_reached(self._targets[0])):
            self.run_to(self._targets[1:])

    def _has_reached(self, target: Vector) -> bool:
        is_level = abs(target[2] - self.position[2]) < _REACHED_HEIGHT
        return is_level and flat_distance(target, self.position) < _REACHED

    def _on_foot(self, seconds: float) -> Vector:
        if not self._targets:
            return AT_REST
        target, here, (vx, vy, _) = self._targets[0], self.position, self.velocity
        x, y = target[0] - here[0], target[1] - here[1]
        if not (gap := math.hypot(x, y)):
            return AT_REST
        grip = min(_FRICTION * seconds, 1.0)
        push = math.hypot(vx, vy) * grip + _ACCELERATION * seconds
        vx, vy = vx * (1 - grip) + x / gap * push, vy * (1 - grip) + y / gap * push
        scale = min(min(RUN_SPEED * self.pace, gap / seconds) / max(math.hypot(vx, vy), 1e-9), 1.0)
        return vx * scale, vy * scale, 0.0

    def _in_the_air(self, seconds: float) -> Vector:
        """Steers the pawn to come down on its target, and returns the step's mean velocity."""
        vx, vy, vz = self.velocity
        delay, second_speed = self._second_jump
        self._second_jump = (delay - seconds if delay > seconds / 2 else math.inf, second_speed)
        vz = second_speed if delay <= seconds / 2 else vz
        if self._targets:
            x, y, z = minus(self._targets[0], self.position)
            flight = (vz + math.sqrt(max(vz * vz - 2 * GRAVITY * z, 0))) / GRAVITY
            dx, dy = x / max(flight, 0.15) - vx, y / max(flight, 0.15) - vy
            push = min(_ACCELERATION * _AIR_CONTROL * seconds / max(math.hypot(dx, dy), 1e-9), 1.0)
            most = max(math.hypot(vx, vy), RUN_SPEED)
            vx, vy = vx + dx * push, vy + dy * push
            scale = min(most / max(math.hypot(vx, vy), 1e-9), 1.0)
            vx, vy = vx * scale, vy * scale
        return vx, vy, max(vz - GRAVITY * seconds / 2, -_TERMINAL_SPEED)

    def _touch(self, link: Link | None) -> None:
        """Sends the pawn along the link of a pad or teleporter that it has just touched.

        A teleporter drops the pawn's current target. A pad does not (JumpPad.uc).
        """
        if link and link is not self._touching:
            if link.kind is LinkKind.PAD:
                self.velocity, self.is_on_ground = self._machinery.launch_velocity(link), False
                self._patience = _PATIENCE_AFTER_PAD
            else:
                x, y, z = self._machinery.world.graph.ends_of(link)[1]
                self.position, self.velocity = (float(x), float(y), float(z)), AT_REST
                link = self._machinery.touched(self.position)
                self.run_to(self._targets[1:])
        self._touching = link


def _slowed_by_water(velocity: Vector) -> Vector:
    """Returns the velocity limited to swimming speed, so that water also breaks a fall."""
    x, y, z = velocity
    scale = min(_WATER_SPEED / max(math.hypot(x, y), 1e-9), 1.0)
    return x * scale, y * scale, max(z, -_WATER_SPEED)
