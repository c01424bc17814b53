"""UT2004's figures for a pawn. Lengths are uu and times are game seconds."""

import math

Vector = tuple[float, float, float]

GAME_SECONDS_PER_REAL_SECOND = 1.1

RUN_SPEED = 440.0
GRAVITY = 950.0
BODY_RADIUS = 25.0
BODY_HALF_HEIGHT = 44.0
CROUCHED_HALF_HEIGHT = 29.0
SLOW_PACE = 0.4
"""The share of running speed at which a pawn crouches or walks."""
EYE_ABOVE_CENTER = 38.0
STEP_HEIGHT = 35.0
STEEPEST_FLOOR_NORMAL = 0.7
JUMP_SPEED = 340.0
JUMP_HEIGHT = 61.0
SECOND_JUMP_SPEED = 415.0
DOUBLE_JUMP_DELAY = 0.39
DOUBLE_JUMP_HEIGHT = 151.0
SAFE_LANDING_SPEED = 1320.0


def fall_damage(landing_speed: float) -> float:
    return min(max(100 * (landing_speed / SAFE_LANDING_SPEED - 1), 0.0), 1000.0)


def fall_seconds(height: float) -> float:
    return math.sqrt(2 * max(height, 0.0) / GRAVITY)


def flat_distance(a: Vector, b: Vector) -> float:
    return math.hypot(a[0] - b[0], a[1] - b[1])


def between(a: Vector, b: Vector, share: float) -> Vector:
    return (
        a[0] + (b[0] - a[0]) * share,
        a[1] + (b[1] - a[1]) * share,
        a[2] + (b[2] - a[2]) * share,
    )


def share_along(a: Vector, b: Vector, point: Vector) -> float:
    """Returns the share of the way from `a` to `b`, 0 to 1, that is nearest to `point`."""
    x, y, z = b[0] - a[0], b[1] - a[1], b[2] - a[2]
    reach = (point[0] - a[0]) * x + (point[1] - a[1]) * y + (point[2] - a[2]) * z
    return min(max(reach / max(x * x + y * y + z * z, 1e-9), 0.0), 1.0)


def cosine(a: Vector, b: Vector) -> float:
    """Returns the cosine of the angle between two vectors, or 0 if either has no length."""
    lengths = math.hypot(*a) * math.hypot(*b)
    return (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) / lengths if lengths else 0.0
