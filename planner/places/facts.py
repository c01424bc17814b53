"""What a query for places knows: the threats, the team-mates, and the way to every waypoint."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from defilade.base.arrays import Flags, Floats
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.memory.roster import Teammate
from defilade.planner.places.ways import Ways
from defilade.ut2004.game import Vector

AT_TARGET = 150.0


@dataclass(frozen=True, eq=False)
class PlaceFacts:
    world: TacticalMap
    threats: NDArray[Any]
    """A copy of the scene's `ThreatRow`s."""
    seconds: Floats
    """The quickest time to each waypoint."""
    cost: Floats
    """The tactical cost. Infinite where the bot cannot or may not go."""
    target: Vector | None
    ways: Ways
    teammates: Sequence[Teammate]
    can_stay: Flags
    weapon_reach: float

    @cached_property
    def threat_positions(self) -> Floats:
        return np.stack([self.threats[axis] for axis in "xyz"], axis=1).astype(np.float32)

    @cached_property
    def is_target(self) -> Flags:
        """Which threats are the target itself."""
        if self.target is None:
            return np.zeros(len(self.threats), np.bool_)
        return np.asarray(np.linalg.norm(self.threat_positions - self.target, axis=1) < AT_TARGET)

    def seen_from(self, point: int) -> Flags:
        return self.world.sight.seen_from(point)[: len(self.seconds)]
