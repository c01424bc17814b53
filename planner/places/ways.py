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
from defilade.planner.state import BotState
from defilade.ut2004.game import BODY_RADIUS, Vector

BERTH = 400.0
"""A way that stays this far from an enemy counts as wholly clear of it."""
_TOUCHING = 3 * BODY_RADIUS  # So near, an enemy counts whatever baked sight says.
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
        if len(self._enemies):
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
        network, enemies = self.world.network, self._enemy_positions
        # A teleporter has no length: the bot is never between its ends.
        tails = np.where(network.length[links] > 0, network.start[links], network.end[links])
        starts = np.vstack([np.tile(self.position, (len(firsts), 1)), network.position[tails]])
        spans = network.position[np.append(firsts, network.end[links])] - starts
        segment, enemy = _pairs_in_reach(starts, spans, enemies)
        to_enemy, span = enemies[enemy] - starts[segment], spans[segment]
        shares = np.clip(_dots(to_enemy, span) / np.maximum(_dots(span, span), 1e-9), 0, 1)
        gaps = np.linalg.norm(to_enemy - shares[:, None] * span, axis=1)
        points = self._sight_points(firsts, links, segment, shares)
        counts = self._sees(enemy, points) | (gaps < _TOUCHING)
        berths = self._berths[enemy]
        closeness = np.maximum(berths - gaps, 0) / np.maximum(berths, 1)
        weighed = counts * closeness * self._enemies["presence"][enemy]
        return np.minimum(np.bincount(segment, weighed, len(starts)), 1.0)

    def _sight_points(
        self, firsts: NDArray[Any], links: Indices, segments: NDArray[Any], shares: Doubles
    ) -> Indices:
        """Returns the sight point that is nearest to each share of a segment."""
        sight, points = self.world.sight, np.zeros(len(segments), np.int32)
        is_run = segments < len(firsts)
        points[is_run] = np.where(shares[is_run] < 0.5, self.point, firsts[segments[is_run]])
        link = links[segments[~is_run] - len(firsts)]
        first, last = sight.first_sample[link], sight.first_sample[link + 1] - 1
        steps = np.rint(shares[~is_run] * (last - first)).astype(np.int32)
        points[~is_run] = sight.samples[first + steps]
        return points

    def _sees(self, enemies: NDArray[Any], points: Indices) -> Flags:
        bits = self.world.sight.bits[self._enemies["point"][enemies], points >> 3]
        return np.asarray(bits >> (points & 7) & 1, np.bool_)

    @cached_property
    def _berths(self) -> Doubles:
        """The distance to keep from each enemy. A bot already near one need only not approach."""
        count = len(self._enemies)
        gaps = np.linalg.norm(self._enemy_positions - self.position, axis=1)
        sees_bot = self._sees(np.arange(count), np.full(count, self.point, np.int32))
        return np.where(sees_bot | (gaps < _TOUCHING), np.minimum(gaps, BERTH), BERTH)

    @cached_property
    def _enemies(self) -> NDArray[Any]:
        return np.asarray(self.threats[~self.threats["is_duplicate"]])

    @cached_property
    def _enemy_positions(self) -> Doubles:
        return np.stack([self._enemies[axis] for axis in "xyz"], axis=1)


def _pairs_in_reach(starts: Doubles, spans: Doubles, enemies: Doubles) -> tuple[NDArray[Any], ...]:
    """Returns the segments and enemies that may be within `BERTH` of each other, as two arrays."""
    middles = starts + spans / 2
    reach = BERTH + np.linalg.norm(spans, axis=1) / 2
    squares = _dots(enemies, enemies) - 2 * middles @ enemies.T
    return np.nonzero(squares < (reach**2 - _dots(middles, middles))[:, None])


def _dots(a: Doubles, b: Doubles) -> Doubles:
    return np.asarray(np.einsum("ij,ij->i", a, b))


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
