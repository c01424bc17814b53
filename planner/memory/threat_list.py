"""The scene's threats, as plain objects for users' terms."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from defilade.base.arrays import Floats
from defilade.planner.maps.sight.link_views import WHOLE_VIEW
from defilade.planner.memory.scene import Scene
from defilade.ut2004.game import Vector


class Threat(Struct, frozen=True, eq=False):
    """A place where the team holds that an enemy is, or may be. One out of sight has several."""

    position: Vector
    chance: float
    """That the enemy is here, from 0 to 1."""
    strength: float
    reach: float
    """Both are its weapon's."""
    sees: Floats
    """The share of each link that can be seen from here."""


def threat_list(scene: Scene) -> list[Threat]:
    threats: list[Threat] = []
    for row in scene.threats[: scene.summary.threat_count]:
        position = (float(row.x), float(row.y), float(row.z))
        sees = scene.world.views.in_view[row.point] * np.float32(1 / WHOLE_VIEW)
        listed = [i for i, threat in enumerate(threats) if threat.position == position]
        if row.is_duplicate and listed:  # A second viewpoint widens what that enemy sees.
            first = threats[listed[0]]
            threats[listed[0]] = replace(first, sees=np.maximum(first.sees, sees))
        else:
            chance, reach = float(row.presence), float(row.falloff**-0.5)
            threats.append(Threat(position, chance, float(row.strength), reach, sees))
    return threats
