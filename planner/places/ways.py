"""How well the way to each waypoint keeps clear of the enemies."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from defilade.base.arrays import Doubles, Flags, Indices
from defilade.planner import limits
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.places.closeness import measure_closeness
from defilade.planner.state import BotState
from defilade.ut2004.game import Vector

_ORDINARY_REPORTS = 32
_FEWEST_TRIALS = 3


class TrialRoute(NamedTuple):
    """The bot runs to the waypoint `first`, and then along the links."""

    first: int
    links: Indices


@dataclass(frozen=True, eq=False)
class Ways:
    world: TacticalMap
    threats: NDArray[Any]
    position: Vector
    """The bot's position."""
    point: int
    """The bot's sight point."""
    via: Indices
    """The last link of the cheapest way to each waypoint, or -1 where the bot runs straight."""
    is_reached: Flags
    plan_to: Callable[[int], TrialRoute | None]
    """Gives the route that the bot would get to a waypoint, with its stops and all settings."""
    trials: int
    """How often one query may call `plan_to`."""

    @cached_property
    def clearness(self) -> Doubles:
        """For the cheapest way to each waypoint, it is 1 less the worst closeness to enemies."""
        worst = np.zeros(len(self.via))
        if len(self.threats):
            firsts = np.flatnonzero(self.is_reached & (self.via < 0))
            others = np.flatnonzero(self.is_reached & (self.via >= 0))
            worst[np.append(firsts, others)] = self._closeness(firsts, self.via[others])
            behind = np.arange(len(worst))
            behind[others] = self.world.network.start[self.via[others]]
            # Each round looks twice as far back along the ways.
            for _ in range(len(worst).bit_length()):
                worst = np.maximum(worst, worst[behind])
                behind = behind[behind]
        return 1 - worst

    @cached_property
    def harm(self) -> Doubles:
        """The health that the cheapest way to each waypoint takes, once the bot is out of pain."""
        harm, starts = self.world.harm, self.world.network.start
        total, behind = np.zeros(len(self.via)), np.arange(len(self.via))
        others = np.flatnonzero(self.is_reached & (self.via >= 0))
        behind[others] = starts[self.via[others]]
        total[others] = harm.by_link[self.via[others]] * ~harm.is_painful[behind[others]]
        for _ in range(len(total).bit_length()):
            total = total + total[behind]
            behind = behind[behind]
        return total

    def planned_clearness(self, waypoint: int) -> float:
        """Returns the clearness of the route that the bot would be given, or 0 for no route."""
        if (way := self.plan_to(waypoint)) is None:
            return 0.0
        stations = np.append(way.first, self.world.network.end[way.links])
        if stations[-1] == waypoint and self.via[stations].tolist() == [-1, *way.links.tolist()]:
            return float(self.clearness[waypoint])  # It is the cheapest way, as it mostly is.
        return 1 - float(self._closeness(np.array([way.first]), np.unique(way.links)).max())

    def _closeness(self, firsts: NDArray[Any], links: Indices) -> Doubles:
        """Returns 0 to 1 for the run to each of `firsts`, and then for each of the links."""
        closeness, starts = np.zeros(len(firsts) + len(links)), firsts.astype(np.int32)
        bot = (self.position, self.point)
        measure_closeness.run(self.world.tables, self.threats, *bot, starts, links, closeness)
        return closeness


def trials_for(state: BotState) -> int:
    """Returns how many routes a query may plan. Each reads the state anew, which takes time."""
    pickups = (state.pickups_present, state.pickups_absent, state.pickups_taken)
    lists = (state.enemies, state.teammates, state.zones, state.failed_links, *pickups)
    size = max(sum(map(len, lists)) / _ORDINARY_REPORTS, 1)
    return max(int(limits.TRIAL_ROUTES / size), _FEWEST_TRIALS)


class RouteChecks:
    """Checks candidates against real routes, which stops or memory may bend off the cheapest way.

    It plans only a few routes for one query, so that no query holds up other bots.
    """

    def __init__(self, ways: Ways) -> None:
        self._ways = ways
        self._clearness: dict[int, float] = {}

    def is_clear(self, waypoint: int, least: float) -> bool:
        """Returns whether the route there has a clearness of at least `least`."""
        known = self._clearness
        if not len(self._ways.threats):
            return True
        if waypoint not in known:
            if len(known) == self._ways.trials:
                # The trials are used up, so the majority of the tried routes decides.
                return 2 * sum(value >= least for value in known.values()) > len(known)
            known[waypoint] = self._ways.planned_clearness(waypoint)
        return known[waypoint] >= least
