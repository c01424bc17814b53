"""What a query for places knows: the threats, the team-mates, and the way to every waypoint."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from defilade.base.arrays import Doubles, Flags, Floats, Indices
from defilade.base.errors import DefiladeError
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.memory.roster import Teammate
from defilade.planner.places.ways import Ways
from defilade.planner.places.ways_in import WaysIn, find_ways_in
from defilade.ut2004.game import Vector

AT_TARGET = 150.0
SIDESTEP_SECONDS = 1.5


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
    target_facing: Vector | None
    is_open: Flags
    """Whether the bot may take each link."""

    @cached_property
    def threat_positions(self) -> Floats:
        return np.stack([self.threats[axis] for axis in "xyz"], axis=1).astype(np.float32)

    @cached_property
    def is_target(self) -> Flags:
        """Which threats are the target itself."""
        if self.target is None:
            return np.zeros(len(self.threats), np.bool_)
        return np.asarray(np.linalg.norm(self.threat_positions - self.target, axis=1) < AT_TARGET)

    @property
    def needed_target(self) -> Vector:
        if self.target is None:
            raise no_target()
        return self.target

    @cached_property
    def ranges(self) -> Doubles:
        """The distance from each waypoint to the target."""
        return np.asarray(np.linalg.norm(self.world.positions - self.needed_target, axis=1))

    @cached_property
    def sees_target(self) -> Flags:
        return self.seen_from(self.world.locate(self.needed_target)[0])

    @cached_property
    def sidesteps(self) -> Indices:
        """The short walks that lead from one place to stay to another, and back."""
        network = self.world.network
        is_usable = self.is_open & network.on_foot & self.can_stay[network.end]
        is_usable &= (network.seconds <= SIDESTEP_SECONDS) & (network.way_back >= 0)
        return np.flatnonzero(is_usable & is_usable[network.way_back]).astype(np.int32)

    @cached_property
    def ways_in(self) -> WaysIn:
        return find_ways_in(self.world, self.world.locate(self.needed_target)[1])

    def seen_from(self, point: int) -> Flags:
        return self.world.sight.seen_from(point)[: len(self.seconds)]


def no_target() -> DefiladeError:
    return DefiladeError("no_target", "This query needs a `target`.")
