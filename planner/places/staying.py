"""Where a bot can stay: a place that neither hurts it nor carries it off, and has a way out."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from defilade.base.arrays import Flags, Indices
from defilade.planner.maps.graph import WaypointKind
from defilade.planner.maps.links.triggers import touches, trigger_waypoints
from defilade.planner.maps.network import leads_to, regions
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import BODY_RADIUS, EYE_ABOVE_CENTER

_CARRYING_KINDS = (WaypointKind.JUMP_PAD, WaypointKind.TELEPORTER, WaypointKind.LIFT_CENTER)


class Staying:
    def __init__(self, world: TacticalMap) -> None:
        self._world = world
        self._has_footing = has_footing(world)
        self._ways_out = lru_cache(maxsize=16)(self._find_ways_out)

    def can_stay(self, here: int, balls: NDArray[Any], is_open: Flags) -> Flags:
        """Returns a flag for each waypoint, for a bot at `here` that can take the open links.

        A way out leads to the level's largest region, or back to the bot.
        """
        labels, leads_to_largest = self._ways_out(is_open.tobytes())
        can_stay: Flags = self._has_footing & (leads_to_largest | (labels == labels[here]))
        if not len(balls):
            return can_stay
        centers = np.stack([balls[axis] for axis in "xyz"], axis=1)
        in_zone = (cdist(self._world.positions, centers) < balls["radius"] + BODY_RADIUS).any(1)
        return np.asarray(can_stay & ~in_zone)

    def _find_ways_out(self, open_links: bytes) -> tuple[Indices, Flags]:
        network, is_open = self._world.network, np.frombuffer(open_links, np.bool_)
        labels = regions(network, is_open)
        return labels, leads_to(network, int(labels.argmin()), is_open)


def has_footing(world: TacticalMap) -> Flags:
    """Returns for each waypoint whether a bot can stand there unhurt, and not be carried off."""
    positions, graph = world.positions, world.graph
    is_unfit = np.isin(world.waypoint_kinds, _CARRYING_KINDS) | world.harm.is_painful
    for trigger in positions[trigger_waypoints(graph)]:
        is_unfit |= touches(trigger, positions, positions)
    eyes = ((x, y, z + EYE_ABOVE_CENTER) for x, y, z in positions.tolist())
    drowns = np.array([world.hazards.volume_at(eye).is_water for eye in eyes])
    return np.asarray(~(is_unfit | drowns))
