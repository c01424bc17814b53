"""What a query for places knows: the threats, and the cost of getting to every waypoint."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from planner import limits
from planner.arrays import Flags, Floats
from planner.compiled import fill, kernel, subroutine, whole
from planner.costs.weighting import Strategy
from planner.game import Vector
from planner.maps.tactical_map import TacticalMap
from planner.memory.layout import BotMemory, TeamMemory
from planner.pinning import Pinned, borrow
from planner.records import Records
from planner.search.astar import a_star
from planner.search.legs import entries
from planner.search.observing import ALL_ON_MAP, observe
from planner.search.pricing import price
from planner.search.workspace import Workspace

AT_TARGET = 150.0


@dataclass(frozen=True, eq=False)
class Survey:
    world: TacticalMap
    threats: Records
    seconds: Floats
    """The quickest time to each waypoint."""
    cost: Floats
    """The tactical cost. Infinite where the bot cannot or may not go."""
    target: Vector | None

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


@kernel
def take_survey(
    work: Pinned[Workspace],
    strategy: Pinned[Strategy],
    bot: Pinned[BotMemory],
    team: Pinned[TeamMemory],
) -> int:
    """As `observe`. It leaves the cost of every waypoint in `work.search.cost`."""
    return _flood(borrow(work), borrow(strategy), borrow(bot), borrow(team))


@subroutine
def _flood(work: Workspace, strategy: Strategy, bot: BotMemory, team: TeamMemory) -> int:
    off_map = observe(work, strategy, bot, team)
    if off_map == ALL_ON_MAP:
        price(work, strategy, bot, 0.0)
        fill(work.search.estimate, 0)
        fill(work.search.is_goal, False)
        network, budget = work.terrain.network, whole(limits.WAYPOINTS)
        a_star(network, network.seconds, work.prices, work.search, entries(work), budget)
    return off_map
