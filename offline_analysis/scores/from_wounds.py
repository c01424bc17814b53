"""Where recorded bots were hurt and killed."""

from collections.abc import Sequence

import numpy as np

from offline_analysis.readers.recording import Wound
from planner.arrays import Floats
from planner.errors import DefiladeError
from planner.maps.tactical_map import TacticalMap

_SPREAD_SECONDS = 1.5


def danger(world: TacticalMap, wounds: Sequence[Wound]) -> Floats:
    """Each waypoint's danger, from the wounds that were recorded near it.

    From 0 to 1 at the worst place. Heat spreads by travel time, so never through a wall.
    """
    heat = np.zeros(len(world.graph.waypoints), np.float32)
    for wound in wounds:
        try:
            seconds = world.travel_table[:, world.locate(wound.position)[1]]
        except DefiladeError:
            continue  # A fall into the void.
        heat += wound.damage * np.maximum(1 - seconds / _SPREAD_SECONDS, 0)
    shares: Floats = heat / heat.max(initial=np.float32(1e-6))
    return shares
