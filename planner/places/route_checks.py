"""Checks a query's candidates against the routes that the bot would really be given.

A route is not always the cheapest way: it may stop for a pickup, be held to `max_stretch`, or be
the one that the bot already has.
"""

from defilade.planner import limits
from defilade.planner.places.ways import Ways
from defilade.planner.state import BotState

_ORDINARY_REPORTS = 32
_FEWEST_TRIALS = 3


def trials_for(state: BotState) -> int:
    """Returns how many routes a query may plan. Each reads the state anew, which takes time."""
    pickups = (state.pickups_present, state.pickups_absent, state.pickups_taken)
    lists = (state.enemies, state.teammates, state.zones, state.failed_links, *pickups)
    size = max(sum(map(len, lists)) / _ORDINARY_REPORTS, 1)
    return max(int(limits.TRIAL_ROUTES / size), _FEWEST_TRIALS)


class RouteChecks:
    """Plans only a few routes for one query, so that no query holds up other bots."""

    def __init__(self, ways: Ways) -> None:
        self._ways = ways
        self._clearness: dict[int, float] = {}

    def is_clear(self, waypoint: int, least: float) -> bool:
        """Whether the route there has a clearness of at least `least`."""
        known = self._clearness
        if not len(self._ways.threats):
            return True
        if waypoint not in known:
            if len(known) == self._ways.trials:
                # The rest are taken to be like most of those that were tried.
                return 2 * sum(value >= least for value in known.values()) > len(known)
            known[waypoint] = self._ways.planned_clearness(waypoint)
        return known[waypoint] >= least
