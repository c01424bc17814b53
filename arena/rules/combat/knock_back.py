"""How a hit moves its victim, after GBxPawn.TakeDamage and Pawn.AddVelocity."""

import math

from defilade.arena.pawn import Life
from defilade.ut2004.game import Vector

_LEAST_UPWARD_SHARE = 0.4
_OWN_SHARE, _TEAMMATE_SHARE = 0.6, 0.3
_RISING_FAST = 380.0


def knock_back(victim: Life, attacker: Life | None, impulse: Vector) -> Vector:
    """The velocity that the victim gains from a hit's momentum, given for a pawn's mass."""
    x, y, z = impulse
    if victim.body.is_on_ground:
        z = max(z, _LEAST_UPWARD_SHARE * math.hypot(x, y, z))
    if z > 0 and victim.body.velocity[2] > _RISING_FAST:
        z /= 2
    share = 1.0
    if attacker is victim:
        share = _OWN_SHARE
    elif attacker and attacker.pawn.is_teammate_of(victim.pawn):
        share = _TEAMMATE_SHARE
    return x * share, y * share, z * share
