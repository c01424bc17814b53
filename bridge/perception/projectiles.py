"""A rocket, a glob or any other projectile that a bot sees."""

import math

from msgspec import Struct

from defilade.bridge.gamebots import messages
from defilade.ut2004.game import Vector
from defilade.ut2004.items import splash_radius

_OWN_ORIGIN = 30.0


class Projectile(Struct, frozen=True, gc=False):
    id: str
    type: str
    """Its class, without the package, such as `RocketProj`."""
    position: Vector
    velocity: Vector
    splash: float
    """The radius of its explosion, or 0."""
    is_own: bool


def projectile_of(told: messages.Projectile, position: Vector, own_position: Vector) -> Projectile:
    # There is no owner field, but the origin is where the shooter is now.
    is_own = told.origin is not None and math.dist(told.origin, own_position) < _OWN_ORIGIN
    splash = splash_radius(told.type, told.damage_radius)
    return Projectile(
        told.id, told.type.rpartition(".")[2], position, told.velocity, splash, is_own
    )
