"""Takes a bot over the gaps and obstacles of one link."""

import math
from collections.abc import Sequence

from defilade.bridge.movement.body_sense import BodySense
from defilade.bridge.movement.controls import Steering, jump_command
from defilade.bridge.movement.latency import Latency
from defilade.planner.maps.graph import Hop
from defilade.planner.maps.links.hops import weakest_arc
from defilade.ut2004.game import RUN_SPEED, Vector, between, flat_distance
from defilade.ut2004.jumps import DOUBLE_JUMP, Arc

_STOPS_SHORT = 20.0  # The server stops a run about this far before its point.
_AT_THE_EDGE = 40.0
_MOST_SIDEWAYS_SPEED = 160.0
_NEAR_THE_END = 100.0
_FALLEN = 100.0


class Hopping:
    """Steers a bot through one link's jumps.

    The bot runs to each take-off point as if to stop there, and jumps at the last fix (position
    report) before it would stop.
    """

    def __init__(
        self, hops: Sequence[Hop], end: Vector, senses: BodySense, latency: Latency
    ) -> None:
        self.has_fallen = False
        self._hops = list(hops)
        self._end = end
        self._senses = senses
        self._latency = latency
        self._arc: Arc | None = None
        """The jump that has been ordered for the first of the hops."""
        self._has_left_the_ground = False

    @property
    def is_under_way(self) -> bool:
        return bool(self._hops)

    def steer(self, onward: Vector | None) -> Steering | None:
        """Returns the steering, or None after the last hop. `onward` comes after the link."""
        is_airborne = self._senses.velocity[2] != 0
        self._has_left_the_ground |= is_airborne and self._arc is not None
        while self._hops and not is_airborne and self._is_behind(self._hops[0]):
            self._finish_hop()
        if not self._hops:
            return None
        hop, *later = self._hops
        self._arc = self._arc or (None if is_airborne else self._arc_if_due(hop))
        if self._arc is None:
            return Steering(hop.take_off)
        # A jump is ignored in the air, so it is ordered again until the bot is seen to rise.
        jump = None if self._has_left_the_ground else jump_command(self._arc)
        if hop.aim:
            return Steering(hop.aim, None, jump)
        if later:
            return Steering(later[0].take_off, None, jump)
        # The server would turn to the second point in the air, and miss a narrow landing.
        lands_on_end = flat_distance(hop.landing, self._end) < _NEAR_THE_END
        return Steering(self._end, None if lands_on_end else onward, jump)

    def _is_behind(self, hop: Hop) -> bool:
        """Returns whether the bot, which is on the ground, has no more to do with this hop."""
        to_go = flat_distance(self._senses.position, self._end)
        return self._has_left_the_ground or to_go <= flat_distance(hop.landing, self._end)

    def _finish_hop(self) -> None:
        hop, here = self._hops[0], self._senses.position
        beyond = flat_distance(hop.landing, self._end) - flat_distance(here, self._end)
        is_low = here[2] < min(hop.take_off[2], hop.landing[2]) - _FALLEN
        self.has_fallen = is_low and beyond < _NEAR_THE_END
        is_back_at_the_edge = math.dist(here, hop.take_off) < math.dist(here, hop.landing) / 2
        must_try_again = self._has_left_the_ground and is_back_at_the_edge and not self.has_fallen
        if not must_try_again:
            del self._hops[0]
        self._arc, self._has_left_the_ground = None, False

    def _arc_if_due(self, hop: Hop) -> Arc | None:
        """Returns the jump to order now, or None if it is better to run on."""
        here, (vx, vy, _) = self._senses.position, self._senses.velocity
        to_edge = flat_distance(here, hop.take_off)
        speed = math.hypot(vx, vy)
        run_left = to_edge - _STOPS_SHORT - speed * self._latency.command_seconds
        if not speed and to_edge < _AT_THE_EDGE:
            return weakest_arc(hop, here, 0.0) or DOUBLE_JUMP
        if not speed or run_left > RUN_SPEED * self._latency.fix_seconds:
            return None
        x, y = hop.landing[0] - here[0], hop.landing[1] - here[1]
        gap = max(math.hypot(x, y), 1.0)
        ahead, sideways = (vx * x + vy * y) / gap, abs(vx * y - vy * x) / gap
        if sideways > _MOST_SIDEWAYS_SPEED:
            return None
        then_at = between(
            hop.take_off, here, (max(run_left, 0) + _STOPS_SHORT) / max(to_edge, _STOPS_SHORT)
        )
        running = weakest_arc(hop, then_at, ahead - sideways / 2)
        if run_left > 0 or running is None:
            return running
        # By then the server may have stopped it, so the jump must also work from a standstill.
        return weakest_arc(hop, then_at, 0.0)
