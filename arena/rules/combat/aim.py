"""Where the server points a bot's shot, after RemoteBot.AdjustAim and Bot.AdjustAimError.

The shot is pointed at a spot, which may be ahead of the target or at its feet, and is then turned
aside by a random error. The error is in yaw only. Angles are in radians.
"""

import math
from random import Random
from typing import NamedTuple, Protocol

from defilade.arena.rules.combat.weapons import FireMode
from defilade.bridge.gamebots.values import FULL_TURN
from defilade.ut2004.game import GRAVITY, Vector, between, cosine, flat_distance
from defilade.ut2004.vectors import minus, moved

ROTATOR_UNIT = math.tau / FULL_TURN

_AT_REST = (0.0, 0.0, 0.0)
_SPOT_RADIUS = 22.0  # The radius of the actor that the game puts at a bare location.
_WIDEST_SHOT = math.radians(45)
_LARGE_ERROR = 700 * ROTATOR_UNIT
_WIDEST_HITSCAN_MISS, _WIDEST_PROJECTILE_MISS = 100.0, 320.0
_MELEE_THREAT_RANGE = 1000.0
_LONG_SHOT = 1000.0
_FACING_ITS_WAY = 0.71
_MOST_EXPECTED_FALL = 400.0
_WALL_CHECK_RANGE = 400.0


class Shooter(NamedTuple):
    position: Vector
    eye: Vector
    velocity: Vector = _AT_REST
    yaw: float = 0.0
    skill: float = 7.0
    accuracy: float = 1.0
    leads_targets: bool = False
    is_airborne: bool = False
    is_in_pain: bool = False
    seconds_on_target: float = math.inf
    """The time since a stock bot took on this enemy. No target is new to a GameBots bot."""
    seconds_stopped: float | None = None
    """The time since a stock bot stopped to shoot. A GameBots bot never counts as stopped."""


class Target(NamedTuple):
    """What a shot is aimed at: a pawn, or a bare location if `half_height` is 0."""

    position: Vector
    half_height: float = 0.0
    radius: float = _SPOT_RADIUS
    velocity: Vector = _AT_REST
    yaw: float = 0.0
    is_airborne: bool = False
    is_swerving: bool = False
    has_melee_weapon: bool = False


class Aim(NamedTuple):
    yaw: float
    pitch: float
    distance: float
    """The distance to the spot that was aimed at."""


class Surroundings(Protocol):
    def is_clear(self, start: Vector, end: Vector) -> bool: ...

    def floor_under(self, point: Vector, depth: float) -> Vector | None: ...


def take_aim(
    shooter: Shooter, target: Target, mode: FireMode, level: Surroundings, rng: Random
) -> Aim:
    """Returns the direction in which the shot leaves, before the weapon's own spread."""
    eye = shooter.eye
    spot = aim_spot(shooter, target, mode, level, rng)
    true_yaw = math.atan2(spot[1] - eye[1], spot[0] - eye[0])
    pitch = math.atan2(spot[2] - eye[2], flat_distance(eye, spot))
    distance = math.dist(eye, spot)
    if mode.is_melee:  # ShieldFire strikes wherever its pawn faces.
        return Aim(shooter.yaw, pitch, distance)
    error = aim_error(shooter, target, mode, rng)
    yaw = _within_reach(true_yaw + error, shooter.yaw)
    if target.half_height:
        ahead = moved(eye, direction_of(yaw, pitch), min(distance, _WALL_CHECK_RANGE))
        if not level.is_clear(eye, ahead):
            yaw = _within_reach(true_yaw - error, shooter.yaw)
    return Aim(yaw, pitch, distance)


def aim_spot(
    shooter: Shooter, target: Target, mode: FireMode, level: Surroundings, rng: Random
) -> Vector:
    """Returns the feet if splash is wanted, else the middle, else the head, as walls allow."""
    spot = target.position
    if not target.half_height:
        return spot
    if mode.speed and shooter.leads_targets:
        spot = led_spot(shooter, target, mode.speed, level, rng)
    if mode.aims_at_feet and _tries_splash(shooter, target, rng):
        if floor := level.floor_under(spot, target.half_height + 6):
            feet = (floor[0], floor[1], floor[2] + 3)
            if level.is_clear(shooter.eye, feet):
                return feet
        elif target.is_airborne and level.is_clear(shooter.eye, spot):
            return spot
    middle = (spot[0], spot[1], target.position[2])
    head = (spot[0], spot[1], target.position[2] + 0.9 * target.half_height)
    is_sniping = mode.is_sniping and shooter.seconds_stopped is not None
    if is_sniping and shooter.skill > 5 + 6 * rng.random() and level.is_clear(shooter.eye, head):
        return head
    return middle if level.is_clear(shooter.eye, middle) else head


