"""How high and how far a GameBots bot can jump."""

import math
from typing import NamedTuple

from defilade.ut2004.game import (
    DOUBLE_JUMP_DELAY,
    GRAVITY,
    JUMP_SPEED,
    RUN_SPEED,
    SECOND_JUMP_SPEED,
)

AIR_ACCELERATION = 0.35 * 2048.0
_RISE_AT_SECOND_JUMP = JUMP_SPEED * DOUBLE_JUMP_DELAY - GRAVITY * DOUBLE_JUMP_DELAY**2 / 2


class Arc(NamedTuple):
    """A jump, with the upward speed of its second impulse. A single jump has none."""

    second_speed: float = 0.0

    @property
    def is_double(self) -> bool:
        return self.second_speed > 0

    @property
    def height(self) -> float:
        if self.is_double:
            return _RISE_AT_SECOND_JUMP + self.second_speed**2 / (2 * GRAVITY)
        return JUMP_SPEED**2 / (2 * GRAVITY)

    def seconds_to_climb(self, rise: float) -> float:
        """Returns the time to climb `rise`, which must be within the jump's height."""
        if rise <= SINGLE_JUMP.height:
            return (JUMP_SPEED - math.sqrt(JUMP_SPEED**2 - 2 * GRAVITY * rise)) / GRAVITY
        ascent = DOUBLE_JUMP_DELAY + self.second_speed / GRAVITY
        return ascent - math.sqrt(2 * (self.height - rise) / GRAVITY)

    def seconds_until(self, rise: float) -> float:
        """Returns the time until the pawn comes down to `rise`, or 0 if it is never that high."""
        if rise > self.height:
            return 0.0
        ascent = JUMP_SPEED / GRAVITY
        if self.is_double:
            ascent = DOUBLE_JUMP_DELAY + self.second_speed / GRAVITY
        return ascent + math.sqrt(2 * (self.height - rise) / GRAVITY)


SINGLE_JUMP, DOUBLE_JUMP = Arc(), Arc(SECOND_JUMP_SPEED)
ARCS = (SINGLE_JUMP, Arc(SECOND_JUMP_SPEED / 2), DOUBLE_JUMP)
"""The weakest comes first. The weakest jump that suffices is the quickest, and lands nearest."""


def flight_distance(speed: float, seconds: float) -> float:
    """Returns how far a pawn flies if it leaves the ground at `speed` and steers forward."""
    gaining = min(max(RUN_SPEED - speed, 0.0) / AIR_ACCELERATION, seconds)
    top_speed = speed + AIR_ACCELERATION * gaining
    return (speed + top_speed) / 2 * gaining + top_speed * (seconds - gaining)
