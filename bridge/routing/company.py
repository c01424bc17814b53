"""Moving with others: what a bot knows of its leader, and the wait that its route asks for."""

import math

from msgspec.structs import replace

from defilade.bridge.perception.perception import Perception
from defilade.bridge.routing.route_source import Trip
from defilade.planner.route import Route
from defilade.ut2004.game import Vector

_WORTH_STOPPING_SECONDS = 0.4
_AT_THE_SPOT = 90.0  # The bot runs on for about half of this before it stands.


def with_leader_as_seen(trip: Trip, senses: Perception) -> Trip:
    """Returns the trip with what the bot knows of its leader now.

    Its goal is where the leader was last seen, for a plain route while there is no planner.
    """
    if trip.leader is None:
        return trip
    leader, own_flag = senses.last_sight_of(trip.leader.id), senses.flags.get(senses.me.team)
    if own_flag and any(flag.holder == leader.id for flag in senses.flags.values()):
        leader = replace(leader, goal=own_flag.home)
    return trip._replace(leader=leader, goals=[leader.position or senses.position])


class Waiting:
    """Says when to stand, so as to use up a route's `delay`."""

    def __init__(self, senses: Perception) -> None:
        self._senses = senses
        self._spot: Vector | None = None
        """Where to wait, or None for wherever the bot is."""
        self._seconds = self._asked_at = 0.0
        self._is_standing = False

    def on_route(self, route: Route) -> None:
        self._spot = route.steps[route.wait_at - 1].position if route.wait_at else None
        self._seconds, self._asked_at = route.delay, self._senses.time

    def cancel(self) -> None:
        self._seconds, self._is_standing = 0.0, False

    def must_stand(self, *, is_under_fire: bool) -> bool:
        """Returns whether to stand now. A bot that is in a fight never does, or it would be hit."""
        senses = self._senses
        least = 0.0 if self._is_standing else _WORTH_STOPPING_SECONDS
        self._is_standing = (
            self._seconds - (senses.time - self._asked_at) > least
            and not (senses.enemies or is_under_fire)
            and math.dist(self._spot or senses.position, senses.position) < _AT_THE_SPOT
        )
        return self._is_standing