def led_spot(
    shooter: Shooter, target: Target, speed: float, level: Surroundings, rng: Random
) -> Vector:
    """Returns where the shooter expects a projectile of that speed to meet the target."""
    x, y, z = target.position
    vx, vy, vz = target.velocity
    flight = math.dist(shooter.position, target.position) / speed
    if target.is_airborne:
        vz -= min(GRAVITY * min(flight, 1), _MOST_EXPECTED_FALL)
    lead = flight * min(1, 0.7 + 0.6 * rng.random())
    spot = (x + vx * lead, y + vy * lead, z + min(vz, 0) * lead)
    is_doubted = (
        not target.is_airborne
        and rng.random() < 0.55
        and math.dist(spot, shooter.eye) > _LONG_SHOT
        and cosine(direction_of(target.yaw, 0), target.velocity) < _FACING_ITS_WAY
    )
    if not is_doubted and level.is_clear(shooter.eye, spot):
        return spot
    return target.position if rng.random() < 0.3 else between(spot, target.position, 0.5)


def aim_error(shooter: Shooter, target: Target, mode: FireMode, rng: Random) -> float:
    """Returns the angle by which this shot is turned aside. A wide miss is cut to a near one."""
    limit = error_limit(shooter, target, mode, rng)
    error = rng.uniform(-limit, limit)
    if abs(error) <= _LARGE_ERROR:
        return error
    miss = target.radius + (_WIDEST_PROJECTILE_MISS if mode.speed else _WIDEST_HITSCAN_MISS)
    widest = math.atan2(miss, math.dist(shooter.position, target.position))
    return math.copysign(min(abs(error), widest), error)


def error_limit(shooter: Shooter, target: Target, mode: FireMode, rng: Random) -> float:
    """Returns the largest error that this shot may have, to either side."""
    ability = shooter.skill + shooter.accuracy
    limit = mode.aim_error * ROTATOR_UNIT * _crossing_factor(shooter, target)
    if not any(target.velocity):
        limit *= 0.2 + 0.1 * (7 - min(shooter.skill, 7))
    elif ability > 5 and not target.is_swerving:
        limit *= 0.8
    if _is_melee_threat(shooter, target):
        limit *= 0.5
    else:
        limit *= 3.3 - 0.38 * (min(ability, 8) + 0.5 * rng.random())
    if shooter.is_in_pain and (shooter.skill < 6 or rng.random() < 0.5):
        limit *= 1.3
    if shooter.is_airborne or target.is_airborne:
        limit *= 1.6 - 0.04 * ability
    if shooter.seconds_stopped:
        limit *= _steadiness(shooter, shooter.seconds_stopped, mode, rng)
    if shooter.seconds_on_target < 0.5 + 0.5 * (7 - shooter.skill):
        limit *= 1.5 if mode.speed else 2.25
    return limit


def scatter(aim: Aim, mode: FireMode, shots_fired: int, rng: Random) -> Vector:
    """Returns the direction of one bullet or chunk, after `shots_fired` in this burst."""
    yaw, pitch = aim.yaw, aim.pitch
    if mode.pellet_spread:
        widest = mode.pellet_spread * ROTATOR_UNIT
        yaw += rng.uniform(-widest, widest)
        pitch += rng.uniform(-widest, widest)
    elif mode.spread:
        size = mode.spread_after(shots_fired) * rng.random()
        up = rng.uniform(-1, 1)
        yaw += size * math.sqrt(1 - up * up) * math.cos(rng.random() * math.tau)
        pitch += size * up
    return direction_of(yaw, pitch)


def direction_of(yaw: float, pitch: float) -> Vector:
    flat = math.cos(pitch)
    return flat * math.cos(yaw), flat * math.sin(yaw), math.sin(pitch)


def _crossing_factor(shooter: Shooter, target: Target) -> float:
    """Returns a factor that grows from 1 to 5 as the target crosses the shooter's view."""
    x, y, z = minus(target.position, shooter.position)
    own, other = shooter.velocity, target.velocity
    later = (x + 1.2 * other[0] - own[0], y + 1.2 * other[1] - own[1], z + 1.2 * other[2] - own[2])
    return min(12 - 11 * cosine((x, y, z), later), 5.0)


def _steadiness(shooter: Shooter, seconds: float, mode: FireMode, rng: Random) -> float:
    """Returns the factor by which the error shrinks while the shooter stands."""
    if mode.is_sniping:
        settling, least = 1.5 - 0.08 * shooter.skill - 0.8 * rng.random(), 0.3
    else:
        settling, least = 2 - 0.08 * shooter.skill - rng.random(), 0.7
    is_skilled = shooter.skill + shooter.accuracy > 4
    return min(max(settling / (seconds + 0.4), least), 1.0) * (0.75 if is_skilled else 1.0)


def _tries_splash(shooter: Shooter, target: Target, rng: Random) -> bool:
    is_threatened = _is_melee_threat(shooter, target)
    if shooter.skill < 4 and not is_threatened:
        return False
    rise = target.position[2] - shooter.position[2]
    if target.is_airborne and rise <= 80:
        return True
    return rise <= 19 and (is_threatened or shooter.skill > 6.5 * rng.random() - 0.5)


def _is_melee_threat(shooter: Shooter, target: Target) -> bool:
    return (
        target.has_melee_weapon
        and math.dist(shooter.position, target.position) < _MELEE_THREAT_RANGE
    )


def _within_reach(yaw: float, facing: float) -> float:
    aside = math.remainder(yaw - facing, math.tau)
    return facing + min(max(aside, -_WIDEST_SHOT), _WIDEST_SHOT)
